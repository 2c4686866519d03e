"""From words to the pieces that a network reads."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path

import numpy as np
import sentencepiece

TURN_PIECE = "▁-"
"""Stands between turns, as the dash of a dialogue does."""

# A longer word, such as an address, keeps its two ends.
_MOST_PIECES = 12


class Vocabulary:
    def __init__(self, file: Path) -> None:
        self._pieces = sentencepiece.SentencePieceProcessor(model_proto=file.read_bytes())
        self.opening, self.closing = self._pieces.bos_id(), self._pieces.eos_id()
        self.turn = self._pieces.piece_to_id(TURN_PIECE)

    def spell(self, forms: Sequence[str]) -> "Spellings":
        """The pieces of each of these words."""
        half = _MOST_PIECES // 2
        spellings = [
            ids[:half] + ids[half:][-half:] or [self._pieces.unk_id()]
            for ids in self._pieces.encode(list(forms), num_threads=1)
        ]
        return Spellings(spellings, self.turn)

    def unknown_share(self, forms: Sequence[str]) -> float:
        """The share of these words that have a letter with no piece."""
        unknown = self._pieces.unk_id()
        return float(np.mean([unknown in ids for ids in self._pieces.encode(list(forms), num_threads=1)]))


class Spellings:
    def __init__(self, spellings: Sequence[list[int]], turn: int) -> None:
        self._turn = turn
        self._lengths = np.array([len(ids) for ids in spellings])
        self._ends = np.cumsum(self._lengths)
        self._ids = np.fromiter(chain.from_iterable(spellings), np.int32)

    def join(self, words: np.ndarray, ends_turn: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pieces of a text, and the place of each word's last one. `words` index the spellings."""
        lengths = self._lengths[words]
        after = np.cumsum(lengths)
        sources = np.arange(after[-1]) + np.repeat(self._ends[words] - after, lengths)
        ids = np.insert(self._ids[sources], np.r_[0, after[ends_turn]], self._turn)
        return ids, after + np.cumsum(ends_turn) - ends_turn
