"""`cesura stream`."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from typing import IO, Any

from cesura.streaming import BadWordError, Stream
from cesura.transcript import Word

_LONGEST_LINE_BYTES = 65_536
_WORD_FIELDS = ["speaker", "start", "end", "boundary", "boundary_probability", "importance", "mark"]
_SHAPES = '{"word": "hello"}, {"flush": true} or {"end_turn": true}'


def stream(options: Namespace) -> int:
    """A bad line is reported and skipped, since a meeting cannot be run again. The status then is 1."""
    live, status = Stream(options.lang, options.look_ahead, model=options.model), 0
    try:
        for number, line in enumerate(_lines(sys.stdin.buffer), 1):
            try:
                _print(_obey(_parse(line), live) if line.strip() else [], live)
            except BadWordError as error:
                print(f"cesura: Line {number} is skipped. {error}", file=sys.stderr, flush=True)
                status = 1
    except KeyboardInterrupt:
        _print(live.flush(), live)
        raise
    _print(live.end_turn(), live)
    return status


def _lines(file: IO[bytes]) -> Iterator[bytes]:
    """Of a line that is too long, only enough is kept to show that."""
    while line := (part := file.readline(_LONGEST_LINE_BYTES + 1)):
        while len(part) > _LONGEST_LINE_BYTES and not part.endswith(b"\n"):
            part = file.readline(_LONGEST_LINE_BYTES + 1)
        yield line


def _parse(line: bytes) -> dict[str, Any]:
    if len(line) > _LONGEST_LINE_BYTES:
        raise BadWordError(f"It is longer than {_LONGEST_LINE_BYTES} bytes.")
    try:
        message = json.loads(line.decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise BadWordError("It is not UTF-8.") from None
    except (ValueError, RecursionError):
        raise BadWordError(f"It is not JSON such as {_SHAPES}.") from None
    if not isinstance(message, dict) or message.keys().isdisjoint({"word", "flush", "end_turn"}):
        raise BadWordError(f"It is not an object such as {_SHAPES}.")
    if not all(isinstance(message.get(name, False), bool) for name in ("flush", "end_turn")):
        raise BadWordError('"flush" and "end_turn" must be true or false.')
    return message


def _obey(message: dict[str, Any], live: Stream) -> list[Word]:
    words = []
    if "word" in message:
        words = live.add(message["word"], message.get("speaker"), message.get("start"), message.get("end"))
    if message.get("end_turn"):
        return words + live.end_turn()
    return words + live.flush() if message.get("flush") else words


def _print(words: list[Word], live: Stream) -> None:
    for word in words:
        row = {"word": word.typed or word.text, **{name: getattr(word, name) for name in _WORD_FIELDS}}
        row["importance_validated"] = live.importance_validated
        print(json.dumps(row, ensure_ascii=False), flush=True)
