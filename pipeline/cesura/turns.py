"""Who says what in a typed transcript: its speakers' labels, and the lines that nobody says."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from cesura.languages import HEADER_FIELDS, ROLES
from cesura.typed_text import TypedText

# "10:30" alone may be a word, so it is a time stamp only before a label.
_TIME_STAMP = re.compile(
    r"^\s*(?:\[[\d:.,]+\]|\([\d:.,]+\)|\d+:\d\d(?::\d\d(?:[.,]\d+)?|(?=[\s-]+\*?[A-ZÀ-Ý]\w*:)))\s*(?:-\s+)?"
)
_ROLE = rf"(?=[A-Z])(?i:{'|'.join(ROLES)})"
_CODE = r"[A-Z][A-Z\d]{0,2}"
_LABEL = re.compile(
    rf"""(?: \*(?P<starred>\w+) :
          | \[(?P<bracketed>[^][]+)\] \s* :(?!:)
          | \[(?!XX)(?P<initials>{_CODE})\]
          | [\[(] (?P<enclosed_role>{_ROLE}) [\])] :?
          | (?P<role>{_ROLE} (?:\ \w+(?=\ ?:))?) \s* (?: :(?!:) | [-–—](?=\s) )
          | \((?P<parenthesised>[A-Z]\d?)\)
          | (?P<dashed>{_CODE}) \s* [-–—] (?=\s) (?!\s+(?i:(?P=dashed))\b)
          | (?P<named>[^\W\d_][\w.'-]* (?:\ [A-ZÀ-Ý\d][\w.'-]*){{0,2}}) \ ? :(?!:) (?<!\d:(?=\d))
        )\s*""",
    re.VERBOSE,
)
_LABEL_INSIDE_LINE = re.compile(rf"(?<=\s)(?=(?:{_CODE}|{_ROLE}):\s)")
# As transcription services write a turn's first line: "Speaker 1  0:05".
_TIMED_HEADING = re.compile(
    r"\s*([A-ZÀ-Ý][\w.'-]*(?: [A-ZÀ-Ý\d][\w.'-]*){0,2})\s+[(\[]?\d+(?::\d\d){1,2}[)\]]?:?\s*"
)
# CHAT's headers and dependent tiers, and a transcriber's remarks.
_REMARK = re.compile(r"@[A-Z][\w ]*(?::|$)|%[a-z]{3,4}:|(?i:obs\.?|observação|note):")

# "e:" may be a lengthened word, even where a speaker is called E.
_ONE_LETTER_WORDS = frozenset("aeioé")
_LONGEST_TITLE_WORDS = 12
_LONGEST_FIELD_WORDS = 4


def split_lines(text: str) -> list[TypedText]:
    """Without time stamps and remarks. A dialogue that was typed on one line gets a line for each turn."""
    lines = text.splitlines()
    headings = [heading for line in lines if (heading := _TIMED_HEADING.fullmatch(line))]
    if len(headings) > 1 or any(re.match(_ROLE, heading[1]) for heading in headings):
        lines = [
            f"[{heading[1]}]:" if (heading := _TIMED_HEADING.fullmatch(line)) else line for line in lines
        ]
    if sum(bool(_LABEL.match(line)) for line in lines) == 1 and _LABEL_INSIDE_LINE.match(f" {text}", 1):
        lines = [turn for line in lines for turn in _LABEL_INSIDE_LINE.split(line)]
    bare = (_without_time_stamp(TypedText.of(line)) for line in lines)
    return [line for line in bare if not _REMARK.match(line.clean)]


def has_label(line: str) -> bool:
    return bool(_LABEL.match(line))


def find_speech(lines: Sequence[str], find_title: bool) -> int:
    """The first line that is not a title. Only in punctuated text does a title stand out by itself."""
    marked = (i for i, line in enumerate(lines) if re.search(r"[.!?](?!\d)", line))
    last_sentence = max(marked, default=0) if find_title else 0
    width = max(map(len, lines), default=0)
    header = _header_lines(lines)
    filled = [index for index, line in enumerate(lines) if line]
    for index, following in pairwise(filled):
        line = lines[index]
        is_heading = line[0].isupper() and len(line.split()) <= _LONGEST_FIELD_WORDS
        heads_turns = index == filled[0] and is_heading and has_label(lines[following])
        is_title = (index < last_sentence or heads_turns) and _is_title(line, lines[index + 1], width)
        if index not in header and not is_title:
            return index
    return filled[-1] if filled else 0


def split_turns(lines: Sequence[TypedText]) -> Iterator[tuple[str, TypedText]]:
    """Each speaker with all that they say until another one speaks. A label keeps its first spelling."""
    opening = _LABEL.match(lines[0].clean) if lines else None
    counts = _count_labels([line.clean for line in lines])
    takes_turns = any(count > 1 and name[0].isupper() for name, count in counts.items())
    spellings: dict[str, str] = {}
    speaker, speech = "", list[TypedText]()
    for line in lines:
        label = _LABEL.match(line.clean)
        is_known = label and _name(label).casefold() in spellings and _name(label) not in _ONE_LETTER_WORDS
        if label and (is_known or _names_a_speaker(label, opening, counts, takes_turns)):
            line = line.after(label.end())
            name = spellings.setdefault(_name(label).casefold(), _name(label))
            if name != speaker:
                yield speaker, TypedText.join(speech)
                speaker, speech = name, []
        speech.append(line)
    yield speaker, TypedText.join(speech)


def _without_time_stamp(line: TypedText) -> TypedText:
    stamp = _TIME_STAMP.match(line.clean)
    return line.after(stamp.end() if stamp else 0)


def _header_lines(lines: Sequence[str]) -> set[int]:
    """The lines such as "Nome: Maria", and those beside them that have the same shape."""
    counts = _count_labels(lines)
    known, alike = set(), set()
    for index, line in enumerate(lines):
        if label := _LABEL.match(line):
            name, value = _name(label), line[label.end() :]
            following = "".join(lines[index + 1 : index + 2])
            # As in "Participante: 007". From someone who speaks again, it may be the answer "1945".
            is_code = re.fullmatch(r"[\d/-]+", value) and (counts[name] == 1 or not following)
            stands_alone = counts[name] == 1 and (not following or has_label(following))
            is_short = len(value.split()) <= _LONGEST_FIELD_WORDS and not re.search(r"[.!?…,;]$", value)
            is_field = label.lastgroup == "named" or (label.lastgroup == "role" and value.istitle())
            if is_code or name.lower() in HEADER_FIELDS:
                known.add(index)
            elif stands_alone and is_short and is_field and len(name) > len("INV"):
                alike.add(index)
    fields = known | alike
    blocks = (set(block) for is_field, block in groupby(range(len(lines)), fields.__contains__) if is_field)
    return set().union(*(block for block in blocks if block & known))


def _is_title(line: str, following: str, width: int) -> bool:
    if has_label(line):
        return False
    if len(line.split()) > _LONGEST_TITLE_WORDS or re.search(r"[.!?…](?!\w)|[,;]$", line):
        return False
    was_not_wrapped = len(line) < width / 2 and not following[:1].islower()
    return not following or has_label(following) or was_not_wrapped


def _names_a_speaker(
    label: re.Match[str], opening: re.Match[str] | None, counts: Counter[str], takes_turns: bool
) -> bool:
    """A line that starts "Resultado:" or "disse:" is speech, unless the text is laid out in turns."""
    name, shape = _name(label), label.lastgroup
    if shape in ("dashed", "parenthesised"):  # "E - então" may be a word and a dash, but "P - então" is not.
        opens_alike = opening is not None and opening.lastgroup == shape and len(counts) > 1
        is_no_word = re.match(r"[^AEIO]\d*\s", label[0])
        return (counts[name] > 1 and len(counts) > 1) or opens_alike or bool(is_no_word)
    if shape != "named" or name.isupper():
        return True
    if name[0].isupper():
        return opening is not None or takes_turns
    return opening is not None and _name(opening).islower() and len(counts) > 1


def _count_labels(lines: Sequence[str]) -> Counter[str]:
    return Counter(_name(label) for line in lines if (label := _LABEL.match(line)))


def _name(label: re.Match[str]) -> str:
    return next(filter(None, label.groups()))
