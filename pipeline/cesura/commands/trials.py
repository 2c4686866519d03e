"""A small real job for each part of the installation: trials.py SCRATCH_FOLDER FUNCTION [ARGUMENT]

Each says what it did, or raises. It imports its own part only, and uses no network.
"""

import os
import subprocess
import sys
from dataclasses import replace
from importlib import import_module
from importlib.metadata import requires, version
from pathlib import Path

import numpy as np

from cesura.errors import CesuraError
from cesura.languages import LANGUAGES
from cesura.reading import from_text

_SPEECH = {
    "pt": "a menina foi para a praça com o avô e depois ela comeu um pão quente",
    "en": "the woman left the gate open and then a goat came in and took a red shirt",
}
_RATE, _TONE_HZ = 16000, 200
_MOST_TIME_ERROR_SECONDS = 0.1


def text_model() -> str:
    from cesura.analysis import analyze

    for language, text in _SPEECH.items():
        scores = {word.boundary_probability for word in analyze(text, lang=language).words}
        _require(len(scores) > 2 and None not in scores, f"The model gives no scores in {language}.")
    return f"Segmented {' and '.join(_SPEECH)} text, with ONNX Runtime {version('onnxruntime')}."


def snakemake() -> str:
    Path("Snakefile").write_text('rule try_out:\n    output: "done"\n    shell: "echo yes > {output}"\n')
    _run(sys.executable, "-m", "snakemake", "--cores", "1", "--profile", "none", "--scheduler", "greedy")
    _require(Path("done").is_file(), "The rule wrote nothing.")
    return f"Version {version('snakemake')} ran a rule."


def ffmpeg() -> str:
    _run("ffmpeg", "-f", "lavfi", "-i", "sine=duration=1", "tone.m4a")
    samples = _run("ffmpeg", "-i", "tone.m4a", "-ar", str(_RATE), "-f", "f32le", "-")
    _require(abs(len(samples) / 4 / _RATE - 1) < 0.1, "A second of M4A was not decoded.")
    return "Decoded an M4A file."


def espeak() -> str:
    from cesura.espeak import phonemize

    for code, language in LANGUAGES.items():
        phonemes = phonemize(_SPEECH[code].split(), voice=language.espeak_voice)
        _require(all(phonemes), f"Some words in {code} got no pronunciation.")
    return f"Pronounced {' and '.join(LANGUAGES)} words."


def aligner(language: str) -> str:
    from cesura.hearing import default_aligner, describe_aligner, hear

    true_starts, folder = _speak(language), default_aligner(language)
    transcript = replace(from_text(_SPEECH[language], language, "trial"), audio=Path("speech.wav"))
    starts = np.array([word.start for word in hear(transcript, folder).transcript.words], float)
    # A word with no time is NaN, which is never near.
    near = (abs(starts - true_starts) <= _MOST_TIME_ERROR_SECONDS).sum()
    _require(2 * near > len(starts), f"{folder} placed only {near} of {len(starts)} words.")
    return f"Placed {near} of {len(starts)} synthetic words within 100 ms: {describe_aligner(folder)}."


def praat() -> str:
    import parselmouth

    f0 = np.median(parselmouth.Sound(_tone(), _RATE).to_pitch().selected_array["frequency"])
    _require(abs(f0 - _TONE_HZ) < 1, f"A tone of {_TONE_HZ} Hz was measured as {f0:.0f} Hz.")
    return f"Version {parselmouth.PRAAT_VERSION} measured the F0 of a tone."


def kaldi() -> str:
    import_module("cesura.alignment.mfa_acoustics")
    from kalpy.feat.mfcc import MfccComputer

    features = MfccComputer().compute_mfccs(_tone() * 2**15)
    _require(len(features) > 0 and np.isfinite(features).all(), "A tone got no MFCCs.")
    return "Loaded its decoder, and computed MFCCs."


def tagger(language: str) -> str:
    from cesura.features.tags import tag_turns

    tags = tag_turns(from_text(_SPEECH[language], language, "trial"))
    _require({"NOUN", "VERB"} <= set(tags), "A sentence got no noun or no verb.")
    return f"{LANGUAGES[language].spacy_model} tagged a sentence."


def whisper() -> str:
    from cesura.recognition import DEFAULT_MODEL, installed_models, recognise

    _speak("en")
    model = DEFAULT_MODEL if DEFAULT_MODEL in installed_models() else installed_models()[0]
    heard = recognise(Path("speech.wav"), language="en", channels={}, model=model, scratch=Path())
    said = set(_SPEECH["en"].split())
    _require(2 * len(said & {word.form for word in heard.words}) > len(said), f"{model} misheard a sentence.")
    choice = "" if model == DEFAULT_MODEL else f" It is not the default, so give --whisper {model}"
    return f"{model} recognised a sentence.{choice}"


def training() -> str:
    """TensorFlow takes too long to import."""
    from packaging.requirements import Requirement

    for needed in map(Requirement, requires("cesura") or []):
        if needed.marker and needed.marker.evaluate({"extra": "train"}):
            found = version(needed.name)
            _require(found in needed.specifier, f"{needed.name} is {found}, not {needed.specifier}.")
    for module in ("onnx", "safetensors", "sklearn"):
        import_module(module)
    return f"TensorFlow {version('tensorflow')} and Keras {version('keras')} fit, but were not started."


def _speak(language: str) -> np.ndarray:
    """Writes speech.wav, and gives the start of each word."""
    import soundfile

    from cesura.espeak import synthesize

    speech = synthesize(_SPEECH[language], voice=LANGUAGES[language].espeak_voice, rate=150)
    soundfile.write("speech.wav", speech.audio.samples, speech.audio.rate)
    return np.array(speech.word_times)[:, 0]


def _tone() -> np.ndarray:
    return np.sin(2 * np.pi * _TONE_HZ * np.arange(_RATE) / _RATE) / 2


def _run(*command: str) -> bytes:
    result = subprocess.run(command, capture_output=True)
    cause = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
    _require(not result.returncode, cause or f"It ended with status {result.returncode}.")
    return result.stdout


def _require(holds: bool | np.bool_, otherwise: str) -> None:
    if not holds:
        raise CesuraError(otherwise)


if __name__ == "__main__":
    scratch, name, *arguments = sys.argv[1:]
    if models := os.environ.get("CESURA_MODELS"):
        os.environ["CESURA_MODELS"] = str(Path(models).expanduser().resolve())
    os.chdir(scratch)
    try:
        print(globals()[name](*arguments))
    except CesuraError as error:
        sys.exit(" ".join(str(error).split()))
