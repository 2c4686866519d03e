"""The two passes over one recording, each kept in the cache."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from cesura.audio import Audio, read_audio
from cesura.cache import cached, fingerprint
from cesura.errors import CesuraError
from cesura.prosody.passes import survey_vowels, track_vowels
from cesura.prosody.praat import RATE_HZ, PitchRange
from cesura.prosody.vowels import read_vowels

# Aligners round the last frame up.
_OVERRUN_SECONDS = 0.05


@dataclass(frozen=True)
class Recording:
    audio: Path
    grid: Path
    words: pd.DataFrame
    """recording, position, word, speaker, start and end, and so no label."""
    cache: Path
    threads: int

    def survey(self) -> pd.DataFrame:
        """The vowels, with a rough F0 from which their speakers' ranges can be fitted."""

        def compute() -> pd.DataFrame:
            vowels = read_vowels(self.grid, self.words)
            return survey_vowels(self._read_audio(), vowels, threads=self.threads)

        return cached(self.cache, self._key("survey"), compute)

    def measure(self, ranges: Mapping[str, PitchRange]) -> pd.DataFrame:
        """The vowels, with F0 tracked in their speakers' ranges."""
        vowels = self.survey()
        own_ranges = {speaker: ranges[speaker] for speaker in vowels["speaker"].unique()}
        f0_hz = cached(
            self.cache,
            self._key(own_ranges),
            lambda: track_vowels(self._read_audio(), vowels, own_ranges, threads=self.threads),
        )
        return vowels.assign(f0_hz=f0_hz)

    def _read_audio(self) -> Audio:
        audio = read_audio(self.audio, rate=RATE_HZ)
        if (end := self.words["end"].max()) > audio.seconds + _OVERRUN_SECONDS:
            raise CesuraError(
                f"{self.audio} lasts {audio.seconds:.2f} s, but its words run to {end:.2f} s. "
                "Run the alignment again."
            )
        if not audio.samples.any():
            raise CesuraError(f"{self.audio} is silent.")
        return audio

    def _key(self, setting: object) -> str:
        # With the code in the key, a changed method never meets the numbers of the old one.
        folder = Path(__file__).parent
        code = [*sorted(folder.glob("*.py")), folder.parent / "audio.py"]
        return fingerprint(code, self.audio, self.grid, self.words.to_csv(index=False), setting)
