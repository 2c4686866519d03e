"""The one normalisation of references and hypotheses."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from itertools import accumulate

from num2words import num2words
from text_to_num import Token, find_numbers

from cesura.languages import describe
from cesura.scoring.lexicon import NOTHING, Lexicon, Rule, lexicon_of, whole_words
from cesura.transcript import Transcript, Word, clean_text, mark_of

SUMMARY = (
    "Capitals, punctuation, speakers' labels, sound tags and fillers are removed. Hyphens part words. "
    "Contractions, units and signs are spelled out, and numbers are written in digits."
)

_NUMBER = re.compile(r"\d+(?:[.,]\d+)?")
_TAG = re.compile(r"</?[^\W\d][^<>]*>|\{[^{}]*\}")
_OPEN_TAG = re.compile(r"<[^\W\d][^<>]*")
_MOST_TAG_WORDS = 4
_TRAILING_MARK = re.compile(r"[\"'”’») ]*(?:[?!,;]|:(?!:)|\.(?! ?\.))[?!]*")
# Letters may carry marks that Unicode does not compose, as in Devanagari.
_LETTERS = r"(?:[^\W\d_½º]|[\u0300-\u036f\u0900-\u0dff])+"
_SMALLEST_SCALE, _SMALLEST_ORDINAL_IN_DIGITS, _LONGEST_ORDINAL_DIGITS = 1000, 10, 6


def normalise(transcript: Transcript) -> tuple[Word, ...]:
    """The words that are compared. Each keeps its source's speaker, start, importance and sentence end."""
    lexicon = lexicon_of(transcript.language)
    words = _rewritten(list(_split(transcript, lexicon)), lexicon.phrase_rules)
    if lexicon.language:
        words = _with_digits(words, lexicon)
    return tuple(_rewritten(words, (*lexicon.number_rules, *_last_rules(lexicon))))


def is_number(form: str) -> bool:
    return form[0].isdecimal()


def _last_rules(lexicon: Lexicon) -> Iterator[Rule]:
    for sign, name in lexicon.currencies.items():
        yield whole_words(rf"{re.escape(sign)} (\d\S*)"), rf"\1 {name}"
        yield whole_words(re.escape(sign)), name
    yield whole_words("1"), lexicon.one


def _split(transcript: Transcript, lexicon: Lexicon) -> Iterator[Word]:
    events = describe(transcript.language).events
    held: list[Word] = []
    for word, in_tag in zip(transcript.words, _in_long_tags(transcript.words), strict=True):
        before, _, after = word.typed.partition(word.text)
        # The marks of captions and recognisers are only in what was typed.
        typed_mark = _TRAILING_MARK.match(after)
        mark = word.mark or (mark_of(typed_mark[0]) if typed_mark else "")
        # The readers take the point of ".5" and the sign of "-5" for punctuation.
        sign = re.search(r"(?<![.-])[.-]$", before) if is_number(word.text) else None
        is_sound = in_tag or (before.endswith("*") and after.startswith("*") and events.match(word.text))
        forms = () if is_sound else _forms((sign[0] if sign else "") + word.text, lexicon)
        if forms:
            yield from held
            held = []
        start = word.span[0] if word.start is None and word.span else word.start
        held += [
            Word(f, word.speaker, start=start, importance=word.importance, typed=word.text) for f in forms
        ]
        _close(held, mark, word.boundary or mark in (".", "?"))
    yield from held


def _in_long_tags(words: Sequence[Word]) -> list[bool]:
    """As in "<clears throat>"."""
    inside = [False] * len(words)
    for first, word in enumerate(words):
        if _OPEN_TAG.fullmatch(word.text):
            following = words[first : first + _MOST_TAG_WORDS]
            count = next((n for n, each in enumerate(following, 1) if each.text.endswith(">")), 0)
            inside[first : first + count] = [True] * count
    return inside


def _close(words: list[Word], mark: str, boundary: bool) -> None:
    """Gives the last word a mark and a sentence end, which may be those of a word that was removed."""
    if words and (mark or boundary):
        last = words[-1]
        kept = last.mark if last.boundary else mark or last.mark
        words[-1] = replace(last, mark=kept, boundary=last.boundary or boundary)


@lru_cache(maxsize=2**16)
def _forms(text: str, lexicon: Lexicon) -> tuple[str, ...]:
    text = _TAG.sub(" ", clean_text(text).lower()).replace("µ", "μ").strip()
    if text in lexicon.spellings:
        return tuple(lexicon.spellings[text].split())
    text = re.sub(r"^-(?=\d)", "−", text)
    text = re.sub(r"(?<=[^\W\d_]):+|(?<=\d):00\b", "", text)
    text = re.sub(r"\b(?:[^\W\d_]\.)+[^\W\d_]\b", lambda initials: initials[0].replace(".", ""), text)
    signs = "|".join(map(re.escape, lexicon.currencies)) or NOTHING
    parts = re.finditer(
        rf"{signs}|(?P<ordinal>\d{{1,{_LONGEST_ORDINAL_DIGITS}}})(?:{lexicon.ordinal_suffix})\b"
        rf"|(?P<number>(?:^\.)?\d+(?:[.,]\d+)*)|{_LETTERS}(?:'{_LETTERS})*|[%&+−°<>½]",
        text,
    )
    return tuple(form for part in parts for form in _spelled(part, lexicon).split())


