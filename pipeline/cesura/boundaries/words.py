"""The table of words and features that every boundary model reads."""

from functools import cache
from pathlib import Path

import pandas as pd

from cesura.corpus import WORD_KEY, read_scored_words
from cesura.errors import CesuraError
from cesura.files import read_table
from cesura.prosody.columns import FEATURE_COLUMNS
from cesura.transcript import plain_form

# Models read an untimed word as one with no pause, so many of them would bias the scores.
_MOST_UNTIMED_SHARE = 0.1
_MOST_NAMED = 5


def read_words(corpus: Path, tags: Path | None = None, prosody: Path | None = None) -> pd.DataFrame:
    """A corpus's scored words, each document's together and in order.

    `last` marks the last word of a document or turn. It always ends a sentence, so no model learns from it.
    `untimed` marks the words for which prosody was asked and there is none.
    """
    words = read_scored_words(corpus)
    words = words.iloc[words.groupby("document", sort=False).ngroup().argsort(kind="stable")]
    words["form"] = words["word"].map(cache(plain_form))
    words["last"] = ~words["document"].duplicated(keep="last") | _ends_turn(words)
    words["boundary"] = words["boundary"].astype(bool) | words["last"]
    for table, columns in [(tags, ["tag"]), (prosody, ["start", "end", "pause_after", *FEATURE_COLUMNS])]:
        if table:
            features = read_table(table, text=["recording"])[[*WORD_KEY, *columns]]
            words = words.drop(columns=columns, errors="ignore").merge(
                features, on=WORD_KEY, how="left", validate="one_to_one"
            )
    words["untimed"] = words[FEATURE_COLUMNS].isna().all(axis=1) if prosody else False
    return words.reset_index(drop=True)


def poorly_timed(words: pd.DataFrame) -> pd.Series:
    """For each word, whether too little of its recording is aligned to use its prosody."""
    return words.groupby("recording")["untimed"].transform("mean") > _MOST_UNTIMED_SHARE


def describe_poorly_timed(words: pd.DataFrame) -> str:
    """A sentence that names those recordings; empty if there are none."""
    names = list(words.loc[poorly_timed(words), "recording"].unique())
    if not names:
        return ""
    more = f" and {len(names) - _MOST_NAMED} more" if names[_MOST_NAMED:] else ""
    return (
        f"Over {_MOST_UNTIMED_SHARE:.0%} of the words have no aligned audio in "
        f"{', '.join(names[:_MOST_NAMED])}{more}. See alignment/recordings.csv."
    )


def part_to_learn_from(fold: pd.DataFrame, part: str) -> pd.DataFrame:
    """A fold's training or tuning words, less the recordings that lack the prosody asked for."""
    words = fold[fold["part"] == part]
    usable = words[~poorly_timed(fold)[words.index]]
    if usable.loc[~usable["last"], "boundary"].nunique() < 2:
        advice = describe_poorly_timed(words) or "Add more, or raise folds.tuning_share."
        raise CesuraError(
            f"The {part} part of fold {fold['fold'].iloc[0]} has no usable document with several "
            f"sentences of several words, so there is nothing to learn from. {advice}"
        )
    return usable


def _ends_turn(words: pd.DataFrame) -> pd.Series:
    """Among labelled turns, skipped positions are those of a speaker who is left out."""
    following = words[["speaker", "position"]].shift(-1)
    interrupted = (following["speaker"] != words["speaker"]) | (following["position"] > words["position"] + 1)
    return (words["speaker"] != "") & interrupted
