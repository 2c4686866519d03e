"""CHAT, with bullets where times are known. A file that was read as CHAT keeps all that it held."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from itertools import pairwise
from urllib.parse import quote

from cesura.errors import CesuraError
from cesura.formats.chat_reader import WORD_TIME_TIERS
from cesura.formats.chat_syntax import BULLET, TYPED_CODE, Utterance, parse_records, parse_speech, spoken_text
from cesura.formats.source import THREE_LETTER_CODES, Source, Written, counted_notes
from cesura.formats.timeline import Timeline
from cesura.transcript import Span, Transcript, Word, clean_text, mark_of

_ROLES = {
    "PAR": "Participant",
    "INV": "Investigator",
    "CHI": "Target_Child",
    "MOT": "Mother",
    "FAT": "Father",
}
_LONGEST_CODE = 7


def write_chat(transcript: Transcript) -> Written:
    lines, counts = _rewritten(transcript) if transcript.chat_source else _written_anew(transcript)
    return Written("\n".join(_with_media(lines, transcript.id)) + "\n", counted_notes(counts))


def _written_anew(transcript: Transcript) -> tuple[list[str], dict[str, int]]:
    words, timeline = transcript.words, Timeline(transcript)
    codes = _speaker_codes([word.speaker for word in words] or [""])
    language = THREE_LETTER_CODES.get(transcript.language, transcript.language)
    language = language if len(language) == len("und") else "und"
    roles = {code: _ROLES.get(code, "Unidentified") for code in codes.values()}
    names = {code: _plain_name(speaker) if speaker != code else "" for speaker, code in codes.items()}
    participants = ", ".join(
        " ".join(filter(None, [code, names[code], role])) for code, role in roles.items()
    )
    lines = ["@UTF8", "@Begin", f"@Languages:\t{language}", f"@Participants:\t{participants}"]
    lines += [f"@ID:\t{language}|cesura|{code}|||||{role}|||" for code, role in roles.items()]
    for run in _runs(range(len(words)), [word.boundary for word in words], words):
        last = words[run[-1]]
        terminator = "?" if last.mark == "?" else "!" if "!" in _around(last)[1] else "."
        tokens = [token for place in run for token in _tokens(words[place])]
        lines += _utterance(codes[last.speaker], tokens, terminator, run, words, timeline)
    numerals = sum(any(map(str.isdigit, word.text)) for word in words)
    return [*lines, "@End"], {"word(s) have digits, which CLAN's CHECK asks you to spell out.": numerals}


def _rewritten(transcript: Transcript) -> tuple[list[str], dict[str, int]]:
    words, timeline = transcript.words, Timeline(transcript)
    records = parse_records(Source(transcript.chat_source, transcript.id, transcript.id))
    utterances = [record for record in records if isinstance(record, Utterance)]
    if [(w.text, u.speaker) for u in utterances for w in u.words] != [(w.text, w.speaker) for w in words]:
        raise CesuraError(
            f"The words of {transcript.id} are no longer those of its CHAT file. Clear chat_source."
        )
    ends = _writable_ends(records, words)
    lines: list[str] = []
    joined: list[Utterance] = []
    start = stop = outdated = 0
    for record in records:
        if isinstance(record, str):
            lines.append(record)
            continue
        joined.append(record)
        stop += len(record.words)
        if record.words and not ends[stop - 1]:
            continue
        run = range(start, stop)
        if len(joined) == 1 and not any(ends[place] for place in run[:-1]):
            lines += _kept(record, run, words, timeline)
        else:
            lines += _resegmented(joined, run, ends, words, timeline)
            outdated += sum(len(utterance.dependent_tiers) for utterance in joined)
        joined, start = [], stop
    refused = sum(end != word.boundary for end, word in zip(ends, words, strict=True))
    return lines, {
        "change(s) of boundary are not written, since they would break CHAT's codes.": refused,
        "dependent tier(s) of resegmented utterances are kept as comments.": outdated,
    }


def _writable_ends(records: Sequence[Utterance | str], words: Sequence[Word]) -> list[bool]:
    """The boundaries, but for changes that would cut a group, move a header or alter a code's scope."""
    ends: list[bool] = []
    for record, following in pairwise([*records, ""]):
        if isinstance(record, Utterance) and record.words:
            for word in record.words[:-1]:
                ends.append(words[len(ends)].boundary and not word.is_tied and not _has_codes(record))
            can_join = (
                isinstance(following, Utterance)
                and bool(following.words)
                and following.speaker == record.speaker
                and not (_has_codes(record) or _has_codes(following) or record.terminator.startswith("+"))
            )
            ends.append(words[len(ends)].boundary or not can_join)
    return ends


def _has_codes(utterance: Utterance) -> bool:
    return utterance.has_precodes or bool(utterance.postcodes)


def _kept(utterance: Utterance, run: range, words: Sequence[Word], timeline: Timeline) -> list[str]:
    lines = [utterance.main_tier, *utterance.dependent_tiers]
    if run and BULLET not in utterance.main_tier and (bullet := _bullet(timeline.exact(run))):
        lines[0] = lines[0].rstrip() + bullet
    if utterance.tier(*WORD_TIME_TIERS) is None:
        lines += _word_times(utterance, words[run.start : run.stop])
    return lines


