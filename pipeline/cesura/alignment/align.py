"""The alignment stage: from a corpus, a dictionary and an acoustic model to word and phone times."""

from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from cesura.alignment.batch import map_recordings, method_fingerprint
from cesura.alignment.dictionary import Lexicon, read_dictionary_for
from cesura.alignment.mfa_acoustics import MfaAcoustics
from cesura.alignment.model import Model, unpacked
from cesura.alignment.outputs import write_alignment
from cesura.alignment.recording import Alignment, align_recording
from cesura.alignment.sound import read_waveform
from cesura.cache import cached, fingerprint
from cesura.corpus import read_corpus
from cesura.errors import CesuraError
from cesura.transcript import Transcript


def align_corpus(
    *, corpus: Path, dictionary: Path, model: Path, alignment: Path, threads: int, cache: Path
) -> None:
    """Writes into `alignment` the TextGrids and the three tables that docs/alignment.md describes."""
    transcripts = read_corpus(corpus)
    spoken = [transcript for transcript in transcripts if transcript.audio]
    lexicon = read_dictionary_for(spoken, dictionary)
    with unpacked(model) as folder:
        phones = Model(folder).phones
        forms = {word.form for transcript in spoken for word in transcript.words if word.form}
        usable = {form: [way for way in lexicon[form] if phones.issuperset(way)] for form in forms}
        if lacking := {phone for form in forms if not usable[form] for phone in lexicon[form][0]} - phones:
            raise CesuraError(
                f"{dictionary} uses phones that {model} lacks: {' '.join(sorted(lacking))}. "
                "Use the dictionary that the model was trained with."
            )
        method = fingerprint(method_fingerprint(), model)
        step = partial(_align, lexicon=usable, model_folder=folder, method=method, cache=cache)
        results = map_recordings(step, spoken, threads=threads, done="Aligned")
    write_alignment(transcripts, {t.id: result for t, result in zip(spoken, results, strict=True)}, alignment)


def _align(
    transcript: Transcript, lexicon: Lexicon, model_folder: Path, method: str, cache: Path
) -> Alignment:
    assert transcript.audio
    audio = transcript.audio
    positions = [position for position, word in enumerate(transcript.words) if word.form]
    words = [lexicon[transcript.words[position].form] for position in positions]
    key = fingerprint("alignment", method, audio, words)
    result = cached(
        cache, key, lambda: align_recording(_acoustics(model_folder), read_waveform(audio), words)
    )
    return replace(result, words={positions[index]: word for index, word in result.words.items()})


@lru_cache(maxsize=1)
def _acoustics(model_folder: Path) -> MfaAcoustics:
    """Loaded once in each process."""
    return MfaAcoustics(model_folder)
