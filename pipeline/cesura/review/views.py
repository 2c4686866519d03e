"""What the page is told of a study, and of one recording."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from cesura.review.doubts import count_doubtful, rank_doubts
from cesura.study import measures
from cesura.study.records import Receipt
from cesura.study.stages import Analysis
from cesura.transcript import CORRECTION, Transcript

View = dict[str, Any]

MEASURES = [name for name in measures.COLUMNS if name != "notes"]
_WIDEST_REVIEW_SHARE = 0.2


def study_view(receipts: Sequence[Receipt]) -> View:
    return {"measures": MEASURES, "recordings": list(map(summary_view, receipts))}


def summary_view(receipt: Receipt) -> View:
    speakers = [
        {"label": row["speaker"], "role": row["role"], "values": [row.get(name) for name in MEASURES]}
        for row in receipt.measures
    ]
    return {"id": receipt.entry.id, "group": receipt.entry.group, **receipt.status, "speakers": speakers}


def words_view(transcript: Transcript, analysis: Analysis) -> View:
    """`transcript` is that of the analysis, with the corrections applied."""
    words, sound = transcript.words, analysis.sound
    probabilities = _open_probabilities(analysis.transcript)
    ranking = rank_doubts(probabilities, analysis.threshold)
    doubtful = count_doubtful(probabilities, analysis.threshold)
    vowels = zip(*(sound.vowels[name] for name in ("start", "end", "f0_hz")), strict=True) if sound else ()
    return {
        "language": transcript.language,
        "shown": [word.text if transcript.chat_source else word.typed or word.text for word in words],
        "speakers": [word.speaker for word in words],
        "starts": [word.start for word in words],
        "ends": [word.end for word in words],
        "pauses": [word.pause_after for word in words],
        "boundaries": [int(word.boundary) for word in words],
        "decided": {p: word.boundary for p, word in enumerate(words) if word.boundary_source == CORRECTION},
        "probabilities": [word.boundary_probability for word in words],
        "ranking": ranking[: max(doubtful, math.ceil(_WIDEST_REVIEW_SHARE * len(ranking)))].tolist(),
        "open_gaps": len(ranking),
        "doubtful": doubtful,
        "importance": [word.importance for word in words],
        "importance_validated": transcript.importance_validated,
        "untranscribed": sound.untranscribed if sound else [],
        "vowels": [(round(start, 3), round(end, 3), round(f0, 1)) for start, end, f0 in vowels if f0],
    }


def count_doubts_left(transcript: Transcript, threshold: float) -> int:
    return count_doubtful(_open_probabilities(transcript), threshold)


def _open_probabilities(transcript: Transcript) -> np.ndarray:
    return np.array([None if w.is_settled else w.boundary_probability for w in transcript.words], float)
