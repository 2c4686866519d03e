"""Everything that is particular to a language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_TIMES_LIKELIER, _FEWEST_TELLTALES = 3, 5


@dataclass(frozen=True)
class Language:
    spacy_model: str
    espeak_voice: str
    number_locale: str
    """num2words' name for the language."""
    telltale_words: frozenset[str]
    """Frequent in this language, and rare in the others."""
    abbreviations: frozenset[str]
    """Words whose full stop does not end a sentence."""
    header_fields: frozenset[str]
    """Words that look like a speaker's label above a transcript, as in "Nome: Maria"."""
    fillers: tuple[str, ...]
    events: re.Pattern[str]
    """How a transcriber's note in brackets begins, as in "(risos)"."""


LANGUAGES = {
    "pt": Language(
        spacy_model="pt_core_news_md",
        espeak_voice="pt-br",
        number_locale="pt_BR",
        telltale_words=frozenset({"de", "que", "e", "não", "uma", "ela", "ele", "com", "para", "é"}),
        abbreviations=frozenset({"sr", "sra", "srta", "dr", "dra", "prof", "profa", "art", "arts", "av"}),
        header_fields=frozenset(
            {"título", "nome", "data", "idade", "sexo", "grupo", "tarefa", "arquivo", "id"}
        ),
        fillers=("ah", "ahn", "eh", "éh", "hum", "hã"),
        events=re.compile(
            r"(ris(o|ad)|rindo|ri\b|toss|pausa|silêncio|suspir|chor|pigarr|ruído|barulho|hesita|inaudível"
            r"|incompreensível|ininteligível)",
            re.IGNORECASE,
        ),
    ),
    "en": Language(
        spacy_model="en_core_web_md",
        espeak_voice="en-us",
        number_locale="en",
        telltale_words=frozenset({"the", "and", "to", "of", "was", "that", "it", "she", "you", "is"}),
        abbreviations=frozenset({"mr", "mrs", "ms", "dr", "prof", "st", "vs", "e.g", "i.e"}),
        header_fields=frozenset({"title", "name", "date", "age", "sex", "group", "task", "file", "id"}),
        fillers=("uh", "um", "er", "erm", "hmm", "ah"),
        events=re.compile(
            r"(laugh|chuckl|cough|(long |short )?pause|silence|sigh(s|ing)?\b|cr(y|ies)|clears|noise"
            r"|crosstalk|inaudible|unintelligible)",
            re.IGNORECASE,
        ),
    ),
}


def likelier_language(forms: Sequence[str], stated: str) -> str | None:
    """Another language that these lower-case words are clearly in, if there is one."""
    counts = {name: sum(form in each.telltale_words for form in forms) for name, each in LANGUAGES.items()}
    best = max(counts, key=counts.__getitem__)
    return best if counts[best] >= max(_FEWEST_TELLTALES, _TIMES_LIKELIER * counts[stated]) else None
