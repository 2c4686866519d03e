"""One recording, from its entry to its files and its rows of the tables."""

import logging
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from cesura.errors import CesuraError
from cesura.review.playback import keep_playback, remove_playback
from cesura.review.raters import keep_scores
from cesura.review.scripts import WORDS_SCRIPT, as_script
from cesura.review.views import count_doubts_left, words_view
from cesura.study.corrections import Corrections
from cesura.study.edits import editable_files, take_in_edits
from cesura.study.entries import Entry
from cesura.study.exports import render
from cesura.study.frozen import Models
from cesura.study.layout import CORRECTIONS, EDITED, RECEIPT, WORK, recording_folder, write_record
from cesura.study.measures import Cells, Speech, measure
from cesura.study.records import FAILED, OK, PARTIAL, TEXT_ONLY, Receipt, Task, folder_state
from cesura.study.settings import Settings
from cesura.study.shelf import Shelf
from cesura.study.speakers import OTHER, PARTICIPANT, roles_of
from cesura.study.stages import Analysis, analyse
from cesura.transcript import ACCEPTED, CORRECTION, MODEL, PERSON, Transcript, Word

logger = logging.getLogger(__name__)


def process_recording(task: Task, settings: Settings, models: Models) -> str:
    """Returns why it failed, or nothing."""
    entry, folder = task.entry, recording_folder(settings.out, task.entry.id)
    try:
        if entry.problem:
            raise CesuraError(entry.problem)
        with holding(folder) as scratch:
            analysis = analyse(entry, models, settings.resegment, folder, scratch)
            keep_playback(entry.audio, folder, scratch)
            publish(entry, task.key, analysis, settings)
    except (CesuraError, OSError) as error:
        return fail(task, settings, str(error))
    except Exception as error:  # A fault of ours in one recording must not stop the others either.
        logger.exception("%s met a fault in Cesura.", entry.id)
        return fail(
            task, settings, f"Cesura met a fault of its own ({type(error).__name__}). Please report it."
        )
    return ""


def fail(task: Task, settings: Settings, cause: str) -> str:
    """Takes the earlier results away, since they are not those of the present input."""
    folder = recording_folder(settings.out, task.entry.id)
    try:
        with holding(folder):
            Shelf(folder).withdraw()
            remove_playback(folder)
            status: Cells = {"status": FAILED, "message": cause}
            write_record(Receipt(task.entry, task.key, status), folder / RECEIPT)
    except (CesuraError, OSError):
        pass  # As on a full disk. The cause reaches the tables without a receipt.
    return cause


@contextmanager
def holding(folder: Path) -> Iterator[Path]:
    """Keeps other writers out of a recording's folder, and gives an empty folder for temporary files."""
    scratch = folder / WORK / "scratch"
    scratch.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(folder / WORK / "lock"):
        with deciding(folder):
            for left_by_a_killed_run in [scratch, *folder.glob(".draft-*"), *scratch.parent.glob(".draft-*")]:
                shutil.rmtree(left_by_a_killed_run, ignore_errors=True)
        scratch.mkdir()
        try:
            yield scratch
        finally:
            shutil.rmtree(scratch)


def deciding(folder: Path) -> FileLock:
    """The lock of the corrections. It is held only for moments, so that no edit waits for an alignment."""
    return FileLock(folder / WORK / "corrections.lock")


def publish(entry: Entry, key: str, analysis: Analysis, settings: Settings) -> Receipt:
    """The steps that follow a correction. The caller is `holding` the folder."""
    while (receipt := _publish_unless_edited(entry, key, analysis, settings)) is None:
        pass
    return receipt


