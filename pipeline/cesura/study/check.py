"""The check before the work: which recordings there are, and what stands in the way of each."""

import filecmp
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from cesura.cache import fingerprint
from cesura.errors import CesuraError
from cesura.hearing import missing_for_audio
from cesura.languages import LANGUAGES
from cesura.model.description import Description
from cesura.reading import choose_language, read
from cesura.recognition import missing_for_recognition
from cesura.study.entries import Entry, Listing, find_entries
from cesura.study.frozen import Models, freeze, text_model, whisper_model
from cesura.study.layout import METHODS, read_record, recording_folder
from cesura.study.records import FAILED, Methods, Plan, Receipt, Task, folder_state, read_receipts
from cesura.study.settings import Settings
from cesura.study.speakers import UNKNOWN, roles_of
from cesura.transcript import Transcript


def check_study(settings: Settings) -> Listing:
    """Writes nothing."""
    listing = _list(settings, read_receipts(settings.out))
    languages = _languages(settings)
    return replace(listing, entries=[_checked(entry, settings, languages) for entry in listing.entries])


def plan_study(settings: Settings) -> Plan:
    """Freezes the models too. A recording that is up to date is not read."""
    receipts, languages = read_receipts(settings.out), _languages(settings)
    listing = _list(settings, receipts)
    heard = [entry for entry in listing.entries if entry.audio and not entry.problem]
    aligns = bool(heard) and not missing_for_audio()
    recognises = aligns and any(entry.transcript is None for entry in heard)
    recognises = recognises and not missing_for_recognition(whisper_model(settings))
    models = freeze(settings, aligns=aligns, recognises=recognises)
    method = _method(settings, models)

    tasks = []
    for entry in listing.entries:
        receipt, key = receipts.get(entry.id), _key(entry, method, models)
        is_done = (
            receipt is not None
            and receipt.key == key
            and receipt.status["status"] != FAILED
            and receipt.files == folder_state(recording_folder(settings.out, entry.id))
        )
        tasks.append(Task(entry if is_done else _checked(entry, settings, languages), key, is_done))
    notes = [*listing.notes, *models.notes, *_changed_settings(settings)]
    if gone := sorted(receipts.keys() - {entry.id for entry in listing.entries}):
        notes.append(
            f"No longer in the study, and so in no table: {', '.join(gone)}. Their folders are kept."
        )
    return Plan(settings, models, tasks, notes)


def read_entry(entry: Entry, languages: list[str]) -> Transcript:
    assert entry.transcript
    return as_entry(read(entry.transcript, entry.language or None, tier=entry.tiers), entry, languages)


def as_entry(transcript: Transcript, entry: Entry, languages: list[str]) -> Transcript:
    """With the entry's name, language and audio."""
    if not transcript.words:
        raise CesuraError(
            f"{entry.transcript} has no words." if entry.transcript else "No speech was recognised."
        )
    transcript = replace(transcript, id=entry.id, participant=entry.id, audio=entry.audio)
    if transcript.is_recognised:
        words = tuple(replace(word, speaker=word.speaker or UNKNOWN) for word in transcript.words)
        transcript = replace(transcript, words=words)
    return replace(transcript, language=choose_language(transcript, entry.language or None, languages))


def why_unheard(transcript: Transcript) -> str:
    """Why its audio cannot be used. That is an error unless the transcript has its own times."""
    if transcript.language not in LANGUAGES:
        return f"Audio is aligned in {' and '.join(LANGUAGES)} only."
    return missing_for_audio()


def has_tagger(language: str) -> bool:
    return language in LANGUAGES and find_spec(LANGUAGES[language].spacy_model) is not None


def _languages(settings: Settings) -> list[str]:
    known = list(Description.read(text_model(settings)).boundaries)
    if settings.lang and settings.lang not in known:
        raise CesuraError(f"The model knows {' and '.join(known)}, but not {settings.lang}.")
    return known


def _list(settings: Settings, receipts: dict[str, Receipt]) -> Listing:
    known_ids = {receipt.entry.key: name for name, receipt in receipts.items()}
    listing = find_entries(
        settings.source, exclude=settings.out, known_ids=known_ids, languages=_languages(settings)
    )
    for entry in listing.entries:
        if entry.id in receipts:
            _refuse_namesake(entry, receipts[entry.id].entry, settings.out)
    entries = [
        replace(
            entry,
            language=entry.language or settings.lang or "",
            speaker=entry.speaker or settings.speaker or "",
        )
        for entry in listing.entries
    ]
    return replace(listing, entries=entries)


def _refuse_namesake(entry: Entry, earlier: Entry, out: Path) -> None:
    """A file of another folder must not take over a recording's results and corrections. A moved one may."""
    for new, old in [(entry.transcript, earlier.transcript), (entry.audio, earlier.audio)]:
        is_elsewhere = new and old and new.parent != old.parent and new.is_file() and old.is_file()
        if new and old and is_elsewhere and not filecmp.cmp(new, old):
            raise CesuraError(
                f"{out} holds the results of {old}, and {new} would take their place. Choose another --out, "
                "or process a folder that holds both. If it is a newer version, rename or move the old file."
            )


def _changed_settings(settings: Settings) -> Iterator[str]:
    with suppress(CesuraError, OSError):
        last = read_record(Methods, settings.out / METHODS).settings
        for name in ("lang", "speaker", "resegment", "pause_seconds", "mattr_words"):
            if (old := getattr(last, name)) != (new := getattr(settings, name)):
                yield f"{name} was {old} in the last run, and is now {new}. The results change with it."


def _checked(entry: Entry, settings: Settings, languages: list[str]) -> Entry:
    if entry.problem:
        return entry
    problems = []
    for check in (_check_words, _check_audio):
        try:
            check(entry, settings, languages)
        except CesuraError as error:
            problems.append(str(error))
    return replace(entry, problem=" ".join(problems))


def _check_words(entry: Entry, settings: Settings, languages: list[str]) -> None:
    if entry.transcript is None:
        if missing := f"{missing_for_audio()} {missing_for_recognition(whisper_model(settings))}".strip():
            raise CesuraError(f"{entry.audio} has no transcript. {missing}")
        return
    transcript = read_entry(entry, languages)
    roles_of(transcript, entry.speaker)
    is_timed = any(word.start is not None or word.span for word in transcript.words)
    if entry.audio and not is_timed and (reason := why_unheard(transcript)):
        raise CesuraError(f"{entry.audio} cannot be aligned. {reason}")


def _check_audio(entry: Entry, settings: Settings, languages: list[str]) -> None:
    if entry.audio and not missing_for_audio():
        from cesura.audio import check_file  # Only the full environment has its libraries.

        check_file(entry.audio)


@cache
def code_fingerprint() -> str:
    return fingerprint(sorted(Path(__file__).parent.parent.rglob("*.py")))


def _method(settings: Settings, models: Models) -> str:
    choices = (settings.resegment, settings.pause_seconds, settings.mattr_words)
    return fingerprint(code_fingerprint(), choices, models.text.sha256, list(map(has_tagger, LANGUAGES)))


def _key(entry: Entry, method: str, models: Models) -> str:
    files = [file.stat() for file in (entry.transcript, entry.audio) if file and file.is_file()]
    return fingerprint(
        method,
        repr(entry),
        [(file.st_size, file.st_mtime_ns, file.st_ctime_ns) for file in files],
        [aligner.sha256 for aligner in models.aligners.values() if entry.audio],
        entry.transcript is None and models.whisper,
    )
