"""Aligns one recording: a tolerant search finds the words that were said, and Kaldi then places them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from cesura.alignment import sound
from cesura.alignment.forced import ForcedAligner, Stretch
from cesura.alignment.model import Model
from cesura.alignment.phone_mapping import Phones
from cesura.alignment.phone_scores import PhoneScores
from cesura.alignment.search import Match, find_words
from cesura.alignment.viterbi import PAUSE

_PAUSE_TO_CUT_AT_FRAMES = 20
_USUAL_STRETCH_FRAMES, _LONGEST_STRETCH_FRAMES = 500, 4000
_SCORED_AT_ONCE_FRAMES = 1000
_NOT_A_PAUSE_SCORE = -6.0
_SHORTEST_UNTRANSCRIBED_FRAMES = 20
_SHORTEST_BREAK_IN_UNTRANSCRIBED_FRAMES = 50


@dataclass(frozen=True)
class AlignedWord:
    phones: Phones
    edges: tuple[float, ...]
    """In seconds: the start of each phone, and then the end of the last."""


@dataclass(frozen=True)
class Alignment:
    seconds: float
    words: dict[int, AlignedWord]
    """By position; those that were not found are absent."""
    untranscribed: list[tuple[float, float]]


class RecordingAligner:
    def __init__(self, model_folder: Path) -> None:
        self._model = Model(model_folder)
        self._scores = PhoneScores(self._model)
        self._forced = ForcedAligner(self._model)

    def align(self, audio: Path, words: Sequence[Sequence[Phones]]) -> Alignment:
        """`words` holds each word's pronunciations, which is all that timing may use."""
        waveform = sound.read_waveform(audio)
        sounding = sound.sounding_frames(waveform)
        features = self._model.features(waveform, sounding)
        blocks = np.split(features, range(_SCORED_AT_ONCE_FRAMES, len(features), _SCORED_AT_ONCE_FRAMES))
        scores = np.concatenate([self._scores.score(block) for block in blocks])
        numbers = [[self._model.numbers(phones) for phones in word] for word in words]
        matches = find_words([[self._scores.chain(phones) for phones in word] for word in numbers], scores)
        untranscribed = _untranscribed(matches, sounding & (scores[:, PAUSE] < _NOT_A_PAUSE_SCORE))

        cuts = _stretches(matches, untranscribed)
        stretches = [
            Stretch(features[start:end], [numbers[p] for p in positions]) for positions, start, end in cuts
        ]
        aligned = {}
        for (positions, start, _), placements in zip(cuts, self._forced.align(stretches), strict=True):
            for position, placed in zip(positions, placements or [], strict=False):
                edges = _seconds([start + edge for edge in placed.edges])
                aligned[position] = AlignedWord(words[position][placed.pronunciation], edges)
        spans = [(a / sound.FRAMES_A_SECOND, b / sound.FRAMES_A_SECOND) for a, b in sound.runs(untranscribed)]
        return Alignment(len(waveform) / sound.RATE, aligned, spans)


def _untranscribed(matches: Sequence[Match], speech: np.ndarray) -> np.ndarray:
    """For each frame, whether it is speech that no word accounts for."""
    untranscribed = np.zeros_like(speech)
    for start, end in zip(
        [0, *(m.end for m in matches)], [*(m.start for m in matches), len(speech)], strict=True
    ):
        if speech[start:end].sum() >= _SHORTEST_UNTRANSCRIBED_FRAMES:
            joined = sound.smooth(speech[start:end], 3, _SHORTEST_BREAK_IN_UNTRANSCRIBED_FRAMES)
            for first, after in sound.runs(joined):
                span = slice(start + first, start + after)
                untranscribed[span] = speech[span].sum() >= _SHORTEST_UNTRANSCRIBED_FRAMES
    return untranscribed


def _stretches(matches: Sequence[Match], untranscribed: np.ndarray) -> list[tuple[list[int], int, int]]:
    """The positions, start and end of short runs of words, cut at pauses wherever there are any."""
    groups = [[match] for match in matches[:1]]
    for before, match in pairwise(matches):
        length = before.end - groups[-1][0].start
        pause = match.start - before.end
        if (
            (length >= _USUAL_STRETCH_FRAMES and pause >= _PAUSE_TO_CUT_AT_FRAMES)
            or length + pause >= _LONGEST_STRETCH_FRAMES
            or untranscribed[before.end : match.start].any()
        ):
            groups.append([])
        groups[-1].append(match)

    limits = [0, *((a[-1].end + b[0].start) // 2 for a, b in pairwise(groups)), len(untranscribed)]
    stretches = []
    for group, (earliest, latest) in zip(groups, pairwise(limits), strict=False):
        start, end = group[0].start, group[-1].end
        while start > max(earliest, group[0].start - sound.MARGIN_FRAMES) and not untranscribed[start - 1]:
            start -= 1
        while end < min(latest, group[-1].end + sound.MARGIN_FRAMES) and not untranscribed[end]:
            end += 1
        stretches.append(([match.position for match in group], start, end))
    return stretches


def _seconds(frames: Sequence[int]) -> tuple[float, ...]:
    return tuple(frame / sound.FRAMES_A_SECOND for frame in frames)
