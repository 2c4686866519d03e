"""Checks the settings before any work starts."""

import difflib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml
from jsonschema import Draft202012Validator, FormatChecker, ValidationError, validators

from cesura.errors import CesuraError

Settings = dict[str, Any]
"""config.yaml, as snakemake reads it."""

_FORMATS = FormatChecker(formats=["regex"])
_FORMATS.checks("file")(lambda value: not isinstance(value, str) or as_path(value).is_file())
_FORMATS.checks("folder")(
    lambda value: not isinstance(value, str) or (value != "" and as_path(value).is_dir())
)

# JSON Schema takes 5.0 for an integer, and .nan for a number within any bounds. Keras does not.
_TYPES = Draft202012Validator.TYPE_CHECKER.redefine_many(
    {
        "integer": lambda _, value: type(value) is int,
        "number": lambda _, value: type(value) in (int, float) and abs(value) < float("inf"),
    }
)
_Validator = validators.extend(Draft202012Validator, type_checker=_TYPES)


def as_path(setting: str) -> Path:
    return Path(setting).expanduser().absolute()


def check_settings(settings: Settings, schema: Path) -> None:
    """Raises one error that names every wrong key."""
    rules = yaml.safe_load(schema.read_text(encoding="utf-8"))
    errors = _Validator(rules, format_checker=_FORMATS).iter_errors(settings)
    refuse_settings([problem for error in errors for problem in _describe(error)])


def refuse_settings(problems: list[str]) -> None:
    if problems:
        raise CesuraError("\n  ".join(["The settings are wrong:", *dict.fromkeys(problems)]))


def _describe(error: ValidationError) -> Iterator[str]:
    def key(*last: object) -> str:
        return ".".join(map(str, [*error.absolute_path, *last]))

    rule: Any = error.schema
    value: Any = error.instance
    if error.validator == "additionalProperties":
        for name in (name for name in value if name not in rule["properties"]):
            near = difflib.get_close_matches(str(name), rule["properties"], n=1)
            advice = f"Did you mean {near[0]}?" if near else f"Use {', '.join(rule['properties'])}."
            yield f"{key(name)}: there is no such setting. {advice}"
    elif error.validator == "required":
        yield from (f"{key(name)}: is missing." for name in rule["required"] if name not in value)
    elif error.validator_value == "regex":
        yield f"{key()}: is not a regular expression ({error.cause})."
    elif error.validator == "format":
        yield f"{key()}: {as_path(value)} is not a {error.validator_value}."
    elif "description" in rule:
        is_a_key = "propertyNames" in error.absolute_schema_path
        yield f"{key(value) if is_a_key else key()}: {rule['description']}."
    elif error.validator == "type" and rule["type"] == "number" and isinstance(value, str):
        yield f"{key()}: {value!r} is not a number. Write it like 0.001."
    else:
        yield f"{key()}: {error.message}."
