"""TalkBank's CHAT. Each utterance is a sentence that a person marked."""

import re
from dataclasses import replace

from cesura.formats.chat_syntax import Utterance, parse_records, parse_speech
from cesura.formats.source import Source, counted_notes
from cesura.formats.stretches import build_transcript, ending_sentence, with_times
from cesura.transcript import Transcript, Word, mark_of

WORD_TIME_TIERS = ("%wor", "%xwor")


def read_chat(source: Source) -> Transcript:
    words: list[Word] = []
    mismatched = 0
    for utterance in parse_records(source):
        if not isinstance(utterance, Utterance):
            continue
        spelled = [Word(word.spelling) for word in utterance.words]
        timed = with_times(spelled, _timed_words(utterance, source))
        mismatched += timed is None
        if words and (not utterance.words or utterance.opens_with_sound):
            words[-1] = replace(words[-1], precedes_sound=True)
        for word, times in zip(_words(utterance), timed or spelled, strict=True):
            words.append(replace(word, start=times.start, end=times.end))
    header = re.search(r"^@Languages:\s*([\w-]+)", source.text, re.MULTILINE)
    language = source.language(header[1] if header else "", " ".join(word.text for word in words))
    notes = counted_notes({"utterance(s) differ from their %wor tier, whose times are not used.": mismatched})
    transcript = build_transcript(source, language, words, notes)
    return replace(transcript, is_segmented=True, chat_source=source.text)


def _words(utterance: Utterance) -> list[Word]:
    words = [
        Word(
            word.text,
            utterance.speaker,
            mark="," * ("," in word.tokens),
            typed=" ".join(word.tokens),
            span=word.span,
            precedes_sound=word.precedes_sound,
        )
        for word in utterance.words
    ]
    if words:
        typed = " ".join(filter(None, [words[-1].typed, utterance.terminator, *utterance.postcodes]))
        words[-1] = ending_sentence(replace(words[-1], typed=typed), mark_of(utterance.terminator))
    return words


def _timed_words(utterance: Utterance, source: Source) -> list[Word]:
    """On a %wor tier, a bullet times only the word just before it."""
    listed = parse_speech(Utterance("", ""), utterance.tier(*WORD_TIME_TIERS) or "", source).words
    return [
        Word(w.text, start=w.span[0], end=w.span[1]) if w.span and w.touches_bullet else Word(w.text)
        for w in listed
    ]
