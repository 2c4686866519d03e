"""The time and memory of `cesura score` with two systems, in one file and in many.

    ./run python benchmarks/score_speed.py [HOURSxFILES ...]

The reference is the text of Earnings-22, at 10,000 words an hour, from CESURA_DATA or downloaded. The systems
are simulated: plain text with 10% of the words wrong, and SRT with 25%.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from score_ratings import data_files

from cesura.corpora.punctuated import read_earnings

_WORDS_AN_HOUR, _WORDS_A_CUE = 10_000, 8
_LAYOUTS = ["2.5x1", "10x1", "10x100"]


def misheard(words: Sequence[str], rate: float, chance: random.Random) -> Iterator[str]:
    for word in words:
        if chance.random() >= rate:
            yield word
        else:
            other, misspelt = chance.choice(words), word[:1] + chance.choice("aeiou") + word[1:]
            yield from chance.choice([[], [other], [misspelt], [word, other]])


def as_srt(words: Sequence[str]) -> str:
    def clock(cue: int) -> str:
        return time.strftime("%H:%M:%S,000", time.gmtime(3 * cue))

    return "\n".join(
        f"{cue + 1}\n{clock(cue)} --> {clock(cue + 1)}\n{' '.join(words[first : first + _WORDS_A_CUE])}\n"
        for cue, first in enumerate(range(0, len(words), _WORDS_A_CUE))
    )


def lay_out(words: Sequence[str], files: int, folder: Path) -> None:
    chance = random.Random(1)
    for number in range(files):
        part = words[len(words) * number // files : len(words) * (number + 1) // files]
        for path, text in {
            f"reference/{number}.txt": " ".join(part),
            f"good/{number}.txt": " ".join(misheard(part, 0.1, chance)),
            f"poor/{number}.srt": as_srt(list(misheard(part, 0.25, chance))),
        }.items():
            (folder / path).parent.mkdir(exist_ok=True)
            (folder / path).write_text(text, "utf-8")


def measure(folder: Path) -> str:
    start = time.perf_counter()
    process = subprocess.Popen(
        ["cesura", "score", "reference", "good", "poor"], cwd=folder, stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("cesura score failed.")
    seconds, cpu = time.perf_counter() - start, usage.ru_utime + usage.ru_stime
    return f"{seconds:.1f} s, {cpu:.1f} CPU s, peak {usage.ru_maxrss / 1e6:.2f} GB"


def read_words() -> list[str]:
    calls = read_earnings(data_files("earnings22"), timed=False)
    return [word.text + word.mark for call in calls for word in call.words]


def main(layouts: Sequence[str]) -> None:
    words = read_words()
    for layout in layouts:
        hours, files = layout.split("x")
        with tempfile.TemporaryDirectory() as scratch:
            lay_out(words[: int(float(hours) * _WORDS_AN_HOUR)], int(files), Path(scratch))
            print(f"{hours} h in {files} file(s): {measure(Path(scratch))}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:] or _LAYOUTS)
