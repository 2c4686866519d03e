"""The one page behind report.html, `cesura review` and the numbers-only export."""

import hashlib
from base64 import b64encode
from functools import cache
from pathlib import Path
from typing import Any, Literal

import jinja2

from cesura.review.views import View

Mode = Literal["report", "review", "numbers"]

_STATIC = Path(__file__).with_name("static")
_SCRIPTS = ["helpers", "plots", "overview", "words", "transcript", "timeline", "player", "recording"]
_OWN_SCRIPTS = {
    "report": [*_SCRIPTS, "disk", "main"],
    "review": [*_SCRIPTS, "editing", "scoring", "served", "main"],
    "numbers": ["helpers", "plots", "overview", "numbers"],
}
# All else is forbidden, so the page cannot reach the network even by a fault of ours.
_SOURCES = {
    "report": "'self' file:; media-src 'self' file:",
    "review": "; media-src 'self'; connect-src 'self'",
    "numbers": "",
}


def render_page(study: View, mode: Mode) -> str:
    return _template().render(study=study, mode=mode, **_fixed_parts(mode))


@cache
def _template() -> jinja2.Template:
    return jinja2.Template(_read(_STATIC / "page.html"), autoescape=True, trim_blocks=True)


@cache
def _fixed_parts(mode: Mode) -> dict[str, Any]:
    # By name, d3 comes before the library that needs it.
    libraries = sorted((_STATIC / "vendor").glob("*.js"))
    own = "\n".join(['"use strict";', *(_read(_STATIC / f"{name}.js") for name in _OWN_SCRIPTS[mode])])
    scripts = [*map(_read, libraries), own]
    digests = (b64encode(hashlib.sha256(script.encode()).digest()).decode() for script in scripts)
    allowed = " ".join(f"'sha256-{digest}'" for digest in digests)
    return {
        "scripts": scripts,
        "style": _read(_STATIC / "page.css"),
        "licences": {file.stem: _read(file) for file in sorted((_STATIC / "vendor").glob("*.LICENSE"))},
        "policy": "default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'unsafe-inline'; "
        f"img-src data:; script-src {allowed} {_SOURCES[mode]}",
    }


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8")
