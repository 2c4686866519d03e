"""Reading references and hypotheses, both in the reference's language."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from cesura.errors import CesuraError
from cesura.formats import READERS
from cesura.languages import LANGUAGES, detect_language, language_code
from cesura.plain_text import parse_text
from cesura.reading import choose_language, from_text, read
from cesura.scoring.lexicon import lexicon_of
from cesura.scoring.normalise import normalise
from cesura.scoring.pairing import Item, Listed
from cesura.text_files import read_text
from cesura.transcript import Transcript, Word

MOST_WORDS = 200_000
"""In one recording, about 20 hours. Beyond that, the square in the alignment's time begins to tell."""

_KNOWN_SHARE = 0.75
_OPENING_WORDS = 100


@dataclass(frozen=True)
class Text:
    transcript: Transcript
    words: tuple[Word, ...]
    """Normalised."""
    notes: tuple[str, ...]

    @property
    def has_marks(self) -> bool:
        return self.transcript.is_segmented or any(word.mark in (".", "?") for word in self.words)


def find_languages(references: Listed, lang: str | None, known: list[str]) -> dict[str, Transcript]:
    """Each reference, in its language. One that is too short to tell takes the language of them all."""
    transcripts = {name: _read(items[0], name, lang) for name, items in references.recordings.items()}
    unclear = [name for name, transcript in transcripts.items() if not transcript.language]
    if unclear:
        forms = [word.form for transcript in transcripts.values() for word in transcript.words]
        clear = {transcript.language for transcript in transcripts.values()} - {""}
        shared = "" if len(clear) > 1 else clear.pop() if clear else _language_of(forms, known)
        transcripts |= {
            name: _read(references.recordings[name][0], name, shared) for name in unclear if shared
        }
    return {
        name: replace(each, language=choose_language(each, each.language or None, known))
        if each.words
        else each
        for name, each in transcripts.items()
    }


def read_reference(items: Sequence[Item], name: str, first: Transcript) -> Text:
    """A recording whose first file has been read already."""
    return _as_text(items, name, [first, *(_read(item, name, first.language) for item in items[1:])])


def read_hypothesis(items: Sequence[Item], name: str, reference: Transcript) -> Text:
    transcripts = [
        _with_spoken_title(item, _read(item, name, reference.language), reference) for item in items
    ]
    return _as_text(items, name, transcripts)


def _with_spoken_title(item: Item, transcript: Transcript, reference: Transcript) -> Transcript:
    """A recogniser's short first line can look like a title. The reference shows whether it was said."""
    is_plain = isinstance(item, str) or (isinstance(item, Path) and item.suffix.lower() not in READERS)
    if not (is_plain and transcript.notes):
        return transcript
    text = read_text(item) if isinstance(item, Path) else str(item)
    whole = replace(
        transcript, words=parse_text(text, language=transcript.language, find_title=False).words, notes=()
    )

    def distance(reading: Transcript) -> int:
        return Levenshtein.distance(
            *([w.form for w in each.words[:_OPENING_WORDS]] for each in (reading, reference))
        )

    return min(transcript, whole, key=distance)


def _as_text(items: Sequence[Item], name: str, transcripts: Sequence[Transcript]) -> Text:
    """The files of one recording must hold the same words."""
    words, *others = map(normalise, transcripts)
    for item, other in zip(items[1:], others, strict=True):
        if [word.text for word in other] != [word.text for word in words]:
            raise CesuraError(
                f"{items[0]} and {item} are of one recording, but their words differ. Keep one."
            )
    source = items[0] if isinstance(items[0], Path) else name
    # What the readers say of boundaries is meant for segmenting.
    notes = [note for note in transcripts[0].notes if "boundary" not in note]
    return Text(transcripts[0], words, tuple(f"{source}: {note}" for note in notes))


def _read(item: Item, name: str, lang: str | None) -> Transcript:
    if isinstance(item, Transcript):
        transcript = replace(item, language=language_code(lang or item.language))
    else:
        transcript = read(item, lang) if isinstance(item, Path) else from_text(item, lang, name)
    if len(transcript.words) > MOST_WORDS:
        raise CesuraError(
            f"{item if isinstance(item, Path) else name} has {len(transcript.words):,} words, and one "
            f"recording may have {MOST_WORDS:,}. Split it into several files."
        )
    return transcript


def _language_of(forms: Sequence[str], known: list[str]) -> str:
    """A few words may hold no telltale, and still be in only one dictionary."""
    if len(known) == 1:
        return known[0]
    if detected := detect_language(forms):
        return detected
    spelled = [form for form in forms if form.isalpha()]
    counts = {language: sum(map(lexicon_of(language).knows, spelled)) for language in LANGUAGES}
    best, second = sorted(counts, key=counts.__getitem__, reverse=True)[:2]
    return best if counts[best] > counts[second] and counts[best] >= _KNOWN_SHARE * len(spelled) else ""
