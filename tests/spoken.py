"""Speech whose word times espeak reports, and an MFA model trained on the sample."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import soundfile
import soxr

from cesura.alignment.dictionary import write_dictionary
from cesura.corpora.folder import prepare_folder
from cesura.corpus import write_corpus
from cesura.espeak import synthesize
from cesura.files import read_table
from cesura.transcript import Transcript, Word

SAMPLE = Path(__file__).parents[1] / "sample" / "en"
RATE = 16000
PAUSE_SECONDS = 0.5
STORY = [
    "the boy took the basket to the market",
    "a woman was washing a red shirt in the garden",
    "then the goat ran down the road with a carrot",
    "nobody could catch the goat",
    "so she left the gate open and came in",
    "the shirt had a big hole",
]
ASIDE = "please tell me seven things about your summer holiday"


def speak(sentences, path, voice="en-us+m1"):
    """A transcript that holds the true times, with a pause around each sentence."""
    pause = np.zeros(int(PAUSE_SECONDS * RATE))
    pieces, words = [pause], []
    for sentence in sentences:
        offset = sum(map(len, pieces)) / RATE
        speech = synthesize(sentence, voice=voice)
        times = zip(sentence.split(), speech.word_times, strict=True)
        words += [Word(text, start=offset + start, end=offset + end) for text, (start, end) in times]
        samples = soxr.resample(speech.audio.samples, speech.audio.rate, RATE)
        pieces += [samples[: round(speech.word_times[-1][1] * RATE)], pause]
    samples = 0.7 * np.concatenate(pieces)
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, samples + np.random.default_rng(0).normal(scale=3e-4, size=len(samples)), RATE)
    return Transcript(path.stem, voice[:2], tuple(words), path.stem, audio=path)


def unspoken(text):
    return tuple(map(Word, text.split()))


@dataclass
class Aligner:
    corpus: Path
    dictionary: Path
    model: Path

    def train(self, folder, max_minutes=10, threads=1):
        from cesura.alignment.train import train_aligner  # It loads Kaldi.

        train_aligner(**vars(self), seed=1, max_minutes=max_minutes, threads=threads, cache=folder / "cache")
        return self

    def align(self, transcripts, folder, threads=1):
        from cesura.alignment.align import align_corpus

        corpus, dictionary, alignment = folder / "corpus", folder / "words.dict", folder / "alignment"
        write_corpus(transcripts, corpus)
        write_dictionary(corpus=corpus, base=self.dictionary, dictionary=dictionary)
        paths = {"corpus": corpus, "dictionary": dictionary, "model": self.model, "alignment": alignment}
        align_corpus(**paths, threads=threads, cache=folder / "cache")
        return table(folder, "words")


def table(folder, name):
    return read_table(folder / "alignment" / f"{name}.csv", text=["recording"])


@cache
def trained_on_sample(base):
    """Once for all the tests that name the same folder."""
    folder = base / "it's {a} modèle"
    prepare_folder(folder=SAMPLE, language="en", groups={}, corpus=folder / "corpus")
    write_dictionary(corpus=folder / "corpus", base=None, dictionary=folder / "words.dict")
    return Aligner(folder / "corpus", folder / "words.dict", folder / "model.zip").train(folder)
