"""What a bounded look-ahead costs: `cesura.Stream` beside `cesura.analyze`, on the same words.

    CESURA_DATA=FOLDER ./run python benchmarks/streaming.py [--model FOLDER] [--look-ahead N] [--all]

It reads a fixed part of each set, in about 2 CPU minutes, or with --all the whole of each.
"""

import argparse
import os
import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from cesura import Stream, Transcript, Word, analyze
from cesura.boundaries.metrics import f1, outcomes
from cesura.corpora.prepare import RECIPES
from cesura.corpora.sources import fetch_files
from cesura.evaluation.boundary_scores import gain_inside_turns
from cesura.reading import turn_ends

_IWSLT_WORDS, _EVERY_NTH_NARRATIVE, _TIMED_WORDS = 3500, 6, 800


def read_corpus(name: str, data: Path) -> list[Transcript]:
    recipe = RECIPES[name]
    return recipe.read(*(fetch_files(source, data, downloads=data, mirror="") for source in recipe.sources))


def opening(transcript: Transcript, count: int) -> Transcript:
    """Up to the end of the sentence that holds that word."""
    last = next(place for place, word in enumerate(transcript.words) if place >= count and word.boundary)
    return replace(transcript, words=transcript.words[: last + 1])


def unseen_sets(data: Path, is_whole: bool) -> Iterator[tuple[str, list[Transcript]]]:
    talks = next(each for each in read_corpus("iwslt", data) if each.id == "test2011")
    yield "IWSLT test2011", [talks if is_whole else opening(talks, _IWSLT_WORDS)]
    yield "Dog Story", read_corpus("dog", data)[:: 1 if is_whole else _EVERY_NTH_NARRATIVE]
    call = read_corpus("earnings22", data)[0]
    yield "Earnings-22, with times", [call if is_whole else opening(call, _TIMED_WORDS)]


def compare(transcript: Transcript, look_ahead: int, model: Path | None) -> pd.DataFrame:
    """A row for each word. Neither side is shown a label."""
    bare = tuple(Word(word.text, word.speaker, start=word.start, end=word.end) for word in transcript.words)
    offline = analyze(replace(transcript, words=bare), model=model).words
    stream, live, seconds = Stream(transcript.language, look_ahead, model=model), [], []
    for word in bare:
        start = time.process_time()
        live += stream.add(word.text, word.speaker, word.start, word.end)
        seconds.append(time.process_time() - start)
    live += stream.end_turn()
    return pd.DataFrame(
        {
            "document": transcript.id,
            "last": turn_ends(bare),
            "boundary": [word.boundary for word in transcript.words],
            "seconds": seconds,
            **columns("offline", offline),
            **columns("live", live),
        }
    )


def columns(name: str, words: Sequence[Word]) -> dict[str, np.ndarray]:
    return {
        name: np.array([word.boundary for word in words], float),
        f"{name}_importance": np.array([word.importance for word in words], float),
    }


def report(name: str, words: pd.DataFrame) -> str:
    """The ends of turns are given to both, and so are not scored."""
    inside = words[~words["last"]]
    offline, live = (
        f1(outcomes(inside.assign(predicted=inside[c])).sum(axis=0)) for c in ("offline", "live")
    )
    change = gain_inside_turns(words, "live", "offline", threshold=0.5, seed=0)
    moved = (words["live_importance"] - words["offline_importance"]).abs()
    milliseconds = 1000 * words["seconds"]
    cells = [
        name,
        f"{len(words):,}",
        f"{offline:.3f}",
        f"{live:.3f}",
        f"{change['gain']:+.3f} ({change['gain_low']:+.3f} to {change['gain_high']:+.3f})",
        f"{moved.mean():.3f}, {moved.quantile(0.95):.2f}",
        f"{milliseconds.mean():.0f}, {milliseconds.quantile(0.99):.0f}",
    ]
    return f"| {' | '.join(cells)} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--look-ahead", type=int, default=4)
    parser.add_argument("--all", action="store_true")
    options = parser.parse_args()
    if not os.environ.get("CESURA_DATA"):
        parser.error("set CESURA_DATA to the folder of the corpora")
    print("| Set | Words | Offline F1 | Live F1 | Difference (95% interval) ", end="")
    print("| Importance moves: mean, 95th percentile | CPU ms a word: mean, 99th percentile |")
    print("|---" * 7 + "|")
    for name, transcripts in unseen_sets(Path(os.environ["CESURA_DATA"]), options.all):
        tables = [compare(transcript, options.look_ahead, options.model) for transcript in transcripts]
        print(report(name, pd.concat(tables, ignore_index=True)), flush=True)


if __name__ == "__main__":
    main()
