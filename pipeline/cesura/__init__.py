"""Sentences, prosody and important words in speech."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cesura.analysis import analyze
    from cesura.errors import CesuraError
    from cesura.reading import read
    from cesura.scoring.systems import score
    from cesura.streaming import Stream
    from cesura.study.run import process
    from cesura.transcript import Sentence, Transcript, Word

__all__ = ["CesuraError", "Sentence", "Stream", "Transcript", "Word", "analyze", "process", "read", "score"]

_MODULES = {
    "analyze": "analysis",
    "read": "reading",
    "process": "study.run",
    "score": "scoring.systems",
    "CesuraError": "errors",
    "Stream": "streaming",
}


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `cesura --help` and the workflow's steps do not wait for the model."""
    if name not in __all__:
        raise AttributeError(f"module 'cesura' has no attribute {name!r}")
    return getattr(import_module(f"cesura.{_MODULES.get(name, 'transcript')}"), name)
