"""What people decided about one recording. It is kept with the words that it was decided on."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cesura.study.layout import CORRECTIONS, read_record, write_record
from cesura.study.matching import carry_gaps, match_words
from cesura.transcript import ACCEPTED, CORRECTION, Transcript, Word


@dataclass
class Decisions:
    """Keys are the places of words. None takes an earlier decision back."""

    words: list[str]
    boundaries: dict[int, bool | None] = field(default_factory=dict)
    """Whether a sentence ends after the word."""
    accepted: dict[int, bool | None] = field(default_factory=dict)
    """The model's decisions that a person left as they were, in a file that they corrected."""
    importance: dict[str, dict[int, float | None]] = field(default_factory=dict)
    """By the name of the person who scored."""


@dataclass(frozen=True)
class _Stored:
    versions: list[Decisions]
    """One for each wording of the transcript under which something was decided, oldest first."""


class Corrections:
    """`current` holds all decisions, carried over to these words. Change it, then save."""

    def __init__(self, folder: Path, words: Sequence[Word]) -> None:
        self._file = folder / CORRECTIONS
        self._versions = read_record(_Stored, self._file).versions if self._file.is_file() else []
        self.current = Decisions([word.form for word in words])
        self.unplaced = 0
        """How many corrections belong to words that the transcript no longer has."""
        for version in self._versions:
            self._take_over(version)

    def save(self) -> None:
        earlier = [version for version in self._versions if version.words != self.current.words]
        write_record(_Stored([*earlier, self.current]), self._file)

    def applied_to(self, transcript: Transcript) -> Transcript:
        """The end of a turn stays a boundary. The mean of people's importance scores replaces the model's."""
        words = list(transcript.words)
        for source, decided in [(ACCEPTED, self.current.accepted), (CORRECTION, self.current.boundaries)]:
            for place, is_boundary in decided.items():
                word = words[place]
                in_turn = place + 1 < len(words) and words[place + 1].speaker == word.speaker
                if is_boundary is not None and in_turn and (source == CORRECTION or not word.is_settled):
                    words[place] = _decided(word, is_boundary, source)
        for place, scores in self.scores().items():
            words[place] = replace(words[place], importance=round(sum(scores) / len(scores), 4))
        return replace(transcript, words=tuple(words))

    def scores(self) -> Mapping[int, list[float]]:
        """For each word that people scored, their scores."""
        scores: dict[int, list[float]] = {}
        for rated in self.current.importance.values():
            for place, score in rated.items():
                if score is not None:
                    scores.setdefault(place, []).append(score)
        return scores

    def _take_over(self, version: Decisions) -> None:
        places = match_words(version.words, self.current.words)
        carried = carry_gaps(version.boundaries, places)
        self.current.boundaries |= carried
        self.current.accepted |= carry_gaps(version.accepted, places)
        for name, rated in version.importance.items():
            moved = {places[place]: score for place, score in rated.items() if place in places}
            self.current.importance.setdefault(name, {}).update(moved)
        self.unplaced = _count(version.boundaries) - _count(carried)


def _count(decisions: Mapping[int, bool | None]) -> int:
    return sum(decision is not None for decision in decisions.values())


def _decided(word: Word, is_boundary: bool, source: str) -> Word:
    mark = word.mark if is_boundary == word.boundary else "." * is_boundary
    return replace(
        word,
        boundary=is_boundary,
        boundary_source=source if is_boundary or source == CORRECTION else "",
        mark=mark,
        is_settled=source == CORRECTION,
    )
