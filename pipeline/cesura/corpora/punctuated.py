"""Punctuated transcripts of speech, which teach the encoders. Each transcript's group names its part."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from cesura.corpora.sources import OSCE_WITH_AUDIO, SCORED_CONVERSATIONS
from cesura.evaluation.folds import TEST, TRAINING, TUNING
from cesura.plain_text import parse_text
from cesura.text_files import read_text
from cesura.transcript import Transcript, Word, mark_of, with_turn_ends

# Two of the shortest, since Portuguese text is scarce.
_MUPE_PARTS = {"Z0IQv9BDfSE": TUNING, "1bdU86705yw": TEST}
_SWDA_PARTS = {"train": TRAINING, "val": TUNING, "test": TEST}
_IWSLT_MARKS = {"O": "", "COMMA": ",", "PERIOD": ".", "QUESTION": "?"}
_IWSLT_CLITIC = re.compile(r"'(s|re|m|ll|ve|d)|n't")
_IWSLT_TUNING_WORDS = 12_000
_EVERY_NTH_CALL = 4


def read_mupe(files: Sequence[Path]) -> list[Transcript]:
    """Life-story interviews. Some have all their turns on one line."""
    transcripts = []
    for path in files:
        text = re.sub(r"\[([PR])/?(\d?)\]", r"\n\1\2: ", read_text(path))
        words = parse_text(_close_sentences(text), language="pt").words
        transcripts.append(_whole(path.stem, "pt", words, _MUPE_PARTS.get(path.stem, TRAINING)))
    return transcripts


def read_osce(texts: Sequence[Path], recordings: Sequence[Path] = ()) -> list[Transcript]:
    """Given `recordings`, the medical interviews that have one. Otherwise, all the others."""
    audio = {path.stem: path.absolute() for path in recordings}
    transcripts = []
    for path in texts:
        if (path.stem in OSCE_WITH_AUDIO) == bool(audio):
            text = re.sub(r"(?im)^\s*([DP]) ?[:;]+", lambda label: f"{label[1].upper()}:", read_text(path))
            words = parse_text(_close_sentences(text), language="en").words
            whole = _whole(path.stem, "en", words, "" if audio else TRAINING)
            transcripts.append(replace(whole, audio=audio.get(path.stem)))
    return transcripts


def read_swda(files: Sequence[Path]) -> list[Transcript]:
    """Telephone dialogues, less those that have importance scores. A line is: speaker, text, act."""
    transcripts = []
    for path in files:
        if path.stem not in SCORED_CONVERSATIONS:
            words = [
                Word(token.strip('.,?!:;"-'), speaker, mark=mark_of(token[-2:]))
                for speaker, text, *_ in (line.split("|") for line in read_text(path).splitlines())
                # A star opens a transcriber's comment.
                for token in re.sub(r"\*.*|<[^>]*>", "", text).split()
                if any(map(str.isalnum, token))
            ]
            transcripts.append(_whole(path.stem, "en", _bounded(words), _SWDA_PARTS[path.parent.name]))
    return transcripts


def read_iwslt(files: Sequence[Path]) -> list[Transcript]:
    """TED talks, one token a line. "we 're" becomes "we're", as people type it."""
    transcripts = []
    for path in files:
        words: list[Word] = []
        for line in path.read_text(encoding="utf-8").splitlines():
            token, _, label = line.replace("â€™", "'").replace("â™?", "").partition("\t")
            if any(map(str.isalnum, token)) and not _IWSLT_CLITIC.fullmatch(token):
                words.append(Word(token, mark=_IWSLT_MARKS[label]))
            elif words:
                text = words[-1].text + (token if _IWSLT_CLITIC.fullmatch(token) else "")
                words[-1] = Word(text, mark=_IWSLT_MARKS[label] or words[-1].mark)
        words = _bounded(words)
        if path.name == "dev2012":
            cut = next(i + 1 for i in range(len(words) - _IWSLT_TUNING_WORDS, 0, -1) if words[i].boundary)
            transcripts.append(_whole("dev2012", "en", words[:cut], TRAINING))
            transcripts.append(_whole("dev2012-end", "en", words[cut:], TUNING))
        else:
            transcripts.append(_whole(path.name, "en", words, TEST))
    return transcripts


def read_earnings(files: Sequence[Path], *, timed: bool) -> list[Transcript]:
    """Every fourth call is kept from the encoders, to learn from its word times and be tested on them."""
    transcripts = []
    for number, path in enumerate(files):
        if (number % _EVERY_NTH_CALL == 0) == timed:
            rows = csv.DictReader(read_text(path).splitlines(), delimiter="|", quoting=csv.QUOTE_NONE)
            words = _bounded(_read_call(rows))
            transcripts.append(_whole(path.name.partition(".")[0], "en", words, "" if timed else TRAINING))
    return transcripts


def _read_call(rows: Iterable[dict[str, str]]) -> Iterable[Word]:
    # Tags such as <inaudible> are no words, but the mark after one belongs to the word before.
    words: list[Word] = []
    for row in rows:
        mark = mark_of(row["punctuation"])
        if not row["token"].startswith("<"):
            start, end = (float(row[name]) if row[name] else None for name in ("ts", "endTs"))
            words.append(Word(row["token"], row["speaker"], start=start, end=end, mark=mark))
        elif words and mark:
            words[-1] = replace(words[-1], mark=mark)
    return words


def _close_sentences(text: str) -> str:
    """These transcribers also end sentences with dots, and show it by the capital that follows."""
    return re.sub(r"(?:\.{3}|…)(?=\s+(?!I\b)[A-ZÀ-Ý])", ".", text)


def _bounded(words: Iterable[Word]) -> list[Word]:
    return with_turn_ends(replace(word, boundary=word.mark in (".", "?")) for word in words)


def _whole(name: str, language: str, words: Iterable[Word], part: str) -> Transcript:
    return Transcript(name, language, tuple(replace(word, document=name) for word in words), name, part)