def _resegmented(
    utterances: Sequence[Utterance],
    whole: range,
    ends: Sequence[bool],
    words: Sequence[Word],
    timeline: Timeline,
) -> Iterator[str]:
    source = [(w, u.terminator if w is u.words[-1] else "") for u in utterances for w in u.words]
    for run in _runs(whole, ends, words):
        own = source[run.start - whole.start : run.stop - whole.start]
        terminator = own[-1][1] or ("?" if words[run[-1]].mark == "?" else ".")
        tokens = [token for word, _ in own for token in word.tokens]
        yield from _utterance(utterances[0].speaker, tokens, terminator, run, words, timeline)
    # Tiers such as %mor go word by word with the old utterances, and a new one may have no bullet.
    for utterance in utterances:
        if utterance.dependent_tiers or BULLET in utterance.main_tier:
            for tier in [utterance.main_tier, *utterance.dependent_tiers]:
                yield f"@Comment:\tBefore resegmenting: {' '.join(tier.replace(BULLET, '').split())}"


def _runs(whole: range, ends: Sequence[bool], words: Sequence[Word]) -> list[range]:
    gaps = [gap for gap in whole[1:] if ends[gap - 1] or words[gap - 1].speaker != words[gap].speaker]
    return [range(*edges) for edges in pairwise([whole.start, *gaps, whole.stop])] if whole else []


def _utterance(
    speaker: str, tokens: list[str], terminator: str, run: range, words: Sequence[Word], timeline: Timeline
) -> list[str]:
    speech = " ".join(tokens).removesuffix(" ,")
    main_tier = f"*{speaker}:\t{speech} {terminator}{_bullet(timeline.exact(run))}"
    parsed = parse_speech(
        Utterance(speaker, main_tier), f"{speech} {terminator}", Source("", "The output", "")
    )
    return [main_tier, *_word_times(parsed, words[run.start : run.stop])]


def _word_times(utterance: Utterance, words: Sequence[Word]) -> list[str]:
    listed = " ".join(
        written.spelling + _bullet(None if word.start is None or word.end is None else (word.start, word.end))
        for written, word in zip(utterance.words, words, strict=True)
        if written.spelling
    )
    return [f"%wor:\t{listed} {utterance.terminator}".rstrip()] if BULLET in listed else []


def _bullet(span: Span | None) -> str:
    start, end = (round(seconds * 1000) for seconds in span or (0, 0))
    return f" {BULLET}{start}_{end}{BULLET}" if 0 <= start < end else ""


def _tokens(word: Word) -> list[str]:
    """The transcriber's notes around a word become comments."""
    before, after = _around(word)
    notes = [" ".join(re.sub(r"[^\w' -]", " ", text).split()) for text in (before, after)]
    opening, closing = ([f"[^ {note}]"] if any(map(str.isalnum, note)) else [] for note in notes)
    return [*opening, _spelling(word.text), *closing, *[","] * (mark_of(after[:2]) == ",")]


def _around(word: Word) -> tuple[str, str]:
    before, _, after = (word.typed or word.text).partition(word.text)
    return before, after


def _spelling(text: str) -> str:
    """What CHAT would take for markup is left out of the word, which then follows in a comment."""
    safe = "".join(c for c in clean_text(text) if unicodedata.category(c)[0] in "LMN" or c in "'-").strip("-")
    safe = safe if spoken_text(safe) == safe and safe else "xxx"
    if spoken_text(safe) == text:
        return text
    escaped = "".join(quote(c) if c in "[]<>%" or c.isspace() or not c.isprintable() else c for c in text)
    return f"{safe} {TYPED_CODE}{escaped}]"


def _speaker_codes(speakers: Sequence[str]) -> dict[str, str]:
    codes: dict[str, str] = {}
    for speaker in dict.fromkeys(speakers):
        letters = re.sub(r"[^A-Z\d]", "", unicodedata.normalize("NFD", speaker).upper()) or "UNK"
        code, number = letters if len(letters) <= _LONGEST_CODE else letters[:3], 1
        while code in codes.values():
            number += 1
            code = f"{letters[:3]}{number}"
        codes[speaker] = code
    return codes


def _plain_name(name: str) -> str:
    return re.sub(r"[^\w-]+", "_", clean_text(name))


def _with_media(lines: list[str], name: str) -> list[str]:
    """Bullets need a linked recording, which CLAN expects to be named as the transcript is."""
    if not any(BULLET in line for line in lines if line.startswith(("*", "%wor"))):
        return lines
    if any(line.startswith("@Media:") for line in lines):
        return [re.sub(r"^(@Media:.*), *unlinked$", r"\1", line) for line in lines]
    place = max((place for place, line in enumerate(lines, 1) if line.startswith("@ID:")), default=0)
    media = re.sub(r"[\s,]+", "_", name)
    return [*lines[:place], f"@Media:\t{media}, audio", *lines[place:]] if place else lines
