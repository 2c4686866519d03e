"""Writing a table of results."""

from pathlib import Path
from typing import Any

import pandas as pd

from cesura.files import write_table


def write_results(rows: list[dict[str, Any]], columns: list[str], table: Path) -> None:
    """A row's `notes` become its `note`, and a column that it lacks is an empty cell."""
    cells = pd.DataFrame([row | {"note": " ".join(row["notes"])} for row in rows])
    write_table(cells.reindex(columns=columns).round(4), table)
