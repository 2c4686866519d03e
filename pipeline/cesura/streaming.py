"""Sentences and word importance for words that are still arriving."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import numpy as np

from cesura.analysis import analyze
from cesura.errors import CesuraError
from cesura.model.fusion import Speech, fuse
from cesura.model.outputs import NAMES, sigmoid
from cesura.model.predictions import choose_marks, importance_scores, mark_probabilities
from cesura.model.trained import Model, load_model
from cesura.model.windows import TEXT_PIECES
from cesura.plain_text import parse_pieces
from cesura.prosody.pauses import gaps_after
from cesura.reading import choose_language
from cesura.transcript import MODEL, TURN, Transcript, Word

_NAME = "the stream"
_LONGEST_LOOK_AHEAD = 50
# The fusion learns from these what a speaker's pauses mean.
_REMEMBERED_WORDS = 500
_FEWEST_PIECES_BEFORE = 32
_PLAINLY_NO_BOUNDARY = -3
# The language is checked when so many words have come. Later on, a quotation must not stop a meeting.
_CHECKED_COUNTS = (10, 20, 30, 40, 50)


class BadWordError(CesuraError):
    """The word was not taken, and the stream can go on."""


@dataclass(slots=True)
class _Heard:
    word: Word
    form: str
    """Empty for what is no word, such as "[laughter]"."""
    ends_turn: bool = False
    pause: float = math.nan
    outputs: np.ndarray = field(default_factory=lambda: np.zeros(len(NAMES)))
    logit: float = -math.inf
    """Of a boundary, from the text alone. A word that was never read is taken for none."""
    words_seen_after: int = 0


class Stream:
    """Takes words as they arrive, and gives each one back once, in order, when `look_ahead` more have come.

    What it gives is final. Its memory and its time for a word do not grow.
    """

    def __init__(
        self, lang: str | None = None, look_ahead: int = 4, *, model: Path | str | None = None
    ) -> None:
        if not isinstance(look_ahead, int) or not 1 <= look_ahead <= _LONGEST_LOOK_AHEAD:
            raise CesuraError(f"The look-ahead must be 1 to {_LONGEST_LOOK_AHEAD} words, not {look_ahead!r}.")
        self._look_ahead, self._model = look_ahead, load_model(model)
        description = self._model.description
        self.language = choose_language(Transcript(_NAME, "", ()), lang, list(description.boundaries))
        self.importance_validated = self.language in description.importance_validated_in
        self._spoken: deque[_Heard] = deque(maxlen=_REMEMBERED_WORDS)
        self._waiting: deque[_Heard] = deque()

    def add(
        self,
        text: str,
        speaker: str | int | None = None,
        start: float | None = None,
        end: float | None = None,
    ) -> list[Word]:
        """The words that have become final. A new speaker ends the turn before, and None goes on with it."""
        if speaker is None:
            speaker = self._spoken[-1].word.speaker if self._spoken else ""
        arrived = _parse(text, speaker, start, end, self.language)
        self._check_opening(arrived)
        final = []
        for heard in arrived:
            is_new_turn = self._remember(heard)
            self._waiting.append(heard)
            final += self._release(keep=1 if is_new_turn else self._look_ahead)
        return final

    def flush(self) -> list[Word]:
        """The words that wait, judged by what has come so far. The speaker may go on with the sentence."""
        return self._release(keep=0)

    def end_turn(self) -> list[Word]:
        """The words that wait, the last of which ends a sentence. Call it at the end of the input."""
        if self._spoken:
            self._spoken[-1].ends_turn = True
        return self.flush()

    def _check_opening(self, arrived: list[_Heard]) -> None:
        """Refuses what `analyze` would: another language, or letters that the model does not know."""
        words = [heard.word for heard in arrived if heard.form]
        if any(0 < count - len(self._spoken) <= len(words) for count in _CHECKED_COUNTS):
            opening = (*(heard.word for heard in self._spoken), *words)[: _CHECKED_COUNTS[-1]]
            analyze(Transcript(_NAME, self.language, opening), model=self._model.folder)

    def _remember(self, heard: _Heard) -> bool:
        """Whether it opens another speaker's turn. A listener's laugh does not."""
        word, before = heard.word, self._spoken[-1] if self._spoken else None
        if not heard.form:
            if before and any(map(str.isalnum, word.text)):
                before.word = replace(before.word, precedes_sound=True)
            return False
        self._spoken.append(heard)
        if before is None:
            return False
        pair = (before.word, word)
        if before.word.speaker != word.speaker:
            before.ends_turn = True
            return True
        if not (before.ends_turn or before.word.precedes_sound):
            starts, ends = np.array([(each.start, each.end) for each in pair], float).T
            before.pause = float(gaps_after(starts, ends, np.array([each.speaker for each in pair]))[0])
        return False

    def _release(self, keep: int) -> list[Word]:
        undecided = [heard for heard in self._waiting if heard.form]
        due = [self._waiting.popleft() for _ in range(len(self._waiting) - keep)]
        if not any(heard.form for heard in due):
            return [heard.word for heard in due]
        if keep < self._look_ahead or not self._is_plain(undecided[0]):
            self._read_text(undecided)
        decided = iter(self._decide(undecided))
        return [next(decided) if heard.form else heard.word for heard in due]

    def _is_plain(self, heard: _Heard) -> bool:
        """Most words are plainly no boundary a word before they are due, and need no new reading."""
        return heard.words_seen_after >= max(self._look_ahead - 1, 3) and heard.logit < _PLAINLY_NO_BOUNDARY

    def _read_text(self, newest: list[_Heard]) -> None:
        outputs = _read_ending(self._model, list(self._spoken)[-TEXT_PIECES:], len(newest)).astype(float)
        logits = self._model.description.boundaries[self.language](outputs)
        for place, heard in enumerate(newest):
            heard.outputs, heard.logit = outputs[place], logits[place]
            heard.words_seen_after = len(newest) - 1 - place

    def _decide(self, newest: list[_Heard]) -> list[Word]:
        """The last words, as they are judged now."""
        description, count = self._model.description, len(newest)
        outputs = np.array([heard.outputs for heard in newest])
        logits = np.array([heard.logit for heard in newest])
        ends_turn = [heard.ends_turn for heard in newest]
        by_text = np.where(ends_turn, 1, sigmoid(logits))
        if description.fusion and not all(math.isnan(heard.pause) for heard in newest):
            logits = fuse(description.fusion, _as_speech(self._spoken))[-count:]

        probabilities = np.where(ends_turn, 1, sigmoid(logits))
        is_boundary = probabilities >= description.threshold
        unknown = np.full(count, np.nan)
        comma, question = mark_probabilities(description, outputs) or (unknown, unknown)
        marks = choose_marks(is_boundary, comma, question, description.threshold)
        importance = importance_scores(outputs) if description.has_importance else unknown
        return [
            replace(
                heard.word,
                boundary=bool(is_boundary[place]),
                boundary_source=TURN if heard.ends_turn else MODEL if is_boundary[place] else "",
                boundary_probability=_cell(probabilities[place]),
                text_probability=_cell(by_text[place]),
                is_settled=heard.ends_turn,
                mark=str(marks[place]),
                comma_probability=_cell(comma[place] * (1 - probabilities[place])),
                question_probability=_cell(question[place] * probabilities[place]),
                importance=_cell(importance[place]),
                pause_after=_cell(heard.pause, 6),
            )
            for place, heard in enumerate(newest)
        ]


def _parse(
    text: str, speaker: str | int, start: float | None, end: float | None, language: str
) -> list[_Heard]:
    if not isinstance(text, str):
        raise BadWordError("A word must be text.")
    if not isinstance(speaker, str | int | np.integer):
        raise BadWordError("A speaker must be text or a whole number.")
    speaker = str(speaker)
    if any("\ud800" <= character <= "\udfff" for character in text + speaker):
        raise BadWordError("The word or its speaker holds half of a Unicode character.")
    start, end = _seconds(start, "start"), _seconds(end, "end")
    words = parse_pieces([text], speaker, language)[0]
    # As in a file: several words have no times of their own, nor has one whose times run backwards.
    if len(words) > 1 or (start is not None and end is not None and end < start):
        start = end = None
    if not words and text.strip():
        return [_Heard(Word(text.strip(), speaker, start=start, end=end), "")]
    return [_Heard(replace(word, start=start, end=end), word.form) for word in words]


def _seconds(time: float | None, name: str) -> float | None:
    if time is None:
        return None
    # The upper limit is far enough for a clock's seconds since 1970, and keeps out NaN and infinity.
    if isinstance(time, bool) or not isinstance(time, int | float | np.number) or not abs(time) < 1e11:
        raise BadWordError(f"A word's {name} must be a number of seconds.")
    return float(time)


def _read_ending(model: Model, spoken: Sequence[_Heard], count: int) -> np.ndarray:
    """The outputs of the last `count` words, from one full window, as in training.

    The window has a turn's dash only where a turn truly starts or ends, so not after the newest word.
    """
    forms, ends_turn = [heard.form for heard in spoken], [heard.ends_turn for heard in spoken]
    ids, places = model.vocabulary.spell(forms).join(np.arange(len(forms)), np.array(ends_turn))
    first = max(len(ids) - TEXT_PIECES, 0)
    if places[-count] - first < min(first, _FEWEST_PIECES_BEFORE):
        # A long look-ahead of long words needs several windows.
        return model.read(forms, ends_turn)[-count:]
    (outputs,) = model.session([np.r_[model.vocabulary.opening, ids[first:], model.vocabulary.closing]])
    return outputs[places[-count:] - first + 1]


def _as_speech(spoken: Sequence[_Heard]) -> Speech:
    starts, ends = np.array([(heard.word.start, heard.word.end) for heard in spoken], float).T
    return Speech(
        logits=np.array([heard.logit for heard in spoken]),
        forms=[heard.form for heard in spoken],
        speakers=np.array([heard.word.speaker for heard in spoken]),
        ends_turn=np.array([heard.ends_turn for heard in spoken]),
        pauses=np.array([heard.pause for heard in spoken]),
        durations=ends - starts,
        vowels=None,
    )


def _cell(value: float, decimals: int = 4) -> float | None:
    return None if math.isnan(value) else round(float(value), decimals)
