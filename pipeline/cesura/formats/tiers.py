"""Which tiers of a TextGrid or ELAN file hold speech, and whose it is."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, islice

from cesura.errors import CesuraError
from cesura.formats.source import Source
from cesura.formats.stretches import (
    Stretch,
    from_stretches,
    in_spoken_order,
    with_times,
    word_stretch,
    words_of,
)
from cesura.transcript import Span, Transcript

WORDS, SENTENCES, _UTTERANCES, _ANNOTATION = "words", "sentences", "utterances", "annotation"

_NAMES = {
    WORDS: r"words?|wrd|palavras?|tokens?|ort-mau",
    SENTENCES: r"sentences?|senten[çc]as?",
    _UTTERANCES: r"utterances?|utts?|transcripts?|transcription|transcri[çc][ãa]o|texto?|tx|speech|fala"
    r"|enunciados?|frases?|phrases?|ipus?|ort|ortho|orthography|ortografia|default",
    _ANNOTATION: r"phones?|phonemes?|phonetic|phon|phn|fones?|fonemas?|syllables?|syll?|s[íi]labas?"
    r"|tones?|tons|kan-mau|mau|pos|gloss(?:es)?|glosas?|translation|tradu[çc][ãa]o|ft|ref|comments?"
    r"|coment[áa]rios?|obs|notes?|notas?|gestures?|gestos?|events?|eventos?|noises?"
    r"|silences?|pauses?|pausas?|vowels?|vogais",
}
_SEPARATOR = r"[\s_@:/.-]+"
_SINGLE_WORD_SHARE, _MOST_OVERLAP_SHARE, _FEWEST_WORD_INTERVALS = 0.9, 0.5, 3
_ADVICE = "Choose with --tier (or tier=), by name or number, once for each speaker"


@dataclass(frozen=True)
class Tier:
    name: str
    number: int
    intervals: Sequence[tuple[Span, str]]
    """Those that have text, in order."""
    participant: str = ""
    language: str = ""
    has_own_times: bool = True
    """False where some annotations have only their parent's."""

    def __str__(self) -> str:
        return f'"{self.name}" ({self.number})'

    @property
    def kind(self) -> str:
        """What its name says that it holds, if anything."""
        return _split_name(self.name)[0]

    @property
    def speaker(self) -> str:
        return self.participant or _split_name(self.name)[1]

    @property
    def times_words(self) -> bool:
        if not self.has_own_times or self.kind in (WORDS, SENTENCES):
            return self.has_own_times and self.kind == WORDS
        # A listener's "yes" and "mhm" are utterances, whose edges are loose. Words run into each other.
        single = sum(len(text.split()) == 1 for _, text in self.intervals)
        starts = {start for (start, _), _ in self.intervals}
        touches = any(end in starts for (_, end), _ in self.intervals)
        return touches and single >= max(_FEWEST_WORD_INTERVALS, _SINGLE_WORD_SHARE * len(self.intervals))


def from_tiers(source: Source, tiers: Sequence[Tier]) -> Transcript:
    filled = [tier for tier in tiers if tier.intervals]
    chosen = _named_tiers(source, tiers) if source.tiers else _speech_tiers(source, filled)
    stretches = [stretch for own in _by_speaker(source, chosen) for stretch in _stretches(source, *own)]
    notes = []
    if not source.tiers and len(filled) > 1:
        left_out = [tier for tier in filled if tier not in chosen]
        notes = [f"Tiers read: {_listed(chosen)}." + f" Left out: {_listed(left_out)}." * bool(left_out)]
    languages = {tier.language for tier in chosen} - {""}
    transcript = from_stretches(
        source,
        in_spoken_order(stretches),
        is_recognised=False,
        header_language=languages.pop() if len(languages) == 1 else "",
        notes=notes,
    )
    segmented = {tier.speaker for tier in chosen if tier.kind == SENTENCES}
    # There the intervals alone are the sentences, whatever marks were left inside them.
    words = tuple(
        replace(word, boundary=False, mark="")
        if word.speaker in segmented and word.boundary and not word.boundary_source
        else word
        for word in transcript.words
    )
    is_segmented = bool(chosen) and all(tier.speaker in segmented for tier in chosen)
    return replace(transcript, words=words, is_segmented=is_segmented)


def _split_name(name: str) -> tuple[str, str]:
    """The kind and the speaker in names such as "Maria - words" and "tx@Maria"."""
    for layout in ("(?:{kind})()", "(.*?){separator}(?:{kind})", "(?:{kind}){separator}(.*)"):
        for kind, names in _NAMES.items():
            pattern = layout.format(kind=names, separator=_SEPARATOR)
            if match := re.fullmatch(pattern, name.strip(), re.IGNORECASE):
                return kind, match[1]
    return "", name.strip()


def _named_tiers(source: Source, tiers: Sequence[Tier]) -> list[Tier]:
    chosen: dict[int, Tier] = {}
    for wanted in source.tiers:
        found = [t for t in tiers if t.name == wanted] or [t for t in tiers if str(t.number) == wanted]
        if not found:
            raise source.error(f'it has no interval tier "{wanted}", only {_listed(tiers)}')
        if len(found) > 1:
            raise source.error(f"the tiers {_listed(found)} have the same name. Give --tier the number")
        if not found[0].intervals:
            raise source.error(f"the tier {found[0]} is empty")
        chosen[found[0].number] = found[0]
    return list(chosen.values())


