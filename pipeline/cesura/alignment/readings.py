"""The ways in which a typed word, such as "21º" or "r$20,00", may be read aloud."""

import re
from dataclasses import dataclass
from itertools import islice, product

from num2words import num2words

from cesura.languages import LANGUAGES

_MOST_READINGS = 6
_LONGEST_NUMBER_DIGITS = 12


@dataclass(frozen=True)
class _NumberStyle:
    decimal_mark: str
    decimal_word: str
    percent: str
    currency_sign: str
    currency: tuple[str, str]
    """Singular and plural."""
    cents: str
    ordinal_suffix: str
    feminine: tuple[tuple[str, str], ...] = ()
    """Patterns, and their replacements, that make a cardinal feminine."""


_STYLES = {
    "pt": _NumberStyle(
        decimal_mark=",",
        decimal_word="vírgula",
        percent="por cento",
        currency_sign=r"r\$",
        currency=("real", "reais"),
        cents="e {} centavos",
        ordinal_suffix=r"\.?[ºª°oa]",
        feminine=((r"\bum$", "uma"), (r"\bdois\b", "duas"), (r"entos\b", "entas")),
    ),
    "en": _NumberStyle(
        decimal_mark=".",
        decimal_word="point",
        percent="percent",
        currency_sign=r"(?:us)?\$",
        currency=("dollar", "dollars"),
        cents="and {} cents",
        ordinal_suffix="st|nd|rd|th",
    ),
}


def readings(form: str, language: str) -> list[list[str]]:
    """Each way to say the word, as plain words. The likeliest comes first."""
    style = _STYLES[language]
    thousands_mark = re.escape("." if style.decimal_mark == "," else ",")
    parts = re.finditer(
        rf"(?P<money>{style.currency_sign})?(?P<whole>\d{{1,3}}(?:{thousands_mark}\d{{3}})+(?!\d)|\d+)"
        rf"(?:{re.escape(style.decimal_mark)}(?P<fraction>\d+)|(?P<ordinal>{style.ordinal_suffix})\b)?"
        r"|[^\W\d_]+(?:'[^\W\d_]+)*",
        form,
    )
    choices = [_read_number(part, language) if part["whole"] else [part[0]] for part in parts]
    combinations = islice(product(*choices), _MOST_READINGS)
    return [re.findall(r"[^\s,-]+", " ".join(texts)) or [form] for texts in combinations]


def _read_number(match: re.Match[str], language: str) -> list[str]:
    style = _STYLES[language]

    def spell(digits: str, kind: str = "cardinal") -> str:
        return num2words(int(digits), lang=LANGUAGES[language].number_locale, to=kind)

    whole, fraction = re.sub(r"\D", "", match["whole"]), match["fraction"] or ""
    if len(whole) > _LONGEST_NUMBER_DIGITS:
        return [" ".join(map(spell, whole + fraction))]
    if match["ordinal"]:
        ordinal = spell(whole, "ordinal")
        return [re.sub(r"o\b", "a", ordinal) if match["ordinal"][-1] in "ªa" else ordinal, spell(whole)]

    number = cardinal = spell(whole)
    money = f"{cardinal} {style.currency[int(whole) != 1]}"
    if fraction:
        cents = spell(fraction[:2].ljust(2, "0"))
        money += f" {style.cents.format(cents)}" if int(fraction[:2]) else ""
        number = f"{cardinal} {style.decimal_word} {' '.join(map(spell, fraction))}"
        others = [f"{cardinal} {style.decimal_word} {cents}", f"{cardinal} {cents}"]
    else:
        feminine = cardinal
        for pattern, replacement in style.feminine:
            feminine = re.sub(pattern, replacement, feminine)
        others = [feminine, spell(whole, "year" if len(whole) == 4 else "cardinal")]
        others += [" ".join(map(spell, whole))] if len(whole) > 2 else []

    if match["money"]:
        return [money, number]
    # A word's plain form has lost any "$" or "%" at its edge, so either may have been said.
    units = [money, f"{number} {style.percent}"] if match[0] == match.string else []
    return list(dict.fromkeys([number, *units, *others]))