def _publish_unless_edited(entry: Entry, key: str, analysis: Analysis, settings: Settings) -> Receipt | None:
    """Writes nothing if a person saved an edit meanwhile, since the files would lack it."""
    folder = recording_folder(settings.out, entry.id)
    shelf, editable = Shelf(folder), editable_files(entry.id)
    roles = roles_of(analysis.transcript, entry.speaker)
    with deciding(folder):
        seen = _stamps(folder, editable)
        corrections = Corrections(folder, analysis.transcript.words)
        notes = take_in_edits(folder, shelf, analysis.transcript, corrections)
        seen += _stamps(folder, [CORRECTIONS])
    if corrections.unplaced:
        notes.append(
            f"{corrections.unplaced} correction(s) lie among changed words, and wait in {CORRECTIONS}."
        )
    transcript = corrections.applied_to(analysis.transcript)
    files, format_notes = render(transcript, analysis)
    files[WORDS_SCRIPT] = as_script(words_view(transcript, analysis))

    speech = _speech(transcript, analysis)
    status = _status(transcript, analysis, roles) | {
        "doubts_left": count_doubts_left(transcript, analysis.threshold),
        "pause_seconds": settings.pause_seconds,
        "mattr_words": settings.mattr_words,
    }
    rows: list[Cells] = [
        {
            "speaker": label,
            "role": role,
            "boundaries": _deciders([w for w in transcript.words if w.speaker == label]),
        }
        | measure(speech, label, pause_seconds=settings.pause_seconds, mattr_words=settings.mattr_words)
        for label, role in roles.items()
    ]
    unknown = ["It is not known who the participant is."] * (PARTICIPANT not in roles.values())
    with deciding(folder):
        if seen != _stamps(folder, [*editable, CORRECTIONS]):
            return None
        moved = [name for name in shelf.publish(files, editable) if name not in editable]
        notes += [f"Changes in {name} are not read. Your file is in {EDITED}/." for name in moved]
        keep_scores(folder, transcript, corrections.current.importance)
        status["message"] = " ".join([*notes, *unknown, *transcript.notes, *format_notes])
        receipt = Receipt(entry, key, status, rows, folder_state(folder), notes)
        write_record(receipt, folder / RECEIPT)
    return receipt


def _stamps(folder: Path, names: Sequence[str]) -> list[tuple[int, int, int] | None]:
    states = ((folder / name).stat() if (folder / name).is_file() else None for name in names)
    return [(state.st_ino, state.st_size, state.st_mtime_ns) if state else None for state in states]


def _speech(transcript: Transcript, analysis: Analysis) -> Speech:
    words = transcript.words
    ends_by_text = [
        w.boundary if w.is_settled else (w.text_probability or 0) >= analysis.threshold for w in words
    ]
    vowels: list[list[float | None]] | None = None
    if sound := analysis.sound:
        vowels = [[] for _ in words]
        for position, f0_hz in zip(sound.vowels["position"], sound.vowels["f0_hz"], strict=True):
            vowels[position].append(f0_hz)
    return Speech(transcript, ends_by_text, analysis.tags, vowels)


def _deciders(words: Sequence[Word]) -> str:
    sources = {word.boundary_source for word in words}
    deciders = {
        PERSON: PERSON in sources,
        MODEL: any(not word.is_settled for word in words),
        CORRECTION: not sources.isdisjoint({CORRECTION, ACCEPTED}),
    }
    return "+".join(name for name, decided in deciders.items() if decided)


def _status(transcript: Transcript, analysis: Analysis, roles: dict[str, str]) -> Cells:
    words, sound = transcript.words, analysis.sound
    timed = sum(word.start is not None for word in words)
    is_whole = timed == len(words) and not (sound and sound.untranscribed)
    counted = [word for word in words if roles[word.speaker] != OTHER]
    return {
        "status": TEXT_ONLY if not timed else OK if is_whole else PARTIAL,
        "language": transcript.language,
        "text": "recognised" if transcript.is_recognised else "typed",
        "recogniser": analysis.recogniser,
        "features": "audio" if sound else "times" if timed else "text",
        "boundaries": _deciders(counted or words),
        "aligner": sound.aligner if sound else "",
        "words": len(words),
        "timed_share": round(timed / len(words), 4) if timed else None,
        "alignment_fit": sound.fit if sound else None,
        "untranscribed_seconds": round(sum(end - start for start, end in sound.untranscribed), 2)
        if sound
        else None,
        "audio_seconds": round(sound.seconds, 2) if sound else None,
    }
