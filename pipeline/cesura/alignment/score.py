"""How much of a corpus is aligned, and how far the times are from those that people marked."""

from pathlib import Path

import numpy as np
import pandas as pd

from cesura.corpus import WORD_KEY, read_corpus
from cesura.evaluation.bootstrap import interval
from cesura.files import read_table, write_table

_RESAMPLES = 2000


def score_alignment(*, corpus: Path, alignment: Path, scores: Path) -> None:
    """Writes one row. The start and the end of each aligned word count as one boundary each."""
    spoken = [transcript for transcript in read_corpus(corpus) if transcript.audio]
    rows = [(t.id, position, word.start, word.end) for t in spoken for position, word in enumerate(t.words)]
    marked = pd.DataFrame(rows, columns=[*WORD_KEY, "start", "end"]).set_index(WORD_KEY).astype(float)
    found = read_table(alignment / "words.csv", text=["recording"]).set_index(WORD_KEY).reindex(marked.index)
    errors = ((found.astype(float) - marked).abs() * 1000).stack().dropna()
    by_recording = [group.to_numpy() for _, group in errors.groupby(level="recording")]

    row: dict[str, float] = {
        "recordings": len(spoken),
        "words": len(marked),
        "aligned_words": found["start"].count(),
        "share_aligned": found["start"].notna().mean(),
        "boundaries": len(errors),
    }
    random = np.random.default_rng(0)
    count = len(by_recording)
    draws = [random.integers(count, size=count) for _ in range(_RESAMPLES if count > 1 else 0)]
    for name in ("mean", "median"):
        statistic = getattr(np, name)
        resampled = np.array([statistic(np.concatenate([by_recording[i] for i in draw])) for draw in draws])
        row[f"{name}_error_ms"] = errors.agg(name)
        row |= interval(f"{name}_error_ms", resampled)
    write_table(pd.DataFrame([row]), scores)
