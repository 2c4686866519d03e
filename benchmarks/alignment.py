"""Times Cesura's alignment beside stock `mfa align`, with the same model, dictionary, files and cores.

./run python benchmarks/alignment.py CORPUS DICTIONARY MODEL --cores 2
"""

import argparse
import os
import pickle
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from cesura.alignment.mfa import run_mfa
from cesura.corpus import read_corpus
from cesura.files import read_table

_ALIGN = """
import pickle, sys
from cesura.alignment.align import align_corpus
align_corpus(**pickle.load(sys.stdin.buffer))
"""


def lay_out_for_mfa(corpus: Path, folder: Path) -> int:
    """Links each recording into its participant's folder, beside its words. Returns how many there are."""
    spoken = [(transcript, transcript.audio) for transcript in read_corpus(corpus) if transcript.audio]
    for number, (transcript, audio) in enumerate(spoken):
        link = folder / transcript.participant.replace("/", "_") / f"{number}{audio.suffix}"
        link.parent.mkdir(parents=True, exist_ok=True)
        link.symlink_to(audio.absolute())
        link.with_suffix(".lab").write_text(" ".join(word.form for word in transcript.words), "utf-8")
    return len(spoken)


def run_cesura(corpus: Path, dictionary: Path, model: Path, cores: int, folder: Path) -> int:
    """Returns how many recordings got times."""
    # A new process, so that both pay for starting Python and for their imports.
    paths = {"corpus": corpus, "dictionary": dictionary, "model": model}
    paths |= {"alignment": folder / "cesura", "cache": folder / "cache"}
    subprocess.run(
        [sys.executable, "-c", _ALIGN], input=pickle.dumps({**paths, "threads": cores}), check=True
    )
    return int((read_table(folder / "cesura" / "recordings.csv")["aligned_words"] > 0).sum())


def run_stock(corpus: Path, dictionary: Path, model: Path, cores: int, folder: Path) -> int:
    """Returns how many recordings got times."""
    run_mfa(
        ["mfa", "align", corpus, dictionary, model, folder / "stock", "--num_jobs", str(cores)], folder=folder
    )
    return len(list((folder / "stock").rglob("*.TextGrid")))


def time_run(name: str, run: Callable[[], int], recordings: int) -> float:
    before, cpu_before = time.perf_counter(), sum(os.times()[:4])
    aligned = run()
    seconds, cpu_seconds = time.perf_counter() - before, sum(os.times()[:4]) - cpu_before
    print(f"{name}: {seconds:.1f} s ({cpu_seconds:.1f} CPU s), {aligned} of {recordings} recordings aligned")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("corpus", "dictionary", "model"):
        parser.add_argument(name, type=lambda text: Path(text).absolute())
    parser.add_argument("--cores", type=int, default=1)
    given = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[-given.cores :])

    with tempfile.TemporaryDirectory(prefix="cesura-") as name:
        folder = Path(name)
        recordings = lay_out_for_mfa(given.corpus, folder / "corpus")
        shared = given.dictionary, given.model, given.cores, folder
        ours = time_run("Cesura", lambda: run_cesura(given.corpus, *shared), recordings)
        stock = time_run("mfa align", lambda: run_stock(folder / "corpus", *shared), recordings)
    print(f"Cesura is {stock / ours:.1f} times as fast.")


if __name__ == "__main__":
    main()
