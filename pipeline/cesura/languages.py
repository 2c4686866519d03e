"""Everything that is particular to a language."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    spacy_model: str
    espeak_voice: str
    number_locale: str
    """num2words' name for the language."""
    abbreviations: frozenset[str]
    """Words whose full stop does not end a sentence."""


LANGUAGES = {
    "pt": Language(
        spacy_model="pt_core_news_md",
        espeak_voice="pt-br",
        number_locale="pt_BR",
        abbreviations=frozenset({"sr", "sra", "srta", "dr", "dra", "prof", "profa", "art", "arts", "av"}),
    ),
    "en": Language(
        spacy_model="en_core_web_md",
        espeak_voice="en-us",
        number_locale="en",
        abbreviations=frozenset({"mr", "mrs", "ms", "dr", "prof", "st", "vs", "e.g", "i.e"}),
    ),
}
