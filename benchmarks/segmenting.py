"""The bundled model's speed beside XLM-R base at full precision, and the time of each way to call it.

    ./run python benchmarks/segmenting.py FOLDER

FOLDER holds .txt transcripts in one language. Both models read the same windows in ONNX Runtime, with the
same fused operators and all cores. The first run downloads XLM-R base.
"""

import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cesura
from cesura.encoder.pretrained import cut_encoder
from cesura.model.description import DESCRIPTION
from cesura.model.trained import BUNDLED_MODEL

_PEER = "FacebookAI/xlm-roberta-base"
_COMPARED_WORDS, _NARRATIVE_WORDS, _ROUNDS = 3000, 400, 5


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def compare(forms: list[str], peer: Path) -> None:
    cut_encoder(_PEER, forms, 0, peer)
    shutil.copyfile(BUNDLED_MODEL / DESCRIPTION, peer / DESCRIPTION)
    calls = [partial(cesura.analyze, " ".join(forms), model=model) for model in (None, peer)]
    # They take turns, so that a busy spell slows both. The first round loads them.
    rounds = [[len(forms) / seconds(call) for call in calls] for _ in range(_ROUNDS + 1)][1:]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    print(
        f"{len(forms)} words: bundled {ours:.0f} words/s, XLM-R base {theirs:.0f}, {ours / theirs:.1f} times"
    )


def time_interfaces(forms: list[str], file: Path, rounds: int) -> None:
    file.write_text(" ".join(forms), encoding="utf-8")
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL)
    calls: dict[str, Callable[[], object]] = {
        "cesura.analyze": partial(cesura.analyze, file),
        **{f"cesura {name}": partial(run, ["cesura", name, str(file)]) for name in ("segment", "importance")},
    }
    for name, call in calls.items():
        print(f"{len(forms)} words: {name} {statistics.median(seconds(call) for _ in range(rounds)):.2f} s")


def main(folder: Path) -> None:
    forms = [word.form for file in sorted(folder.rglob("*.txt")) for word in cesura.read(file).words]
    with tempfile.TemporaryDirectory() as scratch:
        time_interfaces(forms[:_NARRATIVE_WORDS], Path(scratch, "text.txt"), _ROUNDS)
        time_interfaces(forms, Path(scratch, "text.txt"), 1)
        compare(forms[:_COMPARED_WORDS], Path(scratch, "peer"))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
