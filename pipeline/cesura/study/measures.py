"""One speaker's measures in one recording. docs/measures.md defines them."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from cesura.languages import describe
from cesura.transcript import Transcript, Word

Cells = dict[str, float | int | str | None]

_TAGS = {
    "noun": {"NOUN"},
    "proper_noun": {"PROPN"},
    "verb": {"VERB"},
    "auxiliary": {"AUX"},
    "adjective": {"ADJ"},
    "adverb": {"ADV"},
    "pronoun": {"PRON"},
    "determiner": {"DET"},
    "adposition": {"ADP"},
    "conjunction": {"CCONJ", "SCONJ"},
    "numeral": {"NUM"},
    "other": {"INTJ", "PART", "PUNCT", "SYM", "X", "SPACE"},
}
_PAUSE_COLUMNS = ("pauses_{}", "pause_seconds_{}", "mean_pause_{}")
COLUMNS = [
    *["words", "sentences", "mean_sentence_length"],
    *["timed_share", "speaking_seconds", "speech_rate", "articulation_rate", "syllable_rate"],
    *(column.format(place) for place in ("within", "between") for column in _PAUSE_COLUMNS),
    *["fillers", "repetitions", "ttr", "mattr"],
    *(f"pos_{name}" for name in _TAGS),
    *["f0_median_hz", "f0_median_semitones", "f0_range_semitones"],
    *["mean_importance", "importance_validated", "notes"],
]

_LEAST_TIMED_SHARE = 0.8
_LONGEST_REPETITION_WORDS = 4
_CHAT_REPEATS = re.compile(r"\[x (\d{1,3})\]")
_FEWEST_VOICED_VOWELS = 10
_REFERENCE_HZ = 100
_RANGE_PERCENTILES = (5, 95)
_ROUNDING_SECONDS = 1e-6


@dataclass(frozen=True)
class Speech:
    """A recording, with one value for each of its words in each sequence."""

    transcript: Transcript
    ends_by_text: Sequence[bool]
    """Sentence ends that no pause had a part in."""
    tags: Sequence[str] | None
    vowels: Sequence[Sequence[float | None]] | None
    """The F0 in hertz of each of the word's vowels, where there is audio."""


def measure(speech: Speech, speaker: str, *, pause_seconds: float, mattr_words: int) -> Cells:
    """A measure that cannot be had is None, and `notes` gives the reason."""
    words, language = speech.transcript.words, speech.transcript.language
    own = [place for place, word in enumerate(words) if word.speaker == speaker]
    lexical = [p for p in own if not is_filler(words[p], language) and not _is_fragment(words[p])]
    sentences = sum(words[place].boundary for place in own)
    parts: list[Cells] = [
        {"words": len(own), "sentences": sentences, "mean_sentence_length": len(own) / sentences},
        _timing(speech, own, pause_seconds),
        _disfluencies(speech, own),
        _diversity([words[place].form for place in lexical], mattr_words),
        _parts_of_speech(speech.tags, lexical),
        _pitch(speech.vowels, own),
        _importance(speech.transcript, own),
    ]
    cells: Cells = dict.fromkeys(COLUMNS)
    for part in parts:
        cells |= {name: round(v, 4) if isinstance(v, float) else v for name, v in part.items()}
    return cells | {"notes": " ".join(str(part["notes"]) for part in parts if part.get("notes"))}


def is_filler(word: Word, language: str) -> bool:
    return word.typed.lstrip("<").startswith("&-") or bool(_filler_pattern(language).fullmatch(word.form))


@cache
def _filler_pattern(language: str) -> re.Pattern[str]:
    """Any letter may be doubled, as in "ummm"."""
    fillers = (*describe(language).fillers, *describe(language).rarer_fillers)
    return re.compile("|".join("".join(f"{letter}+" for letter in filler) for filler in fillers) or "(?!)")


def _is_fragment(word: Word) -> bool:
    return word.text.endswith(("-", "/")) or word.typed.lstrip("<").startswith("&")


