"""The options of `stream`."""

from typing import Any

from cesura.cli.options import add_command, positive


def add_commands(commands: Any) -> None:
    summary = "give boundaries and importance for live words, as JSON lines on the standard input and output"
    command = add_command(commands, "stream", "stream:stream", summary)
    command.add_argument(
        "--look-ahead",
        type=positive,
        default=4,
        metavar="N",
        help="the words that a word waits for (default: 4)",
    )
    command.epilog = (
        'A line is {"word": "hello"}, with "speaker", "start" and "end" if they are known; '
        'or {"flush": true}, to get the words that wait; or {"end_turn": true}, to end their sentence too. '
        "The bundled model needs --lang, since there is no file to tell it from."
    )
