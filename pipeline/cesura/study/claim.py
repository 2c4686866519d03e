"""Taking a folder for a study's results, without touching anything of the user's in it."""

from pathlib import Path

from cesura.errors import CesuraError
from cesura.study.layout import EDITED, MEASURES, METHODS, MODELS, RECEIPT, RECORDINGS, REPORT, STATUS, WORK


def claim(out: Path) -> None:
    if out.exists() and not out.is_dir():
        raise CesuraError(f"{out} is a file. The results need a folder.")
    is_study = (out / WORK).is_dir() or any((out / RECORDINGS).glob(f"*/{RECEIPT}"))
    names = (STATUS, MEASURES, METHODS, REPORT, RECORDINGS, MODELS, EDITED)
    if not is_study and (taken := [name for name in names if (out / name).exists()]):
        raise CesuraError(
            f"{out} already holds {', '.join(taken)}, which Cesura did not write. Choose another folder."
        )
    (out / WORK).mkdir(parents=True, exist_ok=True)
