"""The sounds that the bundled network tells apart, and which of them count for each of MFA's phones."""

import re

PAUSE_CLASS = "pause"

_ALLOPHONE_MARKS = re.compile("[ʰʲʷː\u0329\u032a]")
_SAME_SOUND = {"c": "k", "ɟ": "ɡ", "ç": "h", "ɲ": "n", "ʎ": "l", "ɱ": "m", "ɝ": "ɚ", "ɒ": "ɔ", "ʔ": "t"}
_SAME_SOUND |= {"ɾ̃": "n"}

# One reader gives all the Portuguese speech. A sound that English lacks could thus be learned as that
# reader's voice alone, so its nearest English sounds, known from many voices, count for it too.
_NEAREST = {
    "pt": {
        "a": "ɑ ɐ æ",
        "ɐ": "ə",
        "e": "ɪ ej",
        "ɛ": "æ",
        "i": "ɪ",
        "o": "ow ɔ",
        "ɔ": "ɑ",
        "u": "ʊ ʉ w",
        "ɐ̃": "ɐ ə",
        "ẽ": "ej ɪ",
        "ĩ": "i ɪ",
        "õ": "ow ɔ",
        "ũ": "u ʊ m",
        "w": "ɫ",
        "w̃": "w ɫ m",
        "j": "i",
        "j̃": "ŋ i",
        "x": "h ɾ ɹ",
        "ɾ": "d",
        "ɲ": "j̃ j ŋ",
        "ʎ": "j",
    },
    # These allophones are too rare in training to stand alone.
    "en": {"ɾ": "t d"},
}


def sound_class(phone: str) -> str:
    plain = _ALLOPHONE_MARKS.sub("", phone)
    return _SAME_SOUND.get(plain, plain)


def classes_for(phone: str, language: str) -> tuple[str, ...]:
    """The phone's own class first."""
    return sound_class(phone), *_NEAREST[language].get(_ALLOPHONE_MARKS.sub("", phone), "").split()
