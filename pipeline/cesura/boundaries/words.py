"""The table of words and features that every boundary model reads."""

from pathlib import Path

import pandas as pd

from cesura.corpus import WORD_KEY, read_scored_words
from cesura.errors import CesuraError
from cesura.files import read_table
from cesura.prosody.columns import FEATURE_COLUMNS
from cesura.transcript import plain_form


def read_words(corpus: Path, tags: Path | None = None, prosody: Path | None = None) -> pd.DataFrame:
    """A corpus's scored words, each document's together and in order.

    `last` marks a document's last word. It ends a sentence by definition, so no model learns from it.
    `untimed` marks the recordings for which prosody was asked and there is none.
    """
    words = read_scored_words(corpus)
    words = words.iloc[words.groupby("document", sort=False).ngroup().argsort(kind="stable")]
    words["form"] = words["word"].map(plain_form)
    words["last"] = ~words["document"].duplicated(keep="last")
    words["boundary"] = words["boundary"].astype(bool) | words["last"]
    for table, columns in [(tags, ["tag"]), (prosody, ["pause_after", *FEATURE_COLUMNS])]:
        if table:
            features = read_table(table, text=["recording"])[[*WORD_KEY, *columns]]
            words = words.merge(features, on=WORD_KEY, how="left", validate="one_to_one")
    words["untimed"] = False
    if prosody:
        words["untimed"] = (
            words[FEATURE_COLUMNS].isna().all(axis=1).groupby(words["recording"]).transform("all")
        )
    return words.reset_index(drop=True)


def part_to_learn_from(fold: pd.DataFrame, part: str) -> pd.DataFrame:
    """A fold's training or tuning words, less the recordings that lack the prosody asked for."""
    words = fold[(fold["part"] == part) & ~fold["untimed"]]
    if words.loc[~words["last"], "boundary"].nunique() < 2:
        what = "aligned document" if fold["untimed"].any() else "document"
        raise CesuraError(
            f"The {part} part of fold {fold['fold'].iloc[0]} has no {what} with several sentences of "
            "several words, so there is nothing to learn from. Add more, or change folds.tuning_share."
        )
    return words
