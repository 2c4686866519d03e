"""A network's graph in ONNX Runtime."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np

# Without this, ONNX Runtime makes a device id and reports to its makers as soon as it is loaded.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime

GRAPH, VOCABULARY = "network.onnx", "vocabulary.model"
"""A network is a folder with these files."""

_WINDOWS_IN_FLIGHT = 256

# Windows does not read that variable.
onnxruntime.disable_telemetry_events()


class Session:
    """Each window runs alone on one thread, so no result depends on other windows or on the cores."""

    def __init__(self, graph: Path, threads: int | None = None) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(str(graph), options, ["CPUExecutionProvider"])
        self._threads = threads or _usable_cores()

    def __call__(self, windows: Sequence[np.ndarray]) -> Iterator[np.ndarray]:
        with ThreadPoolExecutor(self._threads) as pool:
            for first in range(0, len(windows), _WINDOWS_IN_FLIGHT):
                yield from pool.map(self._read, windows[first : first + _WINDOWS_IN_FLIGHT])

    def _read(self, window: np.ndarray) -> np.ndarray:
        return self._session.run(None, {"pieces": window[None].astype(np.int32)})[0][0]


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
