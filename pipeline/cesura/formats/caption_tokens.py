"""What captions show, cut at its spaces, with a time for each part."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, pairwise

from cesura.errors import CesuraError
from cesura.formats.timeline import Timeline
from cesura.transcript import MODEL, Span, Transcript, Word, clean_text

# Words beyond the first or last known time are taken to be said at this pace.
_USUAL_CHARACTERS_A_SECOND = 15
_MOST_WORDS_AFTER_TIMES = 20
_SENTENCE_MARK = re.compile(r"[\"'”’»)]* ?(?:[!?]|\.(?! ?\.))")


@dataclass(slots=True)
class Token:
    text: str
    word: Word
    """The word that it is, or that it was typed beside."""
    opens_sentence: bool = False
    is_label: bool = False
    start: float = 0
    end: float = 0
    has_known_start: bool = True
    """False where its start is an estimate."""

    @property
    def length(self) -> int:
        return len(clean_text(self.text))


def caption_tokens(transcript: Transcript, label: Callable[[str], str]) -> list[Token]:
    """`label` gives the text that opens a speaker's turn."""
    timeline = Timeline(transcript)
    timeline.require_times("a caption")
    of_words = list(_tokens_of_words(transcript.words, label))
    # Words between the same two known times, such as those of one caption, share the time between them.
    stretches = []
    for span, group in groupby(range(len(of_words)), timeline.around):
        places = list(group)
        if span[1] == math.inf and len(places) > _MOST_WORDS_AFTER_TIMES:
            raise timeline.untimed(range(places[0], places[-1] + 1))
        if tokens := [token for place in places for token in of_words[place]]:
            tokens[0].has_known_start = places[0] == 0 or timeline.can_cut(places[0])
            stretches.append((span, tokens))
    if not stretches:
        raise CesuraError(f"{transcript.id} has no words.")
    for number, (span, tokens) in enumerate(stretches):
        start, end = _closed(span, tokens, is_first=number == 0)
        # Nobody talks over themselves, but a recogniser's captions may stay up beside the next ones.
        for (next_start, _), following in stretches[number + 1 : number + 2]:
            if following[0].word.speaker == tokens[-1].word.speaker and start < next_start < end:
                end = next_start
        _spread(tokens, start, end)
    return [token for _, tokens in stretches for token in tokens]


def _tokens_of_words(words: Sequence[Word], label: Callable[[str], str]) -> Iterator[list[Token]]:
    carried: list[str] = []
    for place, word in enumerate(words):
        opens_turn = place == 0 or word.speaker != words[place - 1].speaker
        opens_sentence = opens_turn or _ends_sentence(words[place - 1]) or bool(carried)
        texts = (word.typed or word.text).split()
        cut = _new_speaker_sign(texts, word) if place + 1 < len(words) else len(texts)
        tokens = [Token(text, word) for text in carried + texts[:cut]]
        carried = texts[cut:]
        if opens_turn and word.speaker and (name := label(" ".join(word.speaker.split()))):
            tokens.insert(0, Token(name, word, is_label=True))
        yield [replace(first, opens_sentence=opens_sentence) for first in tokens[:1]] + tokens[1:]


def _ends_sentence(word: Word) -> bool:
    """A full stop that readers see ends a cue, even a recogniser's. That of "Mr." ends none."""
    if word.boundary_source == MODEL and word.text.endswith("."):
        return False
    return word.boundary or bool(word.text and _SENTENCE_MARK.match(word.typed.partition(word.text)[2]))


def _new_speaker_sign(texts: Sequence[str], word: Word) -> int:
    """Where ">>" or a dialogue's dash stands in what was typed after the word. It belongs to the next one."""
    for place, text in enumerate(texts[1:], 1):
        if text == ">>" or (text == "-" and _ends_sentence(word)):
            return place
    return len(texts)


def _closed(span: Span, tokens: Sequence[Token], is_first: bool) -> Span:
    start, end = span
    usual = sum(token.length + 1 for token in tokens) / _USUAL_CHARACTERS_A_SECOND
    if end == math.inf:
        end = start + usual
    elif is_first and tokens[0].word.start is None and not tokens[0].word.span:
        start = max(start, end - usual)
    return max(start, 0), max(start, end, 0)


def _spread(tokens: Sequence[Token], start: float, end: float) -> None:
    """In proportion to their lengths. A label was not said, and takes no time."""
    edges = [0, *accumulate(0 if token.is_label else token.length + 1 for token in tokens)]
    for token, (before, after) in zip(tokens, pairwise(edges), strict=True):
        token.start, token.end = (start + (end - start) * edge / (edges[-1] or 1) for edge in (before, after))
    for token in tokens[1:]:
        token.has_known_start = False
