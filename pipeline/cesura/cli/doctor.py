"""`doctor`, which has no options."""

from typing import Any


def add_commands(commands: Any) -> None:
    description = "Try each part of the installation. The exit status is 1 if an installed part is broken."
    command = commands.add_parser("doctor", help="check the installation", description=description)
    command.set_defaults(run="doctor:doctor")
