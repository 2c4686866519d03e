"""Makes the sample's speech from its texts: ./run python sample/synthesize.py"""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import soundfile
import soxr

from cesura.espeak import synthesize
from cesura.languages import LANGUAGES

RATE_HZ = 16000
VARIANTS = ("m1", "f1", "m2", "f2", "m3", "f3", "m4", "f4", "m6", "f5")
HESITATIONS_PER_WORD = 0.04

# The chance of a pause, and its median length in seconds. They overlap, so that no threshold is perfect.
SENTENCE_PAUSE = (0.85, 0.55)
PHRASE_PAUSE = (0.75, 0.25)


def split_phrases(text: str, random: np.random.Generator) -> Iterator[str]:
    """Stretches said in one go, which end at punctuation or at a hesitation."""
    words = [
        f"{word}," if word[-1].isalnum() and random.random() < HESITATIONS_PER_WORD else word
        for word in text.split()
    ]
    yield from re.split(r"(?<=[,.?!]) ", " ".join(words))


def draw_pause_seconds(phrase: str, random: np.random.Generator) -> float:
    chance, median = PHRASE_PAUSE if phrase.endswith(",") else SENTENCE_PAUSE
    return median * random.lognormal(sigma=0.45) if random.random() < chance else 0.0


def speak(text: str, voice: str, random: np.random.Generator) -> np.ndarray:
    words_per_minute, pitch = int(random.integers(160, 190)), int(random.integers(40, 61))
    pieces = [np.zeros(RATE_HZ // 3)]
    for phrase in split_phrases(text, random):
        speech = synthesize(phrase, voice=voice, rate=words_per_minute, pitch=pitch)
        samples = soxr.resample(speech.audio.samples, speech.audio.rate, RATE_HZ)
        # espeak's own closing pause is the same for every sentence, so it is replaced.
        pieces.append(samples[: round(speech.word_times[-1][1] * RATE_HZ)])
        pieces.append(np.zeros(round(draw_pause_seconds(phrase, random) * RATE_HZ)))
    samples = np.concatenate([*pieces, pieces[0]])
    # No microphone gives digital silence, and acoustic models train badly on it.
    return 0.7 * samples / np.abs(samples).max() + random.normal(scale=3e-4, size=len(samples))


def main() -> None:
    for seed, language in enumerate(("pt", "en")):
        texts = sorted((Path(__file__).parent / language).glob("*.txt"))
        for index, (path, variant) in enumerate(zip(texts, VARIANTS, strict=True)):
            voice = f"{LANGUAGES[language].espeak_voice}+{variant}"
            samples = speak(path.read_text("utf-8"), voice, np.random.default_rng([seed, index]))
            soundfile.write(path.with_suffix(".ogg"), samples, RATE_HZ, "OPUS", compression_level=0.95)


if __name__ == "__main__":
    main()
