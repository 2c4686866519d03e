"""Kafle and Huenerfauth's word importance scores, joined to ISIP's Switchboard transcripts and word times."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from cesura.errors import CesuraError
from cesura.text_files import read_text
from cesura.transcript import Transcript, Word


@dataclass(frozen=True)
class _Token:
    utterance: str
    text: str
    score: float
    start: float
    end: float


def name_utterance(recording: str, number: int) -> str:
    """The document id of an utterance, which ISIP numbers from 1."""
    return f"{recording}-{number:04d}"


def read_switchboard(scores: Sequence[Path], transcripts: Sequence[Path]) -> list[Transcript]:
    """One transcript for each side of a conversation, and one document for each utterance."""
    (release,) = scores
    with zipfile.ZipFile(release) as archive:
        return [_read_side(path, archive) for path in transcripts if path.name.endswith("-word.text")]


def _read_side(timed: Path, archive: zipfile.ZipFile) -> Transcript:
    recording = timed.name.partition("-")[0]
    conversation, side = recording[2:-1], recording[-1]
    utterances = timed.with_name(timed.name.replace("-word", "-trans"))
    tokens = list(_join(timed, archive))

    # The release gives each score twice, by word and by utterance.
    for by_word, by_utterance in zip_longest(tokens, _join(utterances, archive)):
        if _label(by_word) != _label(by_utterance):
            name = (by_word or by_utterance).utterance
            raise CesuraError(f"{timed} and {utterances} differ in the words or scores of {name}.")

    words = tuple(
        Word(
            token.text,
            speaker=side,
            document=name_utterance(recording, int(token.utterance.rpartition("-")[2])),
            start=token.start,
            end=token.end,
            importance=token.score,
        )
        for token in tokens
    )
    return Transcript(recording, "en", words, participant=conversation)


def _label(token: _Token | None) -> tuple[str, str, float] | None:
    return None if token is None else (token.utterance, token.text, token.score)


def _join(transcript: Path, archive: zipfile.ZipFile) -> Iterator[_Token]:
    """The words of a file with their scores. A line of either is: utterance, start, end, values."""
    member = "/".join(["wimp_corpus/annotations", *transcript.parts[-3:]])
    if member not in archive.namelist():
        raise CesuraError(f"{archive.filename} has no scores for {transcript}.")
    pairs = zip_longest(
        read_text(transcript).splitlines(), archive.read(member).decode().splitlines(), fillvalue=""
    )
    for number, (said, scored) in enumerate(((a.split(), b.split()) for a, b in pairs), start=1):
        if said[:3] != scored[:3] or len(said) != len(scored):
            raise CesuraError(
                f"Line {number} of {transcript} ({_describe(said)}) does not match "
                f"line {number} of {member} in {archive.filename} ({_describe(scored)})."
            )
        for token, score in zip(said[3:], scored[3:], strict=True):
            if text := _spoken_word(token):
                yield _Token(said[0], text, float(score), float(said[1]), float(said[2]))


def _describe(line: Sequence[str]) -> str:
    return f"{' '.join(line[:3])}, {len(line[3:])} value(s)" if line else "missing"


def _spoken_word(token: str) -> str:
    """The word that the scores' authors take a token for; empty for silence, noise and other tags."""
    if word := re.fullmatch(r"\[laughter-(.+)\]|\[[^][/]+/(.+)\]", token):
        token = word[1] or word[2]
    elif re.fullmatch(r"\[.*\]|<.*>", token):
        return ""
    # "h[ow]-" was cut short, "{maxed}" is a coinage, and "them_1" is another pronunciation.
    return re.sub(r"[][{}]|_1$", "", token).strip("-")
