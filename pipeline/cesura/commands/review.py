"""`cesura review` and `cesura export`."""

import signal
import sys
import tempfile
import threading
import webbrowser
from argparse import Namespace
from pathlib import Path
from urllib.parse import urlencode

from cesura.errors import CesuraError
from cesura.review.numbers import KEY, export_numbers
from cesura.review.open_study import OpenStudy
from cesura.review.raters import rater_name
from cesura.review.server import listen
from cesura.study.layout import METHODS, WORK


def review(options: Namespace) -> int:
    fragment = f"#{urlencode({'rater': rater_name(options.rater)})}" if options.rater is not None else ""
    study = OpenStudy(_study_folder(options.out))
    server, address = listen(study, options.port)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # Other users of the machine can read a browser's arguments, so the address goes in a private file.
    with tempfile.NamedTemporaryFile("w", suffix=".html", dir=study.out / WORK) as opener:
        print(f'<meta http-equiv="refresh" content="0; url={address}{fragment}">', file=opener, flush=True)
        print(f"{address}{fragment}\nEach edit is saved at once. Press Ctrl+C to stop.", flush=True)
        if not options.no_browser:
            threading.Thread(target=webbrowser.open, args=[Path(opener.name).as_uri()], daemon=True).start()
        server.serve_forever()
    faults = study.close()
    for recording, fault in faults.items():
        print(
            f"cesura: The edits of {recording} are saved, but not yet in its files. {fault}", file=sys.stderr
        )
    return int(bool(faults))


def export(options: Namespace) -> str:
    export_numbers(_study_folder(options.out), options.destination, options.keep)
    return (
        f"The numbers are in {options.destination}. Keep {options.out / KEY}, which names the codes, private."
    )


def _study_folder(out: Path) -> Path:
    if not (out / METHODS).is_file():
        raise CesuraError(f"{out} holds no study. Give the folder that `cesura process --out` wrote.")
    return out
