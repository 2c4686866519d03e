"""The `cesura` command. Each subcommand imports what it needs when it runs, so that --help is instant."""

import argparse
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module

from cesura.errors import CesuraError

# The modules of this package that have an add_commands function, in the order of the help.
_GROUPS = [
    "study",
    "review",
    "text",
    "stream",
    "score",
    "own_models",
    "installed",
    "doctor",
]


def main(arguments: Sequence[str] | None = None) -> int:
    """A command's function returns the text to print, or its exit status if it does its own printing."""
    parser = argparse.ArgumentParser(
        prog="cesura", description="Sentences, prosody and important words in speech."
    )
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for group in _GROUPS:
        import_module(f"cesura.cli.{group}").add_commands(commands)
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        result = pkgutil.resolve_name(f"cesura.commands.{options.run}")(options)
        if isinstance(result, int):
            return result
        print(result, flush=True)
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (CesuraError, OSError) as error:
        print(f"cesura: {error}", file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
