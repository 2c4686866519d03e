"""Pronunciation dictionaries in MFA's format, with an entry for every word of a corpus."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path

from cesura.alignment.phone_mapping import PhoneMapping, Phones, learn_mapping
from cesura.alignment.readings import readings
from cesura.cache import replacing
from cesura.corpora.sources import DICTIONARIES, fetch_source
from cesura.corpus import read_corpus
from cesura.errors import CesuraError
from cesura.espeak import phonemize
from cesura.languages import LANGUAGES
from cesura.text_files import read_text
from cesura.transcript import Transcript

Lexicon = dict[str, list[Phones]]

_NOT_SPEECH = {"sil", "spn"}
_PROBABILITY = re.compile(r"\d+(\.\d+)?")
_MAPPING_EXAMPLES = 6000
# For a symbol that espeak cannot read. Every word needs an entry, and the aligner may pass over it.
_NEUTRAL_VOWEL = "ə"
_FOLLOWING_WORD = "pa"


def copy_published_dictionary(
    *, language: str, data_folder: Path | None, downloads: Path, mirror: str, dictionary: Path
) -> None:
    """Copies MFA's published dictionary for the language to `dictionary`."""
    source = fetch_source(
        name="mfa-dictionaries", data_folder=data_folder, downloads=downloads, mirror=mirror
    )
    with replacing(dictionary) as draft:
        draft.write_bytes((source / DICTIONARIES[language]).read_bytes())


def write_dictionary(*, corpus: Path, base: Path | None, dictionary: Path) -> None:
    """Writes the words of the corpus: from `base` where it has them, and else from espeak-ng."""
    transcripts = read_corpus(corpus)
    language = transcripts[0].language
    known = read_dictionary(base) if base else {}
    forms = sorted({word.form for transcript in transcripts for word in transcript.words if word.form})
    said = pronounce(forms, language, known, lambda: learn_pronunciations(known, language) if known else None)
    save_dictionary(said, dictionary)
    print(f"Pronounced {len(forms)} words; {len(known.keys() & forms)} came from the base dictionary.")


def pronounce(
    forms: Sequence[str], language: str, known: Lexicon, get_mapping: Callable[[], PhoneMapping | None]
) -> Lexicon:
    """The forms' pronunciations: the `known` ones, and else espeak's, translated if there is a mapping."""
    missing = {form: readings(form, language) for form in forms if form not in known}
    parts = sorted({part for ways in missing.values() for way in ways for part in way} - known.keys())
    guesses = _phonemes(parts, LANGUAGES[language].espeak_voice)
    if parts and (mapping := get_mapping()):
        guesses = [mapping.translate(phonemes) for phonemes in guesses]
    said = known | {part: [phones] for part, phones in zip(parts, guesses, strict=True)}
    for form, ways in missing.items():
        joined = (tuple(chain.from_iterable(_fullest(said[part]) for part in way)) for way in ways)
        said[form] = list(dict.fromkeys(joined))
    return {form: said[form] for form in forms}


def learn_pronunciations(known: Lexicon, language: str) -> PhoneMapping:
    examples = list(known)[:: max(1, len(known) // _MAPPING_EXAMPLES)]
    phonemes = _phonemes(examples, LANGUAGES[language].espeak_voice)
    return learn_mapping(list(zip(phonemes, (_fullest(known[word]) for word in examples), strict=True)))


def read_dictionary(path: Path) -> Lexicon:
    """Each word's pronunciations. Probabilities, and entries for silence or noise, are left out."""
    if not path.is_file():
        raise CesuraError(f"The pronunciation dictionary {path} does not exist.")
    lexicon: Lexicon = {}
    for number, line in enumerate(unicodedata.normalize("NFC", read_text(path)).split("\n"), 1):
        if not line.strip():
            continue
        word, *fields = line.strip().split("\t" if "\t" in line else None)
        phones = tuple(field for field in " ".join(fields).split() if not _PROBABILITY.fullmatch(field))
        if not phones:
            raise CesuraError(f"{path}, line {number}: a word should be followed by its phones.")
        if _NOT_SPEECH.isdisjoint(phones) and phones not in lexicon.setdefault(word.lower(), []):
            lexicon[word.lower()].append(phones)
    if not lexicon:
        raise CesuraError(f"The pronunciation dictionary {path} has no words.")
    return lexicon


def read_dictionary_for(transcripts: Iterable[Transcript], path: Path) -> Lexicon:
    """The dictionary, which must have every word of the transcripts."""
    lexicon = read_dictionary(path)
    for transcript in transcripts:
        for position, word in enumerate(transcript.words):
            if word.form and word.form not in lexicon:
                raise CesuraError(f"{path} has no pronunciation for word {position} of {transcript.id}.")
    return lexicon


def save_dictionary(lexicon: Mapping[str, Sequence[Phones]], path: Path) -> None:
    lines = (f"{word}\t{' '.join(phones)}\n" for word, ways in lexicon.items() for phones in ways)
    with replacing(path) as draft:
        draft.write_text("".join(lines), encoding="utf-8")


def _phonemes(words: list[str], voice: str) -> list[Phones]:
    """espeak's phonemes, without the few marks of its own that are not IPA."""
    # Alone, a word of one letter would be spelled out: "é" as "e agudo".
    texts = [f"{word} {_FOLLOWING_WORD}" if len(word) == 1 else word for word in words]
    following, *said = phonemize([_FOLLOWING_WORD, *texts], voice=voice)
    own = (p[: -len(following)] if len(word) == 1 else p for word, p in zip(words, said, strict=True))
    return [tuple(re.sub(r"[!-@\[-`{-~]", "", " ".join(p)).split()) or (_NEUTRAL_VOWEL,) for p in own]


def _fullest(pronunciations: list[Phones]) -> Phones:
    """The others are mostly reductions of it."""
    return max(pronunciations, key=len)
