"""How common words sound in conversation, in MFA's phones. espeak gives only the careful form."""

import re

from cesura.alignment.phone_mapping import Phones

# espeak would spell these out, as "em aitch em".
_HUM = re.compile(r"h?m+(-?h+m+)*")
_HUMS = "m, m h m"

# Weak forms such as "tə" are left out: a filler that was not typed would attract them.
_FORMS = {
    "en": {
        "a": "ej",
        "because": "k ə z",
        "don't": "d ow n",
        "er": "ə",
        "going": "ɡ ə n",
        "just": "dʒ ə s",
        "ok": "k ej",
        "okay": "k ej",
        "probably": "p ɹ ɑ b l i",
        "the": "ð i",
        "want": "w ɑ n",
        "yeah": "j ɛ, j æ",
    },
    "pt": {
        "ahn": "ɐ̃",
        "eh": "ɛ, e",
        "está": "t a",
        "estão": "t ɐ̃ w̃",
        "estava": "t a v ɐ",
        "estou": "t o",
        "hã": "ɐ̃",
        "hum": "m",
        "não": "n ũ",
        "para": "p ɾ a",
        "uhum": "m x m",
        "você": "s e",
    },
}


def casual_forms(form: str, language: str) -> list[Phones]:
    ways = _HUMS if _HUM.fullmatch(form) else _FORMS[language].get(form, "")
    return [tuple(way.split()) for way in ways.split(",") if way]
