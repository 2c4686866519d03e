"""The passages with the costliest errors, as each system gave them."""

import heapq
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from cesura.scoring.results import Error, RecordingScore, Score
from cesura.transcript import Word

_LONGEST_WORDS, _SHORTEST_WORDS = 24, 5

_Key = tuple[int, int, int]
"""A recording's place, and a passage's start and end in it."""


@dataclass(frozen=True)
class Version:
    system: str
    parts: tuple[str | Error, ...]
    """Correct words and errors, in order."""
    cost: float


@dataclass(frozen=True)
class Passage:
    recording: str
    position: int
    start: float | None
    reference: str
    versions: tuple[Version, ...]


def costliest_passages(scores: Sequence[Score], count: int) -> list[Passage]:
    """The systems take turns to bring their costliest, so that the worst one does not hide the rest."""
    errors: dict[_Key, list[list[Error]]] = defaultdict(lambda: [[] for _ in scores])
    for number, recording in enumerate(scores[0].recordings):
        spanned = {p for score in scores for error in score.recordings[number].errors for p in _inside(error)}
        edges = [edge for edge in _edges(recording.reference_words) if edge not in spanned]
        for place, score in enumerate(scores):
            for error in score.recordings[number].errors:
                after = min(bisect_right(edges, error.position), len(edges) - 1)
                errors[number, edges[after - 1], edges[after]][place].append(error)
    ranked = sorted(
        (rank, -cost, key)
        for place in range(len(scores))
        for rank, (cost, key) in enumerate(_costliest(errors, place, count))
    )
    chosen = list(dict.fromkeys(key for _, _, key in ranked))[:count]
    return [_passage(scores, scores[0].recordings[key[0]], *key[1:], errors[key]) for key in chosen]


def _costliest(errors: Mapping[_Key, list[list[Error]]], system: int, count: int) -> list[tuple[float, _Key]]:
    costs = ((_cost(found[system]), key) for key, found in errors.items() if found[system])
    return heapq.nsmallest(count, costs, key=lambda each: (-each[0], each[1]))


def _edges(words: Sequence[Word]) -> Iterator[int]:
    """At sentences, but short ones are joined and long ones are cut evenly."""
    ends = [0]
    for after, word in enumerate(words[:-1], 1):
        if word.boundary and min(after - ends[-1], len(words) - after) >= _SHORTEST_WORDS:
            ends.append(after)
    for start, end in pairwise([*ends, len(words)]):
        pieces = max(-(-(end - start) // _LONGEST_WORDS), 1)
        yield from (start + (end - start) * piece // pieces for piece in range(pieces))
    yield len(words)


def _inside(error: Error) -> range:
    return range(error.position + 1, error.position + len(error.reference.split()))


def _cost(errors: Sequence[Error]) -> float:
    return sum(error.cost for error in errors)


def _passage(
    scores: Sequence[Score],
    recording: RecordingScore,
    start: int,
    end: int,
    errors: Sequence[Sequence[Error]],
) -> Passage:
    words = recording.reference_words[start:end]
    forms = [word.text for word in words]
    versions = []
    for score, own in zip(scores, errors, strict=True):
        parts: list[str | Error] = []
        done = 0
        for error in own:
            parts += [*forms[done : error.position - start], error]
            done = error.position - start + len(error.reference.split())
        versions.append(Version(score.system, (*parts, *forms[done:]), _cost(own)))
    marked = " ".join(word.text + word.mark for word in words)
    return Passage(recording.id, start, words[0].start if words else None, marked, tuple(versions))
