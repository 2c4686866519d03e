"""Everything that is particular to a language."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

_TIMES_LIKELIER, _FEWEST_TELLTALES, _LEAST_TELLTALE_SHARE = 3, 5, 0.1

# Words that Spanish shares are left out, so that it is not taken for Portuguese.
_PORTUGUESE_WORDS = (
    "o e é não nao uma ela ele eles elas com em na nas ao aos à às da dela dele deles eu você voce meu "
    "minha seu sua isso isto esse essa aí então entao né muito muita foi tinha tem estava tava ficou depois "
    "quando mais também pra pro pelo pela já só lá agora assim ou os dia bom sim coisa fazer são vai menino "
    "menina"
)
_ENGLISH_WORDS = (
    "the and to of off that it she you i they his he an by if for my your this with have had has not but "
    "what when there were are be at on then so it's i'm don't didn't that's will would can from about up "
    "out went yes yeah well just know think how why who where our them him did get got very good hello "
    "thank"
)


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
    participants: frozenset[str]
    examiners: frozenset[str]
    """Words that surely name such a speaker at the start of a line."""
    fillers: tuple[str, ...]
    rarer_fillers: tuple[str, ...]
    """Counted too, but not put into training text."""
    events: re.Pattern[str]
    """How a transcriber's note in brackets begins, as in "(risos)"."""


LANGUAGES = {
    "pt": Language(
        spacy_model="pt_core_news_md",
        espeak_voice="pt-br",
        number_locale="pt_BR",
        telltale_words=frozenset(_PORTUGUESE_WORDS.split()),
        abbreviations=frozenset({"sr", "sra", "srta", "dr", "dra", "prof", "profa", "art", "arts", "av"}),
        header_fields=frozenset(
            {"título", "nome", "data", "idade", "sexo", "grupo", "tarefa", "arquivo", "id"}
        ),
        participants=frozenset({"entrevistado", "entrevistada", "paciente", "participante"}),
        examiners=frozenset(
            {
                "entrevistador",
                "entrevistadora",
                "examinador",
                "examinadora",
                "terapeuta",
                "pesquisador",
                "pesquisadora",
            }
        ),
        fillers=("ah", "ahn", "eh", "éh", "hum", "hã"),
        rarer_fillers=("ãh", "ãhn", "ahm", "ham", "han", "éé", "ehn", "hm", "uhm", "uhn", "uh"),
        events=re.compile(
            r"(ris(o|ada)s?\b|rindo|ri\b|toss|pausa|silêncio|suspir|chor|pigarr|ruído|barulho|hesita|inaudível"
            r"|incompreensível|ininteligível)",
            re.IGNORECASE,
        ),
    ),
    "en": Language(
        spacy_model="en_core_web_md",
        espeak_voice="en-us",
        number_locale="en",
        telltale_words=frozenset(_ENGLISH_WORDS.split()),
        abbreviations=frozenset({"mr", "mrs", "ms", "dr", "prof", "st", "vs", "e.g", "i.e"}),
        header_fields=frozenset({"title", "name", "date", "age", "sex", "group", "task", "file", "id"}),
        participants=frozenset({"patient", "participant"}),
        examiners=frozenset({"interviewer", "examiner", "investigator", "therapist"}),
        fillers=("uh", "um", "er", "erm", "hmm", "ah"),
        rarer_fillers=("uhm", "hm", "eh", "ehm"),
        events=re.compile(
            r"(laugh|chuckl|cough|(long |short )?pause|silence|sigh(s|ing)?\b|cr(y|ies|ying)\b|clears|noise"
            r"|crosstalk|inaudible|unintelligible)",
            re.IGNORECASE,
        ),
    ),
}


# A transcript's layout is read before its language is known.
HEADER_FIELDS = frozenset[str]().union(*(language.header_fields for language in LANGUAGES.values()))
ROLES = sorted(role for language in LANGUAGES.values() for role in language.participants | language.examiners)

_UNDESCRIBED = Language(
    "", "", "", frozenset(), frozenset(), frozenset(), frozenset(), frozenset(), (), (), re.compile("(?!)")
)


def describe(language: str) -> Language:
    """A language that only a user's own model knows has no conventions."""
    return LANGUAGES.get(language, _UNDESCRIBED)


def language_code(stated: str) -> str:
    """As "pt" for "PT", "pt-BR" or "pt_BR"."""
    return re.split("[-_]", stated.strip().lower())[0]


def likelier_language(forms: Sequence[str], stated: str) -> str | None:
    """Another language that these lower-case words are clearly in, if there is one."""
    found = detect_language(forms, _FEWEST_TELLTALES)
    return found if stated in LANGUAGES and found != stated else None


def detect_language(forms: Sequence[str], fewest_telltales: int = 2) -> str | None:
    """The language that these lower-case words are clearly in, if there is one."""
    counts = {name: sum(form in each.telltale_words for form in forms) for name, each in LANGUAGES.items()}
    best, second = sorted(counts, key=counts.__getitem__, reverse=True)[:2]
    needed = max(fewest_telltales, _TIMES_LIKELIER * counts[second], _LEAST_TELLTALE_SHARE * len(forms))
    return best if counts[best] >= needed else None
