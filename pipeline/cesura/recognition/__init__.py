"""Speech recognition by Whisper, on this computer, in an optional environment of its own."""

from cesura.recognition.installation import (
    DEFAULT_MODEL,
    install_whisper,
    installed_models,
    missing_for_recognition,
    model_folder,
    remove_whisper,
)
from cesura.recognition.recognise import UNKNOWN_SPEAKER, recognise

__all__ = [
    "DEFAULT_MODEL",
    "UNKNOWN_SPEAKER",
    "install_whisper",
    "installed_models",
    "missing_for_recognition",
    "model_folder",
    "recognise",
    "remove_whisper",
]
