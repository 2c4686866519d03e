"""`cesura score`: recognisers against a reference."""

import json
import sys
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from cesura.errors import CesuraError
from cesura.scoring import normalise, tables
from cesura.scoring.intervals import bootstrap
from cesura.scoring.report import as_page, as_text
from cesura.scoring.systems import score_systems
from cesura.text_files import as_text_cell

_PASSAGES_IN_TEXT, _PASSAGES_ON_PAGE = 5, 50


def score(options: Namespace) -> str | int:
    if options.table and options.format == "html":
        raise CesuraError("--table gives CSV or JSON, not a page.")
    for path in (options.reference, *options.hypotheses):
        if not path.exists():
            raise CesuraError(f"{path} does not exist.")
    systems = dict(zip(_names(options.hypotheses), options.hypotheses, strict=True))
    scores = score_systems(
        options.reference, systems, options.lang, importance=options.importance, model=options.model
    )
    intervals = bootstrap(scores)
    notes = list(dict.fromkeys(note for each in scores for note in each.notes))
    for note in notes:
        print(f"cesura: {note}", file=sys.stderr)
    if options.format == "html":
        return as_page(scores, intervals, options.top or _PASSAGES_ON_PAGE, notes)
    if options.format == "text" and not options.table:
        return as_text(scores, intervals, options.top or _PASSAGES_IN_TEXT)

    rows = {
        "systems": tables.system_rows(scores, intervals),
        "differences": tables.difference_rows(scores, intervals),
        "recordings": tables.recording_rows(scores),
        "errors": tables.error_rows(scores),
        "normalised": tables.normalised_rows(scores),
    }
    if options.format != "json":
        return _as_csv(list(rows[options.table or "systems"]))
    if options.table:
        return json.dumps(list(rows[options.table]), ensure_ascii=False)
    about = {"notes": notes, "intervals": intervals.method, "normalisation": normalise.SUMMARY}
    return json.dumps({name: list(table) for name, table in rows.items()} | about, ensure_ascii=False)


def _names(paths: Sequence[Path]) -> list[str]:
    """The shortest names that tell the systems apart."""
    stems = [path.resolve().name if path.is_dir() else path.stem for path in paths]
    for names in (stems, [path.name for path in paths], list(map(str, paths))):
        if all(names) and len(set(names)) == len(paths):
            return names
    return [f"{name} ({number})" for number, name in enumerate(stems, 1)]


def _as_csv(rows: list[tables.Row]) -> str | int:
    """A table without rows prints nothing."""
    cells = pd.DataFrame(rows, dtype=object).map(lambda v: int(v) if isinstance(v, bool) else as_text_cell(v))
    return cells.to_csv(index=False, lineterminator="\n").removesuffix("\n") if rows else 0
