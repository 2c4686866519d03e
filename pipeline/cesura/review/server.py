"""The server of `cesura review`. It listens on loopback, and answers its own page only."""

import logging
import secrets
import socket
from typing import Annotated, Any

from flask import Blueprint, Flask, Response, abort, jsonify, request, send_file
from pydantic import BaseModel, Field, NonNegativeInt, StrictBool, ValidationError
from werkzeug.serving import BaseWSGIServer, make_server

from cesura.errors import CesuraError
from cesura.review.open_study import OpenStudy
from cesura.review.page import render_page
from cesura.review.raters import rater_name

_LOOPBACK = "127.0.0.1"
_LARGEST_REQUEST_BYTES = 32 << 20
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class _Edits(BaseModel, extra="forbid"):
    texts: list[str]
    boundaries: dict[NonNegativeInt, StrictBool | None] = {}
    scores: dict[NonNegativeInt, Annotated[float, Field(ge=0, le=1, strict=True)] | None] = {}


def listen(study: OpenStudy, port: int) -> tuple[BaseWSGIServer, str]:
    """The server, and the address of its page. Port 0 is any free one."""
    # The token is in the path, since a cookie would also go to every other port of this machine.
    token = secrets.token_urlsafe(24)
    logging.getLogger("werkzeug").setLevel(logging.ERROR)  # Its log would hold the token and file names.
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except (OSError, OverflowError):
        raise CesuraError(f"Port {port} cannot be used. Leave out --port, and a free one is found.") from None
    with listener:
        server = make_server(_LOOPBACK, port, _application(study, token), threaded=True, fd=listener.fileno())
        return server, f"http://{_LOOPBACK}:{listener.getsockname()[1]}/{token}/"


def _application(study: OpenStudy, token: str) -> Flask:
    application = Flask(__name__, static_folder=None)
    application.config["MAX_CONTENT_LENGTH"] = _LARGEST_REQUEST_BYTES
    application.register_blueprint(_routes(study), url_prefix=f"/{token}")

    @application.before_request
    def refuse_strangers() -> None:
        has_token = secrets.compare_digest(request.path.split("/")[1].encode(), token.encode())
        # Another site can point its own name at this machine. The port may differ, behind a tunnel.
        is_local = request.host.partition(":")[0] in (_LOOPBACK, "localhost")
        own = f"http://{request.host}"
        origin = request.headers.get("Origin", own if request.method in ("GET", "HEAD") else None)
        if not (has_token and is_local and origin == own):
            abort(403, "Open the address that `cesura review` printed. It changes at each start.")

    @application.after_request
    def add_headers(response: Response) -> Response:
        response.headers.update(_HEADERS)
        return response

    @application.errorhandler(CesuraError)
    @application.errorhandler(OSError)
    def explain(error: Exception) -> tuple[Response, int]:
        return jsonify(error=str(error)), 400

    return application


def _routes(study: OpenStudy) -> Blueprint:
    routes = Blueprint("review", __name__)

    @routes.get("/")
    def page() -> str:
        return render_page(study.overview(), "review")

    @routes.get("/study")
    def overview() -> Response:
        return jsonify(study.overview())

    @routes.get("/rater")
    def rater() -> Response:
        return jsonify(rater_name(request.args["rater"]))

    @routes.get("/words")
    def words() -> Response:
        name = request.args.get("rater", "")
        return jsonify(study.words(request.args["recording"], name and rater_name(name)))

    @routes.get("/sound")
    def sound() -> Response:
        return jsonify(study.sound(request.args["recording"]))

    @routes.get("/audio")
    def audio() -> Response:
        return send_file(study.audio(request.args["recording"]), "audio/flac")

    @routes.get("/state")
    def state() -> Response:
        return jsonify(study.state(request.args["recording"]))

    @routes.post("/edits")
    def save() -> dict[str, Any]:
        edits = _read_edits(request.get_data())
        scores = {rater_name(request.args.get("rater", "")): edits.scores} if edits.scores else {}
        before, after = study.save(request.args["recording"], edits.texts, edits.boundaries, scores)
        return {"before": before, "after": after}

    return routes


def _read_edits(body: bytes) -> _Edits:
    try:
        edits = _Edits.model_validate_json(body)
    except ValidationError:
        raise CesuraError("The edit is not one that the page makes.") from None
    if not 0 <= max([*edits.boundaries, *edits.scores], default=-1) < len(edits.texts):
        raise CesuraError("The edit is not of a word in the recording.")
    return edits