def _spelled(part: re.Match[str], lexicon: Lexicon) -> str:
    if part["number"]:
        return _plain_number(part["number"], lexicon)
    if part["ordinal"]:
        locale = describe(lexicon.language).number_locale
        ordinal = re.sub("[-,]", " ", num2words(int(part["ordinal"]), lang=locale, to="ordinal"))
        return re.sub(r"o\b", "a", ordinal) if part[0].endswith("ª") else ordinal
    form = unicodedata.normalize("NFKC", part[0]) if part[0].isalpha() else part[0]
    if form in lexicon.spellings:
        return lexicon.spellings[form]
    for ending, full in lexicon.endings.items():
        if form.endswith(ending):
            stem = form.removesuffix(ending)
            return " ".join([*_forms(stem, lexicon), full])
    return form


def _plain_number(typed: str, lexicon: Lexicon) -> str:
    """Without thousands marks, or zeros after the last decimal."""
    thousands, decimal = re.escape(lexicon.thousands_mark), re.escape(lexicon.decimal_mark)
    if re.fullmatch(rf"[1-9]\d{{0,2}}(?:{thousands}\d{{3}})+(?:{decimal}\d+)?", typed):
        typed = typed.replace(lexicon.thousands_mark, "")
    whole, *fractions = re.split("[.,]", typed)
    if len(fractions) != 1:
        return " ".join([whole, *fractions])
    return f"{whole or 0}{lexicon.decimal_mark}{fractions[0]}".rstrip("0").rstrip(lexicon.decimal_mark)


@dataclass(frozen=True)
class _Spoken(Token):
    word: Word
    is_no_number: bool

    def text(self) -> str:
        return self.word.text

    def nt_separated(self, previous: "_Spoken") -> bool:
        return _ends_phrase(previous.word)

    def not_a_number_part(self) -> bool:
        return self.is_no_number


def _with_digits(words: Sequence[Word], lexicon: Lexicon) -> list[Word]:
    tokens = [_Spoken(word, word.text in lexicon.not_numbers) for word in words]
    result: list[Word] = []
    done = 0
    for number in find_numbers(tokens, lexicon.language, 0):
        spoken = words[number.start : number.end]
        is_article = number.text == "1" and spoken[0].text != lexicon.one  # As "uma" is.
        if is_article or (number.is_ordinal and number.value < _SMALLEST_ORDINAL_IN_DIGITS):
            continue
        result += words[done : number.start]
        done = number.end
        text = number.text if number.is_ordinal else _plain_number(number.text, lexicon)
        is_scale = len(spoken) == 1 and number.value >= _SMALLEST_SCALE and not number.is_ordinal
        # As in "2.5 million".
        if is_scale and result and _NUMBER.fullmatch(result[-1].text) and not _ends_phrase(result[-1]):
            spoken = [result.pop(), *spoken]
            product = Decimal(spoken[0].text.replace(",", ".")) * int(number.value)
            text = _plain_number(f"{product:f}".replace(".", lexicon.decimal_mark), lexicon)
        _put(result, spoken, text)
    return [*result, *words[done:]]


def _rewritten(words: list[Word], rules: Sequence[Rule]) -> list[Word]:
    texts = _as_texts(words)
    for pattern, replacement in rules:
        if matches := list(pattern.finditer("".join(texts))):
            words = _replaced(words, list(accumulate(map(len, texts))), matches, replacement)
            texts = _as_texts(words)
    return words


def _as_texts(words: Sequence[Word]) -> list[str]:
    """A rule's spaces do not match the line break after a mark."""
    return [word.text + ("\n" if word.boundary or word.mark else " ") for word in words]


def _replaced(
    words: list[Word], ends: list[int], matches: list[re.Match[str]], replacement: str
) -> list[Word]:
    result: list[Word] = []
    done = 0
    for match in matches:
        first, last = bisect_right(ends, match.start()), bisect_right(ends, match.end())
        result += words[done:first]
        done = last + 1
        _put(result, words[first:done], match.expand(replacement))
    return result + words[done:]


def _put(result: list[Word], sources: Sequence[Word], text: str) -> None:
    """Appends the words of a text that stands for `sources`."""
    importance = max((word.importance for word in sources if word.importance is not None), default=None)
    first, last = sources[0], sources[-1]
    result += [Word(form, first.speaker, start=first.start, importance=importance) for form in text.split()]
    _close(result, last.mark, last.boundary)


def _ends_phrase(word: Word) -> bool:
    return word.boundary or bool(word.mark)
