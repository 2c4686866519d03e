"""Trains an MFA acoustic model on a corpus's own recordings."""

import random
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from pathlib import Path
from typing import TypeVar

import numpy as np
import soundfile

from cesura.alignment import sound
from cesura.alignment.anchors import Piece, cut_into_pieces
from cesura.alignment.batch import map_recordings, method_fingerprint
from cesura.alignment.dictionary import read_dictionary_for, save_dictionary
from cesura.alignment.mfa import train_with_mfa
from cesura.cache import cached, fingerprint, replacing
from cesura.corpus import read_corpus
from cesura.errors import CesuraError
from cesura.transcript import Transcript

Item = TypeVar("Item")

_FEWEST_MINUTES = 0.5
_FRAMES_A_MINUTE = 60 * sound.FRAMES_A_SECOND
_RECORDINGS_A_ROUND = 8
# MFA would let a phone last one frame, and with little speech some phones then shrink to that for good.
_STATES = {"min_states": 3, "max_states": 3}


def train_aligner(
    *, corpus: Path, dictionary: Path, model: Path, seed: int, max_minutes: float, threads: int, cache: Path
) -> None:
    """Writes an MFA model archive, trained on at most `max_minutes` shared evenly among participants."""
    transcripts = [replace(t, words=tuple(w for w in t.words if w.form)) for t in read_corpus(corpus)]
    transcripts = [t for t in transcripts if t.audio and t.words]
    lexicon = read_dictionary_for(transcripts, dictionary)
    chosen = _choose_pieces(transcripts, random.Random(seed), max_minutes, threads, cache)
    minutes = sum(_minutes(piece) for _, piece in chosen)
    if minutes < _FEWEST_MINUTES:
        raise CesuraError(
            f"Too little of {corpus} can be used to train an aligner: {minutes * 60:.0f} s of speech that "
            f"matches its transcript, within a limit of {max_minutes:g} minutes, where "
            f"{_FEWEST_MINUTES * 60:.0f} s is the least. Add recordings, or name an MFA acoustic model."
        )
    print(f"Training on {len(chosen)} pieces, {minutes:.1f} minutes in all.", flush=True)

    # MFA would split words at hyphens and apostrophes, and would log them, so it gets numbered tokens.
    tokens = {form: f"w{number}" for number, form in enumerate(lexicon)}
    with tempfile.TemporaryDirectory(prefix="cesura-") as name, replacing(model.absolute()) as draft:
        folder = Path(name)
        save_dictionary({tokens[form]: ways for form, ways in lexicon.items()}, folder / "words.dict")
        _write_pieces(chosen, tokens, folder / "pieces")
        train_with_mfa(
            pieces=folder / "pieces",
            dictionary=folder / "words.dict",
            recipe={"training": _training_stages(minutes)},
            topology={phone: dict(_STATES) for ways in lexicon.values() for way in ways for phone in way},
            model=folder / "model.zip",
        )
        shutil.copyfile(folder / "model.zip", draft)
    print(f"Wrote {model}.")


def _training_stages(minutes: float) -> list[dict[str, dict[str, int]]]:
    """Smaller models for less speech, so that they cannot learn a wrong transcript by heart."""
    gaussians = int(min(4000, max(600, 100 * minutes)))
    leaves = max(300, gaussians // 5)
    return [
        {"monophone": {"subset": 0, "num_iterations": 25, "max_gaussians": 500}},
        {"triphone": {"subset": 0, "num_iterations": 15, "num_leaves": leaves, "max_gaussians": gaussians}},
    ]


def _choose_pieces(
    transcripts: Sequence[Transcript], chance: random.Random, max_minutes: float, threads: int, cache: Path
) -> list[tuple[Transcript, Piece]]:
    """A model fails on voices unlike those it was trained on, so participants take turns."""
    queue = _take_turns(((t.participant, t) for t in transcripts), chance)
    cut = partial(_cut, cache=cache, method=method_fingerprint())
    found: list[tuple[Transcript, Piece]] = []
    size = max(_RECORDINGS_A_ROUND, len({t.participant for t in transcripts}))
    while queue and sum(_minutes(piece) for _, piece in found) < max_minutes:
        batch, queue = queue[:size], queue[size:]
        for transcript, pieces in zip(
            batch, map_recordings(cut, batch, threads=threads, done="Cut"), strict=True
        ):
            found += [(transcript, piece) for piece in pieces]

    chosen, minutes = [], 0.0
    for transcript, piece in _take_turns(((t.participant, (t, piece)) for t, piece in found), chance):
        if minutes + _minutes(piece) <= max_minutes:
            chosen.append((transcript, piece))
            minutes += _minutes(piece)
    return chosen


def _take_turns(items: Iterable[tuple[str, Item]], chance: random.Random) -> list[Item]:
    """One item of each owner, then a second of each, and so on."""
    by_owner = defaultdict(list)
    for owner, item in items:
        by_owner[owner].append(item)
    hands = [chance.sample(hand, len(hand)) for hand in by_owner.values()]
    chance.shuffle(hands)
    return [item for turn in zip_longest(*hands) for item in turn if item is not None]


def _cut(transcript: Transcript, cache: Path, method: str) -> list[Piece]:
    assert transcript.audio
    audio, forms = transcript.audio, [word.form for word in transcript.words]
    key = fingerprint("pieces", method, audio, forms, transcript.language)
    return cached(cache, key, lambda: cut_into_pieces(sound.read_waveform(audio), forms, transcript.language))


def _minutes(piece: Piece) -> float:
    return (piece.end - piece.start) / _FRAMES_A_MINUTE


def _write_pieces(chosen: Sequence[tuple[Transcript, Piece]], tokens: dict[str, str], folder: Path) -> None:
    by_recording = defaultdict(list)
    for transcript, piece in chosen:
        by_recording[transcript.id].append((transcript, piece))
    for number, pieces in enumerate(by_recording.values()):
        transcript = pieces[0][0]
        assert transcript.audio
        waveform = sound.read_waveform(transcript.audio)
        # From a flat start, phones would take over long pauses, so their middles are left out.
        kept = np.repeat(sound.near_speech(sound.sounding_frames(waveform)), sound.FRAME_SAMPLES)
        # MFA normalises features by folder, as aligning does by recording.
        speaker = folder / f"r{number:06}"
        speaker.mkdir(parents=True)
        for _, piece in pieces:
            stem = speaker / f"{speaker.name}-{piece.first:07}"
            span = slice(piece.start * sound.FRAME_SAMPLES, piece.end * sound.FRAME_SAMPLES)
            soundfile.write(stem.with_suffix(".wav"), waveform[span][kept[span]], sound.RATE)
            words = transcript.words[piece.first : piece.after]
            stem.with_suffix(".lab").write_text(" ".join(tokens[word.form] for word in words))
