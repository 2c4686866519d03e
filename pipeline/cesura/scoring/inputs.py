"""Reading references and hypotheses, both in the reference's language."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from cesura.errors import CesuraError
from cesura.languages import LANGUAGES, detect_language, language_code
from cesura.reading import choose_language, from_text, read
from cesura.scoring.lexicon import lexicon_of
from cesura.scoring.normalise import normalise
from cesura.scoring.pairing import Item, Listed
from cesura.transcript import Transcript, Word

MOST_WORDS = 200_000
"""In one recording, about 20 hours. Beyond that, the square in the alignment's time begins to tell."""

_KNOWN_SHARE = 0.75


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


def read_text_of(items: Sequence[Item], name: str, language: str, first: Transcript | None = None) -> Text:
    """One recording, whose `first` item may have been read already. Its files must hold the same words."""
    transcripts = [
        first or _read(items[0], name, language),
        *(_read(each, name, language) for each in items[1:]),
    ]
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
