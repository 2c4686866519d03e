"""A study that a person is correcting, while an editor or `cesura process` may be writing to it too."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from cesura.cache import fingerprint
from cesura.errors import CesuraError
from cesura.review.follower import Follower
from cesura.review.scripts import AUDIO_COPY, SOUND_SCRIPT, read_script
from cesura.review.views import View, study_view, summary_view, words_view
from cesura.study.corrections import Corrections
from cesura.study.edits import editable_files
from cesura.study.layout import (
    CORRECTIONS,
    METHODS,
    RECEIPT,
    WORK,
    latest_stage,
    read_record,
    recording_folder,
)
from cesura.study.recording import deciding, holding, publish
from cesura.study.records import FAILED, Receipt, folder_state, read_receipts
from cesura.study.shelf import Shelf
from cesura.study.stages import Analysis
from cesura.study.tables import read_methods, read_study, rewrite_tables
from cesura.transcript import Word


class OpenStudy:
    def __init__(self, out: Path) -> None:
        self.out = out.resolve()
        self._require_inside(self.out / METHODS)
        # A review that was killed may have left corrections whose files are still to follow.
        corrected = [r.entry.id for r in read_study(out) if self._is_corrected(r)]
        self._follower = Follower(self._follow)
        for recording in corrected:
            self._follower.add(recording)

    def close(self) -> Mapping[str, str]:
        """Returns, by recording, why its files could not follow the edits."""
        self._follower.close()
        return self._follower.faults

    def overview(self) -> View:
        is_following, found = self._follower.is_busy, read_receipts(self.out)
        names = [name for name in read_methods(self.out).recordings if name in found]
        receipts = [found[name] for name in names if self._is_inside(self._path(name) / RECEIPT)]
        return study_view(receipts) | {"is_following": is_following}

    def words(self, recording: str, rater: str) -> View:
        """A rater gets their own importance scores alone, so that no others can sway them."""
        folder = self._folder(recording)
        with deciding(folder):
            revision, analysis = _revision(folder), _analysis(folder)
            corrections = Corrections(folder, analysis.transcript.words)
        transcript, decisions = corrections.applied_to(analysis.transcript), corrections.current
        corrections.current = replace(decisions, boundaries={}, importance={})
        undecided = corrections.applied_to(analysis.transcript)
        view = words_view(transcript, analysis)
        return view | {
            "revision": revision,
            "texts": [word.text for word in transcript.words],
            "boundaries": [int(word.boundary) for word in undecided.words],
            "importance": [None] * len(transcript.words) if rater else view["importance"],
            "scores": decisions.importance.get(rater, {}),
        }

    def sound(self, recording: str) -> View | None:
        file = self._folder(recording) / SOUND_SCRIPT
        return read_script(file) if file.is_file() else None

    def audio(self, recording: str) -> Path:
        return self._folder(recording) / AUDIO_COPY

    def state(self, recording: str) -> View:
        """Also starts taking in what was edited elsewhere."""
        folder = self._folder(recording)
        is_due = self._follower.is_due(recording)
        with deciding(folder):
            receipt, revision = read_record(Receipt, folder / RECEIPT), _revision(folder)
            is_stale = _is_stale(receipt, folder)
        fault = self._follower.faults.get(recording, "")
        if (is_stale or fault) and not is_due:
            self._follower.add(recording)
        return {
            "summary": summary_view(receipt),
            "revision": revision,
            "is_following": is_due or is_stale,
            "fault": fault,
        }

    def save(
        self,
        recording: str,
        texts: Sequence[str],
        boundaries: Mapping[int, bool | None],
        scores: Mapping[str, Mapping[int, float | None]],
    ) -> tuple[str, str]:
        """Returns the revisions before and after.

        The places are among `texts`, the words that the person saw. Should the transcript have changed since,
        the decisions are carried over like any others.
        """
        folder = self._folder(recording)
        with deciding(folder):
            has_edited_file = boundaries and any(map(Shelf(folder).is_edited, editable_files(recording)))
        if has_edited_file:
            self._publish(recording)  # The file's changes came first, so they must not overrule this one.
        words = list(map(Word, texts))
        with deciding(folder):
            before, corrections = _revision(folder), Corrections(folder, words)
            corrections.current.boundaries |= boundaries
            for name, rated in scores.items():
                corrections.current.importance.setdefault(name, {}).update(rated)
            corrections.save()
            with (folder / CORRECTIONS).open("rb+") as saved:
                os.fsync(saved.fileno())
            after = _revision(folder)
        self._follower.add(recording)
        return before, after

    def _follow(self, recording: str) -> None:
        self._publish(recording)
        rewrite_tables(self.out)

    def _publish(self, recording: str) -> None:
        folder = self._folder(recording)
        with holding(folder):
            receipt = read_record(Receipt, folder / RECEIPT)
            if _is_stale(receipt, folder):
                # A run with other settings may have been here, and not have reached methods.json yet.
                settings = replace(
                    read_methods(self.out).settings,
                    pause_seconds=float(receipt.status["pause_seconds"] or 0),
                    mattr_words=int(receipt.status["mattr_words"] or 0),
                )
                publish(replace(receipt.entry, id=recording), receipt.key, _analysis(folder), settings)

    def _is_corrected(self, receipt: Receipt) -> bool:
        folder = self._path(receipt.entry.id)
        return (folder / CORRECTIONS).is_file() and _is_stale(receipt, folder)

    def _path(self, recording: str) -> Path:
        return recording_folder(self.out, recording)

    def _folder(self, recording: str) -> Path:
        """The folder of one of the study's recordings, in which nothing leads out of the study."""
        folder = self._path(recording)
        if folder.name != recording or recording not in read_methods(self.out).recordings:
            raise CesuraError("The study has no such recording.")
        self._require_inside(folder)
        for path in [*folder.iterdir(), *(folder / WORK).iterdir()]:
            if path.is_symlink():
                self._require_inside(path)
        return folder

    def _is_inside(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self.out)

    def _require_inside(self, path: Path) -> None:
        if not self._is_inside(path):
            raise CesuraError(f"{path} is a link that leads out of {self.out}. Put a copy in its place.")


def _is_stale(receipt: Receipt, folder: Path) -> bool:
    return receipt.status["status"] != FAILED and receipt.files != folder_state(folder)


def _revision(folder: Path) -> str:
    """Changes with the words, the model's decisions or people's."""
    corrections = folder / CORRECTIONS
    return fingerprint(_analysis_name(folder), corrections.is_file() and corrections)


def _analysis_name(folder: Path) -> str:
    return "".join(file.name for file in (folder / WORK).glob("analysis-*.json"))


def _analysis(folder: Path) -> Analysis:
    return _read_analysis(folder, _analysis_name(folder))


@lru_cache(maxsize=4)
def _read_analysis(folder: Path, name: str) -> Analysis:
    """The name changes with the content, so it keeps the cache from going stale."""
    return latest_stage(Analysis, folder, "analysis")
