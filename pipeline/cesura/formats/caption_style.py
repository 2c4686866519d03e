"""The limits that captions keep to."""

from dataclasses import dataclass

from cesura.errors import CesuraError

# The search for breaks grows with the size of a cue, and no screen holds more than this.
_RANGES = {
    "line_length": (10, 200),
    "lines": (1, 6),
    "reading_speed": (1, 1000),
    "cue_seconds": (1, 1000),
    "delay": (0, 10),
    "highlight_from": (0, 1),
}
_COUNTS = ("line_length", "lines")


@dataclass(frozen=True, kw_only=True)
class CaptionStyle:
    line_length: int = 42
    """In characters, spaces included."""
    lines: int = 2
    reading_speed: float = 20
    """In characters a second."""
    cue_seconds: float = 7
    """Of speech in one cue."""
    delay: float = 0.5
    """The seconds by which a cue may follow its speech, so that the one before can be read."""
    highlight: bool = False
    """Whether VTT shows important words in bold."""
    highlight_from: float = 0.7
    """The importance that they need."""

    def __post_init__(self) -> None:
        for name, (least, most) in _RANGES.items():
            value, is_count = getattr(self, name), name in _COUNTS
            if not (isinstance(value, int if is_count else int | float) and least <= value <= most):
                raise CesuraError(
                    f"--{name.replace('_', '-')} ({name}=) must be a {'whole ' * is_count}number "
                    f"from {least} to {most}, not {value!r}."
                )
