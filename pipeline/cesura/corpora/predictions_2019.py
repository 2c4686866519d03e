"""The predictions of Kafle's 2019 model, keyed to the Switchboard corpus."""

import csv
import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

import pandas as pd

from cesura.corpora.switchboard import name_utterance
from cesura.corpus import WORD_KEY
from cesura.errors import CesuraError
from cesura.text_files import read_text
from cesura.transcript import Transcript, Word, plain_form

_UNKNOWN_WORD = "$UNK$"


def match_predictions(path: Path, transcripts: Sequence[Transcript]) -> pd.DataFrame:
    """Refuses an utterance whose words or gold scores are not the corpus's own."""
    utterances = defaultdict(list)
    for transcript in transcripts:
        for position, word in enumerate(transcript.words):
            utterances[word.document].append((transcript.id, position, word))

    matched = []
    # A row is: word, id, gold, predicted. Empty rows part the utterances.
    for is_utterance, block in groupby(csv.reader(read_text(path).splitlines()), key=any):
        if not is_utterance:
            continue
        rows = list(block)
        name = _name_block(rows)
        words = utterances[name]
        if len(rows) != len(words) or not all(map(_is_same_word, rows, (word for *_, word in words))):
            raise CesuraError(f"{path} and the corpus differ in the words or scores of {name}.")
        for (recording, position, _), (*_, predicted) in zip(words, rows, strict=True):
            matched.append((recording, position, float(predicted)))
    return pd.DataFrame(matched, columns=[*WORD_KEY, "predicted"])


def _name_block(rows: Sequence[Sequence[str]]) -> str:
    """An id is conversation-side-line-word-flag, counted from 0. A few words have X in its place."""
    conversation, side, line, *_ = min(row[1] for row in rows).split("-")
    return name_utterance(f"sw{conversation}{side}", int(line) + 1)


def _is_same_word(row: Sequence[str], word: Word) -> bool:
    text, _, gold, _ = row
    same_score = word.importance is not None and math.isclose(float(gold), word.importance, abs_tol=1e-6)
    return same_score and (text == _UNKNOWN_WORD or plain_form(text) == word.form)
