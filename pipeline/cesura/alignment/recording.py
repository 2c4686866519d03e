"""Aligns one recording: a tolerant search finds the words that were said, which are then placed exactly."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from cesura.alignment import sound
from cesura.alignment.acoustics import Acoustics, Stretch
from cesura.alignment.phone_mapping import Phones
from cesura.alignment.search import Match, find_words
from cesura.alignment.viterbi import PAUSE

_PAUSE_TO_CUT_AT_FRAMES = 20
_USUAL_STRETCH_FRAMES, _LONGEST_STRETCH_FRAMES = 500, 4000
_NOT_A_PAUSE_SCORE = -6.0
_FILLER_SCORE, _LONGEST_FILLER_FRAMES = -4.5, 100
_SHORTEST_UNTRANSCRIBED_FRAMES = 20
_SHORTEST_BREAK_IN_UNTRANSCRIBED_FRAMES = 50


@dataclass(frozen=True)
class AlignedWord:
    phones: Phones
    edges: tuple[float, ...]
    """In seconds: the start of each phone, and then the end of the last."""
    agreeing_seconds: float
    """For how long the aligned phone is also the one that the model would pick without the transcript."""

    @property
    def timed_phones(self) -> list[tuple[float, float, str]]:
        return [(*span, phone) for span, phone in zip(pairwise(self.edges), self.phones, strict=True)]


@dataclass(frozen=True)
class Alignment:
    seconds: float
    words: dict[int, AlignedWord]
    """By position; those that were not found are absent."""
    untranscribed: list[tuple[float, float]]


def align_recording(
    acoustics: Acoustics,
    waveform: np.ndarray,
    words: Sequence[Sequence[Phones]],
    leaking: np.ndarray | None = None,
) -> Alignment:
    """`words` holds each word's pronunciations, which is all that timing may use.

    `leaking` marks the frames in which a voice that belongs to another channel may be heard.
    """
    sounding = sound.sounding_frames(waveform)
    if leaking is not None:
        sounding &= ~leaking
    features, scores = acoustics.listen(waveform, sounding)
    if leaking is not None:
        scores[leaking, PAUSE] = 0
    best_columns = scores.argmax(axis=1)
    speech = sounding & (scores[:, PAUSE] < _NOT_A_PAUSE_SCORE)
    chains = [[acoustics.chain(phones) for phones in word] for word in words]
    matches = find_words(
        chains, _allowing_fillers(scores, sounding), acoustics.handicaps, acoustics.haste_cost
    )

    cuts = _stretches(matches, _untranscribed([(match.start, match.end) for match in matches], speech))
    stretches = [
        Stretch(features[start:end], [words[p] for p in positions]) for positions, start, end in cuts
    ]
    aligned = {}
    for (positions, start, _), placements in zip(cuts, acoustics.place(stretches), strict=True):
        for position, placed in zip(positions, placements or [], strict=False):
            phones, edges = words[position][placed.pronunciation], [start + edge for edge in placed.edges]
            agreeing = sum(
                sum(map(acoustics.chain((phone,)).__contains__, best_columns[first:after].tolist()))
                for phone, (first, after) in zip(phones, pairwise(edges), strict=True)
            )
            aligned[position] = AlignedWord(phones, _seconds(edges), agreeing / sound.FRAMES_A_SECOND)
    # The little that fits, of a transcript that mostly does not, fits by chance.
    if 2 * len(aligned) <= len(matches):
        aligned = {}
    frames = [sound.frames_of(word.edges[0], word.edges[-1]) for word in aligned.values()]
    untranscribed = _untranscribed([(own.start, own.stop) for own in frames], speech)
    return Alignment(len(waveform) / sound.RATE, aligned, spans_of_speech(untranscribed))


def _allowing_fillers(scores: np.ndarray, sounding: np.ndarray) -> np.ndarray:
    """A filler or a cough between two pauses must be cheap to pass over, or it would attract a short word."""
    scores = scores.copy()
    for start, end in sound.runs(sounding):
        if end - start <= _LONGEST_FILLER_FRAMES:
            scores[start:end, PAUSE] = np.maximum(scores[start:end, PAUSE], _FILLER_SCORE)
    return scores


def spans_of_speech(speech: np.ndarray) -> list[tuple[float, float]]:
    """In seconds, the runs of frames that are long enough to be a syllable."""
    runs = [
        (start, end) for start, end in sound.runs(speech) if end - start >= _SHORTEST_UNTRANSCRIBED_FRAMES
    ]
    return [(start / sound.FRAMES_A_SECOND, end / sound.FRAMES_A_SECOND) for start, end in runs]


def _untranscribed(words: Sequence[tuple[int, int]], speech: np.ndarray) -> np.ndarray:
    """For each frame, whether it is speech that lies outside the words' frames."""
    untranscribed = np.zeros_like(speech)
    for (_, start), (end, _) in pairwise([(0, 0), *words, (len(speech), len(speech))]):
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
