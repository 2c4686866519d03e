"""How long the page takes to open and to save, in a study of 500 recordings of which one lasts an hour.

    ./run python benchmarks/report_speed.py [FOLDER]

The study is made of the sample, in FOLDER if you want to keep it. Chromium must be on the PATH.
"""

import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import soundfile
from playwright.sync_api import Browser, Page, sync_playwright

from cesura.audio import read_audio
from cesura.review.playback import keep_playback
from cesura.study.run import process

_SAMPLE = sorted((Path(__file__).parent.parent / "sample/en").glob("*.ogg"))
_RECORDINGS, _LONG_SECONDS, _RATE, _TRIALS = 500, 3600, 16000, 5
_QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]

# It runs before the page's own scripts. A wait ends at the first frame after its condition holds.
_UNTIL = """window.until = (isDone) => new Promise((resolve) => {
  const look = () => requestAnimationFrame(isDone() ? () => resolve(performance.now() / 1000) : look);
  look();
});
window.opened = until(() => %s);"""
_STUDY_IS_DRAWN = "document.querySelector('#plots svg')"
_RECORDING_CAN_PLAY = (
    "document.querySelector('#lanes svg') && document.querySelector('audio')?.readyState > 2"
)
_EDIT = """async () => {
  const text = (selector) => document.querySelector(selector).textContent;
  const [before, start] = [text('#own-measures table'), performance.now() / 1000];
  document.body.dispatchEvent(new KeyboardEvent('keydown', { key: 'b', bubbles: true }));
  const shown = await until(() => true);
  const saved = await until(() => text('#saved') === 'Saved');
  const followed = await until(() => text('#own-measures table') !== before);
  return [shown, saved, followed].map((moment) => moment - start);
}"""


def unpunctuated(audio: Path) -> str:
    return re.sub(r"[.,?!]", "", audio.with_suffix(".txt").read_text("utf-8"))


def lay_out(folder: Path) -> Path:
    folder.mkdir(parents=True)
    rows = ["transcript,audio,group", "long.txt,long.wav,A"]
    for number, audio in enumerate(islice(cycle(_SAMPLE), _RECORDINGS - 1)):
        shutil.copy(audio, folder / f"{number}.ogg")
        (folder / f"{number}.txt").write_text(unpunctuated(audio), "utf-8")
        rows.append(f"{number}.txt,{number}.ogg,{'ABC'[number % 3]}")
    parts = [read_audio(audio, rate=_RATE).samples for audio in _SAMPLE]
    repeats = int(np.ceil(_LONG_SECONDS * _RATE / sum(map(len, parts))))
    soundfile.write(folder / "long.wav", np.concatenate(parts * repeats), _RATE)
    (folder / "long.txt").write_text(" ".join([*map(unpunctuated, _SAMPLE)] * repeats), "utf-8")
    (folder / "sheet.csv").write_text("\n".join(rows))
    return folder / "sheet.csv"


def visit(browser: Browser, address: str, condition: str) -> Page:
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.add_init_script(_UNTIL % condition)
    page.goto(address)
    return page


def seconds_to_open(browser: Browser, address: str, condition: str) -> float:
    with visit(browser, address, condition) as page:
        return page.evaluate("opened")


def show(name: str, trial: Callable[[], float]) -> None:
    seconds = [trial() for _ in range(_TRIALS)]
    print(f"{name}: median {statistics.median(seconds):.2f} s, slowest {max(seconds):.2f} s", flush=True)


def time_opening(browser: Browser, source: str, address: str) -> None:
    show(f"The study, {source}", lambda: seconds_to_open(browser, address, _STUDY_IS_DRAWN))
    show(
        f"The hour, {source}",
        lambda: seconds_to_open(browser, f"{address}#recording=long", _RECORDING_CAN_PLAY),
    )


def time_edits(browser: Browser, address: str) -> None:
    with visit(browser, f"{address}#recording=long", _RECORDING_CAN_PLAY) as page:
        page.evaluate("opened")
        page.keyboard.press("Home")
        trials = [page.evaluate(_EDIT) for _ in range(_TRIALS)]
    for name, seconds in zip(["shown", "saved", "in the measures"], zip(*trials, strict=True), strict=True):
        show(f"An edit in the hour is {name}", iter(seconds).__next__)


def time_playback(audio: Path) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        start = time.process_time()
        keep_playback(audio, Path(scratch), Path(scratch))
        seconds, size = time.process_time() - start, sum(f.stat().st_size for f in Path(scratch).iterdir())
    print(f"The hour's copy, waveform and intensity: {seconds:.1f} CPU s, {size / 1e6:.0f} MB")


def main(folder: Path) -> None:
    out = folder / "out"
    if not out.exists():
        process(lay_out(folder / "in"), out)
    time_playback(folder / "in/long.wav")
    command = ["cesura", "review", str(out), "--no-browser"]
    with (
        sync_playwright() as playwright,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
    ):
        assert server.stdout
        try:
            address = server.stdout.readline().strip()
            browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=_QUIET)
            time_opening(browser, "from disk", (out / "report.html").absolute().as_uri())
            time_opening(browser, "served", address)
            time_edits(browser, address)
        finally:
            server.terminate()
    print(f"Load average {os.getloadavg()[0]:.1f} on {os.cpu_count()} cores")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(sys.argv[1] if sys.argv[1:] else temporary))
