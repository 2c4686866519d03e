"""Sentences and word importance for one transcript."""

import math
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cesura.errors import CesuraError
from cesura.model.fusion import Speech, fuse
from cesura.model.outputs import sigmoid
from cesura.model.predictions import choose_marks, importance_scores, mark_probabilities
from cesura.model.trained import Model, load_model
from cesura.prosody.pauses import gaps_after
from cesura.reading import choose_language, from_text, punctuated_throughout, read, turn_ends
from cesura.transcript import MODEL, PERSON, TURN, Transcript, Word

_MOST_UNKNOWN_SHARE = 0.5
_KEPT_NOTE = "No boundary is added to speech that is punctuated throughout, unless you ask to resegment."
_SEGMENTED_NOTE = "The file's own sentences are kept, unless you ask to resegment."


def analyze(
    source: str | Path | Transcript,
    audio: Path | str | None = None,
    lang: str | None = None,
    resegment: bool = False,
    *,
    model: Path | str | None = None,
) -> Transcript:
    """The same words, each with its boundary and importance. A string is text; a file needs a Path.

    Boundaries that a person marked are kept, unless `resegment` is set. Word times are used where the
    transcript has them. `audio` is aligned with the words, to use F0 and intensity too.
    """
    loaded = load_model(model)
    transcript = _as_transcript(source, lang)
    if not transcript.words:
        return transcript
    transcript = replace(
        transcript, language=choose_language(transcript, lang, list(loaded.description.boundaries))
    )
    vowels = None
    if audio is not None:
        from cesura.hearing import default_aligner, hear  # It loads pandas, which text does not need.

        heard = hear(replace(transcript, audio=Path(audio)), default_aligner(transcript.language))
        if heard.fit is None:
            raise CesuraError(f"{audio} does not match the words of {transcript.id}.")
        transcript = replace(heard.transcript, seconds=heard.seconds, phones=tuple(heard.phones))
        vowels = heard.features
    else:
        transcript = with_pauses(transcript)
    return predict(transcript, vowels, loaded, resegment)


def _as_transcript(source: str | Path | Transcript, lang: str | None) -> Transcript:
    if isinstance(source, Transcript):
        return source
    if isinstance(source, Path):
        return read(source, lang)
    if isinstance(source, str):
        return from_text(source, lang, "the text")
    raise TypeError(f"analyze takes text, a Path or a Transcript, not {type(source).__name__}.")


def with_pauses(transcript: Transcript) -> Transcript:
    """A transcript that already has pauses may know of speech in the gaps, so they stay."""
    words = transcript.words
    if all(word.start is None for word in words) or any(word.pause_after is not None for word in words):
        return transcript
    pauses = gaps_after(_column(words, "start"), _column(words, "end"), np.array([w.speaker for w in words]))
    pauses[[word.precedes_sound for word in words]] = np.nan
    timed = (replace(word, pause_after=pause) for word, pause in zip(words, _cells(pauses, 6), strict=True))
    return replace(transcript, words=tuple(timed))


def predict(transcript: Transcript, vowels: np.ndarray | None, model: Model, resegment: bool) -> Transcript:
    words, description = transcript.words, model.description
    forms = [word.form for word in words]
    if model.vocabulary.unknown_share(forms) > _MOST_UNKNOWN_SHARE:
        raise CesuraError(f"Most words of {transcript.id} have letters that the model does not know.")
    speakers = np.array([word.speaker for word in words])
    ends_turn = turn_ends(words)
    outputs = model.read(forms, list(ends_turn)).astype(float)

    logits = description.boundaries[transcript.language](outputs)
    by_text = np.where(ends_turn, 1, sigmoid(logits))
    pauses = _column(words, "pause_after")
    if description.fusion and not np.isnan(pauses).all():
        durations = _column(words, "end") - _column(words, "start")
        logits = fuse(
            description.fusion, Speech(logits, forms, speakers, ends_turn, pauses, durations, vowels)
        )
    probabilities = np.where(ends_turn, 1, sigmoid(logits))

    unknown = np.full(len(words), np.nan)
    comma, question = mark_probabilities(description, outputs) or (unknown, unknown)
    typed_marks = np.array(["" if resegment else _mark_of_person(word) for word in words])
    by_person = np.isin(typed_marks, [".", "?"])
    is_segmented = transcript.is_segmented and not resegment
    is_complete = punctuated_throughout(words, by_person) | is_segmented
    found = (probabilities >= description.threshold) & ~is_complete
    sources = np.select([by_person, ends_turn, found], [PERSON, TURN, MODEL], "")
    is_boundary = sources != ""
    keeps_typed_mark = by_person | (~is_boundary & (is_complete | (typed_marks != "")))
    marks = choose_marks(is_boundary, comma, question, description.threshold)

    columns = {
        "boundary": is_boundary.tolist(),
        "boundary_source": sources.tolist(),
        "boundary_probability": _cells(probabilities),
        "text_probability": _cells(by_text),
        "is_settled": (by_person | ends_turn | is_complete).tolist(),
        "mark": np.where(keeps_typed_mark, typed_marks, marks).tolist(),
        "comma_probability": _cells(comma * (1 - probabilities)),
        "question_probability": _cells(question * probabilities),
        "importance": _cells(importance_scores(outputs) if description.has_importance else unknown),
    }
    kept_note = _SEGMENTED_NOTE if is_segmented else _KEPT_NOTE
    rows = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    return replace(
        transcript,
        words=tuple(replace(word, **row) for word, row in zip(words, rows, strict=True)),
        notes=tuple(dict.fromkeys([*transcript.notes, *[kept_note] * bool(is_complete.any())])),
        is_segmented=is_segmented,
        importance_validated=transcript.language in description.importance_validated_in,
    )


def _mark_of_person(word: Word) -> str:
    """What an earlier analysis added is not a person's."""
    if word.boundary and word.boundary_source in ("", PERSON):
        return "?" if word.mark == "?" else "."
    was_typed = word.boundary_probability is None or "," in word.typed
    return "," if word.mark == "," and was_typed else ""


def _column(words: Sequence[Word], name: str) -> np.ndarray:
    return np.array([getattr(word, name) for word in words], float)


def _cells(values: np.ndarray, decimals: int = 4) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values.round(decimals).tolist()]
