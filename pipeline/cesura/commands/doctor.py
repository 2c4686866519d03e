"""`cesura doctor`: what works, what is missing, and what is broken."""

import os
import platform
import shutil
import subprocess
import sys
import tempfile
from argparse import Namespace
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from importlib.util import find_spec

from cesura.languages import LANGUAGES

WORKS, MISSING, BROKEN = "works", "missing", "BROKEN"

_PATIENCE_SECONDS = 600
_FULL = "Use `./run cesura` in Cesura's folder, which creates the full environment."
_LIGHT, _AUDIO, _TRAIN = (
    f"Run `pip install {what}`." for what in ("cesura", "'cesura[audio]'", "'cesura[train]'")
)


@dataclass(frozen=True)
class Part:
    name: str
    trial: tuple[str, ...]
    """A function of trials.py, and its arguments."""
    needed_for: str
    advice: str
    is_installed: Callable[[], object]


def doctor(options: Namespace) -> int:
    print(f"Cesura {version('cesura')}, Python {platform.python_version()}, in {sys.prefix}\n")
    states: Counter[str] = Counter()
    for part in parts():
        state, lines = examine(part)
        states[state] += 1
        print(f"{state:8} {part.name:13}", f"\n{'':23}".join(lines), flush=True)
    print(f"\n{states[WORKS]} part(s) work, {states[MISSING]} missing, {states[BROKEN]} broken.")
    return 1 if states[BROKEN] else 0


def examine(part: Part) -> tuple[str, list[str]]:
    """Each trial has a process of its own, since a damaged library can crash one."""
    need = f"Needed for {part.needed_for}."
    if not part.is_installed():
        return MISSING, [need, part.advice]
    with tempfile.TemporaryDirectory(prefix="cesura-") as folder:
        command = [sys.executable, "-P", "-m", "cesura.commands.trials", folder, *part.trial]
        try:
            trial = subprocess.run(
                command,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                env=os.environ | {"PYTHONUTF8": "1"},
                timeout=_PATIENCE_SECONDS,
            )
        except subprocess.TimeoutExpired:
            return BROKEN, [f"It gave no answer in {_PATIENCE_SECONDS} s.", need]
    if not trial.returncode:
        return WORKS, [_last_line(trial.stdout)]
    cause = _last_line(trial.stderr) if trial.returncode > 0 else f"It crashed (signal {-trial.returncode})."
    return BROKEN, [cause, need, f"Remove it and install it again. {part.advice}"]


def parts() -> list[Part]:
    tagger_parts = [
        Part(
            f"tagger {code}",
            ("tagger", code),
            "the measures of parts of speech",
            f"Run `pip install spacy`, then `python -m spacy download {language.spacy_model}`.",
            _has_modules("spacy", language.spacy_model),
        )
        for code, language in LANGUAGES.items()
    ]
    aligner_parts = [
        Part(f"aligner {code}", ("aligner", code), "word times and pauses from audio", _AUDIO, _can_hear)
        for code in LANGUAGES
    ]
    return [
        Part("text model", ("text_model",), "sentences and word importance", _LIGHT, lambda: True),
        Part("Snakemake", ("snakemake",), "`cesura process`", _LIGHT, _has_modules("snakemake")),
        Part(
            "ffmpeg",
            ("ffmpeg",),
            "M4A, video and some MP3 files",
            "Install ffmpeg with your system's package manager.",
            lambda: shutil.which("ffmpeg"),
        ),
        Part("espeak-ng", ("espeak",), "the pronunciations that aligning needs", _AUDIO, _can_hear),
        *aligner_parts,
        Part("Praat", ("praat",), "F0 and intensity", _AUDIO, _can_hear),
        Part("Kaldi", ("kaldi",), "MFA's published aligners", _FULL, _has_modules("kalpy")),
        *tagger_parts,
        Part(
            "Whisper",
            ("whisper",),
            "audio without a transcript",
            "Run `cesura models download whisper`. It also needs what the aligners need.",
            _can_recognise,
        ),
        Part("training", ("training",), "`cesura train`", _TRAIN, _has_modules("tensorflow", "keras_hub")),
    ]


def _has_modules(*names: str) -> Callable[[], bool]:
    return lambda: all(map(find_spec, names))


def _can_hear() -> bool:
    from cesura.hearing import missing_for_audio

    return not missing_for_audio()


def _can_recognise() -> bool:
    from cesura.recognition import installed_models, missing_for_recognition

    return _can_hear() and any(not missing_for_recognition(model) for model in installed_models())


def _last_line(output: str) -> str:
    return output.strip().rpartition("\n")[2] or "It failed, and gave no cause."
