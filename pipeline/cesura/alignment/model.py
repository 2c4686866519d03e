"""An MFA acoustic model: its phones, and the features that it expects."""

import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from _kalpy.feat import DeltaFeaturesOptions, compute_deltas, splice_frames
from _kalpy.matrix import FloatMatrix
from _kalpy.transform import apply_transform
from kalpy.feat.mfcc import MfccComputer
from kalpy.gmm.utils import read_gmm_model
from kalpy.models import AcousticModel

from cesura.alignment import sound
from cesura.alignment.phone_mapping import Phones
from cesura.errors import CesuraError


@contextmanager
def unpacked(archive: Path) -> Iterator[Path]:
    """The folder inside a model archive, for as long as it is needed."""
    if not archive.is_file():
        raise CesuraError(f"The acoustic model {archive} does not exist.")
    with tempfile.TemporaryDirectory(prefix="cesura-") as folder:
        try:
            with zipfile.ZipFile(archive) as files:
                files.extractall(folder)
        except zipfile.BadZipFile as error:
            raise CesuraError(
                f"{archive} is not an MFA acoustic model: it is not a whole zip file."
            ) from error
        found = sorted(Path(folder).rglob("final.mdl"))
        if not found or not all(found[0].with_name(name).exists() for name in ("tree", "meta.json")):
            raise CesuraError(
                f"{archive} is not an acoustic model of MFA 2 or 3: it lacks final.mdl, tree or meta.json."
            )
        model = AcousticModel(found[0].parent)
        try:
            options = model.mfcc_options
            read_gmm_model(model.model_path)
        except (KeyError, RuntimeError, ValueError) as error:
            raise CesuraError(f"{archive} is damaged: Kaldi cannot read the model in it.") from error
        if (options["sample_frequency"], 1000 / options["frame_shift"]) != (
            sound.RATE,
            sound.FRAMES_A_SECOND,
        ):
            raise CesuraError(
                f"{archive} does not use MFA's usual 16 kHz and 10 ms frames, which Cesura needs."
            )
        yield found[0].parent


class Model:
    def __init__(self, folder: Path) -> None:
        self.files = AcousticModel(folder)
        self.symbols: dict[str, int] = {
            name: number for number, name in self.files.lexicon_compiler.phone_table
        }
        self.silence = self.symbols[self.files.meta["optional_silence_phone"]]
        self.phones: set[str] = self.files.meta["phones"]

    def numbers(self, phones: Phones) -> tuple[int, ...]:
        """Kaldi's numbers for one word's phones, which in some models depend on their place in it."""
        places = ["_S"] if len(phones) == 1 else ["_B", *["_I"] * (len(phones) - 2), "_E"]
        return tuple(
            self.symbols.get(phone + place) or self.symbols[phone]
            for phone, place in zip(phones, places, strict=True)
        )

    def features(self, waveform: np.ndarray, sounding: np.ndarray) -> np.ndarray:
        """One row a frame, before any adaptation to the speaker."""
        # Snipped edges would shift every frame; the features themselves are the same.
        settings = {"dither": 0, "snip_edges": False}
        computer = MfccComputer(**self.files.mfcc_options | settings)
        values = compute_mfccs(computer, waveform)[: len(sounding)]
        # Long silences would pull the mean away from what training saw.
        near_speech = sound.near_speech(sounding)
        values -= values[near_speech if near_speech.any() else slice(None)].mean(axis=0, dtype=np.float64)
        if self.files.pitch_computer is not None:
            pitch = self.files.pitch_computer.compute_pitch_for_wave(waveform.astype(np.float32))
            rows = np.minimum(np.arange(len(values)), pitch.NumRows() - 1)
            values = np.hstack([values, pitch.numpy()[rows]])
        if self.files.lda_mat is None:
            features = compute_deltas(DeltaFeaturesOptions(), to_kaldi(values))
        else:
            spliced = splice_frames(to_kaldi(values), *self.files.lda_options.values())
            features = apply_transform(spliced, self.files.lda_mat)
        return features.numpy().copy()


def compute_mfccs(computer: MfccComputer, waveform: np.ndarray) -> np.ndarray:
    # Not compute_mfccs, which guesses the scale of the samples from their peak.
    matrix = computer.mfcc_obj.compute(waveform.astype(np.float32))
    return matrix.numpy().copy()


def to_kaldi(values: np.ndarray) -> FloatMatrix:
    matrix = FloatMatrix()
    matrix.from_numpy(np.ascontiguousarray(values, np.float32))
    return matrix
