"""The TIMIT sample, whose word times people verified, to measure an English aligner."""

from collections.abc import Sequence
from pathlib import Path

from cesura.text_files import read_text
from cesura.transcript import Transcript, Word

_SAMPLES_PER_SECOND = 16_000


def read_timit(files: Sequence[Path]) -> list[Transcript]:
    return [_read_utterance(path) for path in files if path.suffix == ".wrd"]


def _read_utterance(path: Path) -> Transcript:
    speaker = path.parent.name
    name = f"{speaker}_{path.stem}"
    words = tuple(
        Word(text, document=name, start=int(start) / _SAMPLES_PER_SECOND, end=int(end) / _SAMPLES_PER_SECOND)
        for start, end, text in map(str.split, read_text(path).splitlines())
    )
    return Transcript(name, "en", words, participant=speaker, audio=path.with_suffix(".wav"))
