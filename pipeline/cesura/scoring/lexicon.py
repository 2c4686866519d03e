"""What scoring knows of a language's words. It is read from the TOML file of the language's name."""

import re
import tomllib
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import simplemma

from cesura.languages import LANGUAGES

Rule = tuple[re.Pattern[str], str]
"""A pattern and its replacement."""
Contexts = dict[str, tuple[str, frozenset[str]]]
"""For a word that is only sometimes a key word: its role, and the neighbours' forms or roles that show it."""
Contrasts = dict[str, tuple[int, int]]
"""For a word, the number of its group and of its meaning there. The file parts the meanings by "|"."""

NOTHING = "(?!)"


@dataclass(frozen=True, eq=False)
class Lexicon:
    language: str = ""
    """Empty for a language that only a user's own model knows."""
    thousands_mark: str = ","
    decimal_mark: str = "."
    ordinal_suffix: str = NOTHING
    one: str = "1"
    """It stays a word, since it is more often a pronoun or an article than a number."""
    not_numbers: frozenset[str] = frozenset()
    """Words that text2num would take for numbers."""
    currencies: dict[str, str] = field(default_factory=dict)
    endings: dict[str, str] = field(default_factory=dict)
    """Contractions that have only one reading."""
    spellings: dict[str, str] = field(default_factory=dict)
    """The words that replace a form. The file lists the forms after their replacement."""
    phrase_rules: tuple[Rule, ...] = ()
    """They rewrite whole words, in order, before numbers become digits. No phrase crosses a mark."""
    number_rules: tuple[Rule, ...] = ()
    """The same, after numbers have become digits."""
    spelling_rules: tuple[Rule, ...] = ()
    """They give the spellings of a word one form, only to compare them."""
    opposite_affixes: tuple[tuple[str, str], ...] = ()
    opposites: Contrasts = field(default_factory=dict)
    """Words that rule each other out, such as "before" and "after", or the days of the week."""
    persons: Contrasts = field(default_factory=dict)
    tenses: tuple[re.Pattern[str], ...] = ()
    """Two forms of a verb differ in tense or person if they do not match the same patterns."""
    synonyms: tuple[frozenset[str], ...] = ()
    answers: frozenset[str] = frozenset()
    """Ways to say yes."""
    denials: frozenset[str] = frozenset()
    """Ways to say no."""
    backchannels: frozenset[str] = frozenset()
    function_words: frozenset[str] = frozenset()
    key_words: dict[str, str] = field(default_factory=dict)
    """The role of each form or lemma that is always a key word."""
    key_after: Contexts = field(default_factory=dict)
    """As in "my back", but not "go back"."""
    key_before: Contexts = field(default_factory=dict)
    """As in "right knee", but not "right now"."""
    clinical_pattern: re.Pattern[str] = field(default=re.compile(NOTHING))
    """The stems that name drugs, diseases and operations."""

    def lemma(self, form: str) -> str:
        return simplemma.lemmatize(form, lang=self.language).lower() if self.language else form

    def knows(self, form: str) -> bool:
        """Without a dictionary, no word is taken for a misspelling."""
        return not self.language or form in self.key_words or simplemma.is_known(form, lang=self.language)


@cache
def lexicon_of(language: str) -> Lexicon:
    if language not in LANGUAGES:
        return Lexicon()
    listed: dict[str, Any] = tomllib.loads(Path(__file__).with_name(f"{language}.toml").read_text("utf-8"))
    for name, default in vars(Lexicon()).items():
        if isinstance(default, frozenset):
            listed[name] = frozenset(listed[name].split())
    for name in ("spellings", "key_words"):
        listed[name] = {form: key for key, forms in listed[name].items() for form in forms.split()}
    for name in ("phrase_rules", "number_rules"):
        listed[name] = tuple((whole_words(pattern), new) for pattern, new in listed[name])
    for name in ("key_after", "key_before"):
        listed[name] = {form: (role, frozenset(near.split())) for form, (role, near) in listed[name].items()}
    for name in ("opposites", "persons"):
        listed[name] = {
            form: (number, meaning)
            for number, group in enumerate(listed[name])
            for meaning, forms in enumerate(group.split("|"))
            for form in forms.split()
        }
    listed["tenses"] = tuple(re.compile(pattern, re.VERBOSE) for pattern in listed["tenses"])
    listed["spelling_rules"] = tuple((re.compile(pattern), new) for pattern, new in listed["spelling_rules"])
    listed["opposite_affixes"] = tuple(map(tuple, listed["opposite_affixes"]))
    listed["synonyms"] = (listed["answers"], *(frozenset(forms.split()) for forms in listed["synonyms"]))
    listed["clinical_pattern"] = re.compile(listed["clinical_pattern"], re.VERBOSE)
    return Lexicon(language, **listed)


def whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\S)(?:{pattern})(?!\S)")
