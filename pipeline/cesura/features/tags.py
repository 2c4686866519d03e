"""Part-of-speech tags from spaCy."""

from functools import cache
from itertools import groupby
from pathlib import Path

import spacy
from spacy.tokens import Doc

from cesura.corpus import WORD_KEY, read_scored_words
from cesura.files import write_table
from cesura.languages import LANGUAGES
from cesura.transcript import Transcript, plain_form

# The parser would add nothing to the tags, and its memory grows with the text.
_UNUSED = ["parser", "senter", "ner", "lemmatizer"]


def tag_words(*, corpus: Path, language: str, tags: Path) -> None:
    """Writes one universal tag for each scored word."""
    tagger = _load(language)
    words = read_scored_words(corpus)
    words["form"] = words["word"].map(plain_form)
    words["tag"] = words.groupby("document")["form"].transform(lambda forms: _tag(tagger, list(forms)))
    write_table(words[[*WORD_KEY, "form", "tag"]], tags)


def tag_turns(transcript: Transcript) -> list[str]:
    """One universal tag for each word. No punctuation or boundary plays a part."""
    tagger = _load(transcript.language)
    turns = ([word.form for word in turn] for _, turn in groupby(transcript.words, lambda word: word.speaker))
    return [tag for forms in turns for tag in _tag(tagger, forms)]


@cache
def _load(language: str) -> spacy.Language:
    return spacy.load(LANGUAGES[language].spacy_model, exclude=_UNUSED)


def _tag(tagger: spacy.Language, forms: list[str]) -> list[str]:
    # The tagger learned on pieces such as "do" + "n't". A word takes the tag of its first piece.
    pieces: list[str] = []
    first_pieces = []
    for form in forms:
        first_pieces.append(len(pieces))
        pieces.extend(token.text for token in tagger.tokenizer(form))
    tagged = tagger(Doc(tagger.vocab, words=pieces))
    return [tagged[index].pos_ or "X" for index in first_pieces]