def _timing(speech: Speech, own: Sequence[int], pause_seconds: float) -> Cells:
    words = speech.transcript.words
    timed = [place for place in own if words[place].start is not None and words[place].end is not None]
    share = len(timed) / len(own)
    if not timed:
        return {"notes": "No rates or pauses: the words have no times."}
    if share < _LEAST_TIMED_SHARE:
        reason = f"No rates or pauses: under {_LEAST_TIMED_SHARE:.0%} of the words have times."
        return {"timed_share": share, "notes": reason}

    gaps = {place: gap for place in timed if (gap := words[place].pause_after) is not None}
    pauses = {place: gap for place, gap in gaps.items() if gap >= pause_seconds - _ROUNDING_SECONDS}
    seconds = sum((words[place].end or 0) - (words[place].start or 0) for place in timed) + sum(gaps.values())
    articulating = seconds - sum(pauses.values())
    if articulating <= 0:
        return {"timed_share": share, "notes": "No rates or pauses: the words last no time."}
    cells: Cells = {
        "timed_share": share,
        "speaking_seconds": seconds,
        "speech_rate": 60 * len(timed) / seconds,
        "articulation_rate": 60 * len(timed) / articulating,
    }
    if speech.vowels is not None:
        cells["syllable_rate"] = sum(len(speech.vowels[place]) for place in timed) / articulating
    notes = []
    for name, is_between in [("within", False), ("between", True)]:
        lengths = [gap for place, gap in pauses.items() if speech.ends_by_text[place] == is_between]
        values = (len(lengths), float(sum(lengths)), sum(lengths) / len(lengths) if lengths else None)
        cells |= {column.format(name): value for column, value in zip(_PAUSE_COLUMNS, values, strict=True)}
        notes += [f"No mean pause {name} sentences: there is none."] * (not lengths)
    return cells | {"notes": " ".join(notes)}


def _disfluencies(speech: Speech, own: Sequence[int]) -> Cells:
    words, language = speech.transcript.words, speech.transcript.language
    if speech.transcript.is_recognised:
        return {"notes": "No fillers or repetitions: recognisers drop them."}
    # A sentence may well start with the words that ended the last one.
    sentences: list[list[str]] = [[]]
    for place in own:
        sentences[-1] += [words[place].form] * (not is_filler(words[place], language))
        sentences += [[]] * speech.ends_by_text[place]
    coded = sum(
        max(int(times) - 1, 0) for place in own for times in _CHAT_REPEATS.findall(words[place].typed)
    )
    cells: Cells = {"repetitions": sum(map(_count_repetitions, sentences)) + coded}
    if not describe(language).fillers:
        return cells | {"notes": "No fillers: they are not known for this language."}
    return cells | {"fillers": len(own) - sum(map(len, sentences))}


def _count_repetitions(forms: Sequence[str]) -> int:
    count = place = 0
    while place < len(forms):
        lengths = range(1, _LONGEST_REPETITION_WORDS + 1)
        length = next((n for n in lengths if forms[place : place + n] == forms[place + n : place + 2 * n]), 0)
        count += bool(length)
        place += length or 1
    return count


def _diversity(forms: Sequence[str], window: int) -> Cells:
    if not forms:
        return {"notes": "No TTR, MATTR or PoS: there are only fillers and fragments."}
    cells: Cells = {"ttr": len(set(forms)) / len(forms)}
    if len(forms) < window:
        return cells | {"notes": f"No MATTR: fewer than {window} words."}
    counts = Counter(forms[:window])
    types = [len(counts)]
    for leaving, entering in zip(forms, forms[window:], strict=False):
        counts[entering] += 1
        counts[leaving] -= 1
        if not counts[leaving]:
            del counts[leaving]
        types.append(len(counts))
    return cells | {"mattr": sum(types) / len(types) / window}


def _parts_of_speech(tags: Sequence[str] | None, lexical: Sequence[int]) -> Cells:
    if tags is None:
        return {"notes": "No PoS: no tagger for this language is installed."}
    counts = Counter(tags[place] for place in lexical)
    return {
        f"pos_{name}": sum(map(counts.__getitem__, own)) / len(lexical)
        for name, own in _TAGS.items()
        if lexical
    }


def _pitch(vowels: Sequence[Sequence[float | None]] | None, own: Sequence[int]) -> Cells:
    if vowels is None:
        return {"notes": "No F0 or syllable rate: no audio was used."}
    hertz = np.array([f0 for place in own for f0 in vowels[place] if f0])
    if len(hertz) < _FEWEST_VOICED_VOWELS:
        return {"notes": f"No F0: fewer than {_FEWEST_VOICED_VOWELS} voiced vowels."}
    semitones = 12 * np.log2(hertz / _REFERENCE_HZ)
    low, high = np.percentile(semitones, _RANGE_PERCENTILES)
    median = float(np.median(semitones))
    return {
        "f0_median_hz": _REFERENCE_HZ * 2 ** (median / 12),
        "f0_median_semitones": median,
        "f0_range_semitones": float(high - low),
    }


def _importance(transcript: Transcript, own: Sequence[int]) -> Cells:
    scores = [score for place in own if (score := transcript.words[place].importance) is not None]
    if len(scores) < len(own):
        return {"notes": "No importance: the model never learned it."}
    return {
        "mean_importance": sum(scores) / len(scores),
        "importance_validated": int(transcript.importance_validated),
        "notes": ""
        if transcript.importance_validated
        else "Importance is unvalidated for this language or model.",
    }
