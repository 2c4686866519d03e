"""The model-written narratives in resources/: one a line, with each mark as a token of its own."""

from dataclasses import replace
from pathlib import Path

from cesura.corpus import write_corpus
from cesura.evaluation.folds import TRAINING
from cesura.plain_text import parse_text
from cesura.text_files import read_text
from cesura.transcript import Transcript


def prepare_written(*, files: list[Path], language: str, corpus: Path) -> None:
    transcripts = []
    for file in files:
        for number, line in enumerate(filter(None, read_text(file).splitlines()), 1):
            name = f"{file.stem}-{number}"
            words = parse_text(line, language=language, find_title=False).words
            transcripts.append(
                Transcript(name, language, tuple(replace(w, document=name) for w in words), name, TRAINING)
            )
    write_corpus(transcripts, corpus)