def _speech_tiers(source: Source, tiers: Sequence[Tier]) -> list[Tier]:
    """For each speaker, the words and sentences, or else the one tier that is left."""
    candidates = [tier for tier in tiers if tier.kind != _ANNOTATION]
    if tiers and not candidates:
        raise source.error(f"none of the tiers {_listed(tiers)} seems to hold speech. {_ADVICE}")
    chosen: list[Tier] = []
    for speaker in dict.fromkeys(tier.speaker for tier in candidates):
        own = [tier for tier in candidates if tier.speaker == speaker]
        best = (
            [tier for tier in own if tier.kind == SENTENCES or (tier.kind == WORDS and tier.has_own_times)]
            or [tier for tier in own if tier.kind == _UTTERANCES]
            or [tier for tier in own if tier.has_own_times]
            or own
        )
        if max(Counter(tier.kind for tier in best).values()) > 1:
            raise _ambiguous(source, best)
        if [tier.kind for tier in best] == [WORDS]:
            # Utterances with the same words add their punctuation.
            agreeing = (t for t in own if t.kind != WORDS and _first_difference(source, t, best[0]) is None)
            best = [*islice(agreeing, 1), *best]
        chosen += best
    for one, other in combinations(chosen, 2):
        # People take turns. A tier that runs alongside another one is more likely to describe it.
        are_named = all(tier.participant or (tier.kind and tier.speaker) for tier in (one, other))
        if (
            one.speaker != other.speaker
            and not are_named
            and _overlap_share(one, other) > _MOST_OVERLAP_SHARE
        ):
            raise _ambiguous(source, [one, other])
    return chosen


def _ambiguous(source: Source, tiers: Sequence[Tier]) -> CesuraError:
    return source.error(f"it is not clear which of the tiers {_listed(tiers)} hold the speech. {_ADVICE}")


def _overlap_share(one: Tier, other: Tier) -> float:
    """Of the shorter tier's speech."""
    first, second = (
        [span for span, text in tier.intervals if word_stretch(text, "", span).text] for tier in (one, other)
    )
    durations = _covered_seconds(first), _covered_seconds(second)
    return (sum(durations) - _covered_seconds(first + second)) / min(durations) if min(durations) else 0


def _covered_seconds(spans: Sequence[Span]) -> float:
    covered, reached = 0.0, float("-inf")
    for start, end in sorted(spans):
        covered += max(0, end - max(start, reached))
        reached = max(reached, end)
    return covered


def _by_speaker(source: Source, tiers: Sequence[Tier]) -> Iterator[list[Tier]]:
    """Each speaker's one tier, or their text and its words in that order."""
    for speaker in dict.fromkeys(tier.speaker for tier in tiers):
        own = sorted((tier for tier in tiers if tier.speaker == speaker), key=lambda tier: tier.kind == WORDS)
        if len(own) == 1 or [tier.kind == WORDS for tier in own] == [False, True]:
            yield own
        elif len({tier.name for tier in own}) == 1:
            yield from ([replace(tier, participant=f"{tier.name} {tier.number}")] for tier in own)
        else:
            raise source.error(f"the tiers {_listed(own)} are one speaker's. Choose one of them")


def _stretches(source: Source, tier: Tier, word_tier: Tier | None = None) -> list[Stretch]:
    if word_tier and (span := _first_difference(source, tier, word_tier)):
        raise source.error(
            f"the tiers {tier} and {word_tier} have different words between {span[0]:g} and {span[1]:g} s. "
            "Make them agree, or choose one with --tier"
        )
    if word_tier or tier.kind == SENTENCES:
        return _with_word_tier(tier, word_tier)
    stretches = [word_stretch(text, tier.speaker, span) for span, text in tier.intervals]
    return stretches if tier.times_words else [replace(stretch, word_times=None) for stretch in stretches]


def _with_word_tier(tier: Tier, word_tier: Tier | None) -> list[Stretch]:
    """The first tier has the text, with any words that have no times. The word tier adds times."""
    speaker, starts = tier.speaker, [start for (start, _), _ in tier.intervals]
    inside: list[list[Stretch]] = [[] for _ in starts]
    for span, text in word_tier.intervals if word_tier else ():
        inside[max(bisect_right(starts, sum(span) / 2) - 1, 0)].append(word_stretch(text, speaker, span))
    return [
        Stretch(text, speaker, span, ends_sentence=tier.kind == SENTENCES, timed_words=tuple(timed))
        for (span, text), timed in zip(tier.intervals, inside, strict=True)
    ]


def _first_difference(source: Source, tier: Tier, word_tier: Tier) -> Span | None:
    """The first interval whose text lacks a word that the word tier has there."""
    language = source.language(tier.language, " ".join(text for _, text in tier.intervals))
    for stretch in _with_word_tier(tier, word_tier):
        untimed = words_of([replace(stretch, timed_words=())], language)
        if with_times(untimed, words_of(stretch.timed_words, language)) is None:
            return stretch.span
    return None


def _listed(tiers: Sequence[Tier]) -> str:
    return ", ".join(map(str, tiers))
