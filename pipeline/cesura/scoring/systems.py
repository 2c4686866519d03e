"""Scoring one system or several against a reference."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from cesura.analysis import analyze
from cesura.errors import CesuraError
from cesura.model.trained import Model, load_model
from cesura.scoring.inputs import Text, find_languages, read_hypothesis, read_reference
from cesura.scoring.lexicon import lexicon_of
from cesura.scoring.own_scores import has_own_scores, with_own_scores
from cesura.scoring.pairing import Given, list_recordings, listed, pair
from cesura.scoring.recording import Reference, score_recording
from cesura.scoring.results import RecordingScore, Score
from cesura.scoring.weights import KEY, weigh_reference
from cesura.transcript import Transcript

_UNVALIDATED_NOTE = "The weighted rate is unvalidated: this model's importance was not tested in {}."
_OWN_NOTE = (
    "The reference's own importance scores are used as given, so key words weigh no more than they say."
)
_FEWEST_WORDS_TO_MISMATCH, _MOST_SHARED = 50, 0.25
_REFERENCES_AT_ONCE = 4


def score(
    reference: Given,
    hypothesis: Given,
    lang: str | None = None,
    *,
    importance: Path | str | None = None,
    model: Path | str | None = None,
) -> Score:
    """A recogniser's errors against a reference. A string is text; a file or a folder needs a Path.

    `importance` is a sheet of your own scores, to use in place of the model's.
    """
    return score_systems(reference, {"the hypothesis": hypothesis}, lang, importance=importance, model=model)[
        0
    ]


def score_systems(
    reference: Given,
    hypotheses: Mapping[str, Given],
    lang: str | None = None,
    *,
    importance: Path | str | None = None,
    model: Path | str | None = None,
) -> list[Score]:
    """The same for several named systems. The model reads the reference once, and no hypothesis."""
    listing = list_recordings(reference)
    pairs = {system: pair(listing, list_recordings(given), system) for system, given in hypotheses.items()}
    loaded = load_model(model)
    transcripts = find_languages(listing, lang, list(loaded.description.boundaries))
    if importance is not None:
        transcripts = with_own_scores(transcripts, Path(importance))
    is_own = has_own_scores(transcripts)
    if not is_own and not loaded.description.has_importance:
        raise CesuraError(f"The model in {model} never learned word importance. Give your own scores.")

    # Every file is read before the model starts, so that a broken one is reported at once.
    texts = {name: read_reference(listing.recordings[name], name, each) for name, each in transcripts.items()}
    shown = {
        system: {name: read_hypothesis(items, name, transcripts[name]) for name, items in files.items()}
        for system, (files, _) in pairs.items()
    }
    # A short reference keeps only one core busy.
    with ThreadPoolExecutor(_REFERENCES_AT_ONCE) as pool:
        references = list(pool.map(lambda name: _weigh(name, texts[name], None if is_own else loaded), texts))

    languages = {each.language for each in references if each.words}
    untested = sorted(languages - set(loaded.description.importance_validated_in))
    shared_notes = [
        *([_OWN_NOTE] if is_own else [_UNVALIDATED_NOTE.format(", ".join(untested))] if untested else []),
        *listing.notes,
        *(note for text in texts.values() for note in text.notes),
    ]
    scores = []
    for system, found in shown.items():
        has_marks = any(text.has_marks for text in found.values())
        recordings = tuple(
            score_recording(each, found[each.id].words if each.id in found else None, has_marks=has_marks)
            for each in references
        )
        notes = [*shared_notes, *pairs[system][1], *(note for text in found.values() for note in text.notes)]
        notes += _doubts(system, recordings)
        source = "own" if is_own else "model"
        scores.append(Score(system, recordings, source, not (is_own or untested), tuple(notes)))
    return scores


def _weigh(name: str, text: Text, model: Model | None) -> Reference:
    """The model reads the normalised words, so that no weight depends on how the reference was typed."""
    language, words = text.transcript.language, text.words
    if model:
        found = analyze(
            Transcript(name, language, tuple(replace(w, start=None) for w in words)), model=model.folder
        )
        words = tuple(replace(w, importance=f.importance) for w, f in zip(words, found.words, strict=True))
    weighed = weigh_reference(words, lexicon_of(language), as_given=model is None)
    return Reference(name, language, words, weighed, KEY if model else 1, text.has_marks)


def _doubts(system: str, recordings: tuple[RecordingScore, ...]) -> list[str]:
    empty = [each.id for each in recordings if not each.reference_words]
    strange = [
        each.id
        for each in recordings
        if (count := len(each.reference_words)) >= _FEWEST_WORDS_TO_MISMATCH
        and each.substitutions > (1 - _MOST_SHARED) * (count - each.deletions)
    ]
    notes = {
        f"The reference has no words in {listed(empty)}, so every word there is an insertion.": empty,
        f"{system} gets most words of {listed(strange)} wrong. Is it the same recording?": strange,
    }
    return [note for note, names in notes.items() if names]
