"""Word importance scores that people type into a spreadsheet."""

import re
from collections.abc import Mapping, Sequence
from itertools import groupby
from pathlib import Path

import pandas as pd

from cesura.corpora.problems import refuse_if_any
from cesura.corpus import write_corpus
from cesura.errors import CesuraError
from cesura.languages import likelier_language
from cesura.spreadsheets import Spreadsheet, read_spreadsheet
from cesura.transcript import Transcript, Word, clean_text, plain_form

_REQUIRED = ("word", "importance")
_COLUMNS = ("conversation", "utterance", *_REQUIRED)
_ASK_ABOUT_COMMA = 'Is a decimal comma without "quotes"?'
_NUMBER = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)


def read_scores(path: Path) -> pd.DataFrame:
    """The columns conversation, utterance, word, importance and row, which is the spreadsheet's row number.

    A conversation or utterance column that the file lacks is "" throughout.
    """
    sheet, header = _read_sheet(path)
    # A decimal comma must not spill unseen into a column that has no name.
    width = sheet.width
    rows = [(number, list(map(clean_text, cells))) for number, cells in sheet.rows]
    place = header.index("importance")
    has_decimals = any(re.search("[.,]", "".join(cells[place : place + 1])) for _, cells in rows)
    scores, problems = [], []
    for number, cells in rows:
        typed = {
            name: cell
            for name, cell in zip(header, cells + [""] * len(header), strict=False)
            if name in _COLUMNS
        }
        looks_split = re.fullmatch(r"[01],\d+", ",".join(cells[place : place + 2]))
        if any(cells[width:]):
            problems.append(f"Row {number} has more cells than the header. {_ASK_ABOUT_COMMA}")
        elif looks_split and (len(cells) > len(header) or not has_decimals):
            problems.append(f"Row {number} has a whole score with digits after it. {_ASK_ABOUT_COMMA}")
        elif problem := _find_problem(typed):
            problems.append(f"Row {number} {problem}.")
        else:
            scores.append({"conversation": "", "utterance": "", **typed, "row": number})
    refuse_if_any(problems, path)
    if not scores:
        raise CesuraError(f"{path} has no scores below its header.")
    table = pd.DataFrame(scores, columns=[*_COLUMNS, "row"])
    return table.assign(importance=table["importance"].map(_read_number))


def prepare_scores(*, scores: Path, language: str, corpus: Path) -> None:
    """Each conversation is one recording and one participant, and each utterance one document."""
    table = read_scores(scores)
    _refuse_scattered_utterances(table, scores)
    if other := likelier_language(list(table["word"].map(plain_form)), language):
        raise CesuraError(f"{scores} reads as {other}, but the corpus's language is {language}.")
    transcripts = []
    for conversation, rows in table.groupby("conversation", sort=False):
        name = _as_file_name(str(conversation) or scores.stem)
        words = tuple(
            Word(word, document=f"{name}/{utterance}" if utterance else name, importance=importance)
            for utterance, word, importance in rows[["utterance", "word", "importance"]].itertuples(False)
        )
        transcripts.append(Transcript(name, language, words, participant=name))
    write_corpus(transcripts, corpus)


def _read_sheet(path: Path) -> tuple[Spreadsheet, list[str]]:
    """The sheet, and its columns' names in lower case."""
    sheet = read_spreadsheet(path, lambda cells: set(_REQUIRED) <= set(_names(cells)))
    if sheet is None:
        raise CesuraError(
            f"{path} has no header row with the columns word and importance. Save it as CSV with both."
        )
    header = _names(sheet.header)
    if repeated := [name for name in _COLUMNS if header.count(name) > 1]:
        raise CesuraError(f"{path}, row {sheet.header_row}: there are two columns named {repeated[0]}.")
    return sheet, header


def _names(cells: Sequence[str]) -> list[str]:
    return [clean_text(cell).lower() for cell in cells]


def _find_problem(typed: Mapping[str, str]) -> str | None:
    if empty := [name for name, cell in typed.items() if not cell]:
        return f"has no {' and no '.join(empty)}"
    if "\n" in typed["word"]:
        return 'has a word that runs over several lines. Look for a lone "'
    score = typed["importance"]
    if not _NUMBER.fullmatch(score):
        return "has an importance that is not a number"
    if not 0 <= _read_number(score) <= 1:
        return f"has the importance {score}, which is not between 0 and 1"
    return None


def _read_number(cell: str) -> float:
    """No score reaches a thousand, so a comma can only be a decimal one."""
    return float(cell.replace(",", "."))


def _refuse_scattered_utterances(table: pd.DataFrame, path: Path) -> None:
    """A sheet that was sorted by word or by score has lost its word order."""
    seen = set()
    for key, rows in groupby(table.itertuples(), key=lambda row: (row.conversation, row.utterance)):
        if key in seen:
            raise CesuraError(
                f"{path}, row {next(rows).row}: an earlier utterance goes on here, after another one. "
                "Keep the rows in spoken order, and give each utterance its own number."
            )
        seen.add(key)


def _as_file_name(name: str) -> str:
    return re.sub(r"[%/\\]|^\.", lambda character: f"%{ord(character[0]):02X}", name)
