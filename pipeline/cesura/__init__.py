"""Sentences, prosody and important words in speech."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from cesura.analysis import analyze
    from cesura.errors import CesuraError
    from cesura.reading import read
    from cesura.transcript import Sentence, Transcript, Word

__all__ = ["CesuraError", "Sentence", "Transcript", "Word", "analyze", "read"]

_MODULES = {"analyze": "analysis", "read": "reading", "CesuraError": "errors"}


def __getattr__(name: str) -> Any:
    """Imported on first use, so that `cesura --help` and the workflow's steps do not wait for the model."""
    if name not in __all__:
        raise AttributeError(f"module 'cesura' has no attribute {name!r}")
    return getattr(import_module(f"cesura.{_MODULES.get(name, 'transcript')}"), name)
