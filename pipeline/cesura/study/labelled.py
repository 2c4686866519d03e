"""The recordings of a processed study whose sentences people decided, to train on or to score against."""

from dataclasses import replace
from pathlib import Path

from cesura.errors import CesuraError
from cesura.study.corrections import Corrections
from cesura.study.layout import latest_stage, recording_folder
from cesura.study.records import FAILED, folder_state, read_receipts
from cesura.study.speakers import OTHER
from cesura.study.stages import Analysis
from cesura.study.tables import read_methods
from cesura.transcript import Transcript


def read_study(out: Path, language: str | None, *, with_corrected: bool) -> list[Transcript]:
    """Those that a person segmented, and perhaps those that one corrected. Examiners' words are not scored.

    A corrected recording still has the model's other decisions, which would flatter it in a test.
    """
    receipts, transcripts = read_receipts(out), []
    for receipt in (receipts[name] for name in read_methods(out).recordings if name in receipts):
        entry, folder = receipt.entry, recording_folder(out, receipt.entry.id)
        if receipt.status["status"] == FAILED or language not in (None, receipt.status["language"]):
            continue
        if receipt.files != folder_state(folder):
            raise CesuraError(f"{folder} has changed. Run `cesura process` again first, to take that in.")
        analysed = latest_stage(Analysis, folder, "analysis").transcript
        corrections = Corrections(folder, analysed.words)
        transcript = corrections.applied_to(analysed)
        scored = {row["speaker"] for row in receipt.measures if row["role"] != OTHER}
        is_segmented = all(word.is_settled for word in transcript.words if word.speaker in scored)
        is_corrected = any(decision is not None for decision in corrections.current.boundaries.values())
        if scored and (is_segmented or (with_corrected and is_corrected)):
            words = tuple(
                # The model's own commas are no labels.
                replace(w, document=entry.id * (w.speaker in scored), mark=w.mark if w.is_settled else "")
                for w in transcript.words
            )
            participant = entry.participant or entry.id
            transcripts.append(replace(transcript, words=words, participant=participant, group=entry.group))
    if not transcripts:
        raise CesuraError(
            f"No recording in {out} was segmented{' or corrected' * with_corrected} by a person."
        )
    if len(languages := sorted({transcript.language for transcript in transcripts})) > 1:
        raise CesuraError(f"{out} has several languages. Choose with --lang: {' or '.join(languages)}.")
    return transcripts
