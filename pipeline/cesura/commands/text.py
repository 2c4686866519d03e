"""`cesura segment` and `cesura importance`."""

import csv
import io
import json
import sys
from argparse import Namespace
from dataclasses import fields
from pathlib import Path

from cesura.analysis import analyze
from cesura.errors import CesuraError
from cesura.formats import CAPTION_KINDS, WRITERS, CaptionStyle, suffix_from_opening, write
from cesura.formats.source import Source
from cesura.reading import from_source, read
from cesura.text_files import as_text_cell, decode_text
from cesura.transcript import Sentence, Transcript

_WORD_FIELDS = [
    *["speaker", "start", "end", "pause_after", "boundary", "boundary_probability", "importance"],
    *["boundary_source", "mark", "comma_probability", "question_probability"],
]
_UNVALIDATED = "unvalidated"


def segment(options: Namespace) -> str:
    style = _caption_style(options)
    result = _analyse(options, options.audio, options.resegment)
    if options.format in WRITERS:
        written = write(result, options.format, punctuate=options.punctuate, style=style)
        _print_notes(written.notes)
        return written.text.removesuffix("\n")
    if options.format != "text":
        return _as_table(result, options.format)
    return "\n".join(_as_line(sentence, options.punctuate) for sentence in result.sentences)


def importance(options: Namespace) -> str:
    result = _analyse(options, audio=None, resegment=False)
    if result.words[0].importance is None:
        raise CesuraError(f"The model in {options.model} never learned word importance.")
    if options.format != "text":
        return _as_table(result, options.format)
    caveat = "" if result.importance_validated else f"\t{_UNVALIDATED}"
    return "\n".join(f"{word.text}\t{word.importance:.2f}{caveat}" for word in result.words)


def _caption_style(options: Namespace) -> CaptionStyle | None:
    """Checked before the analysis, which may take minutes."""
    values = {field.name: getattr(options, field.name) for field in fields(CaptionStyle)}
    given = {name: value for name, value in values.items() if value is not None}
    for name in given:
        kinds = ("vtt",) if name.startswith("highlight") else CAPTION_KINDS
        if options.format not in kinds:
            raise CesuraError(f"--{name.replace('_', '-')} needs --format {' or '.join(kinds)}.")
    return CaptionStyle(**{"highlight": "highlight_from" in given, **given}) if given else None


def _analyse(options: Namespace, audio: Path | None, resegment: bool) -> Transcript:
    if options.file == "-":
        name = "the standard input"
        text = decode_text(sys.stdin.buffer.read(), name)
        source = from_source(
            Source(text, name, name, options.lang, tuple(options.tier)), suffix_from_opening(text)
        )
    else:
        source = read(options.file, options.lang, tier=options.tier)
    if not source.words:
        raise CesuraError(f"{source.id if options.file == '-' else options.file} has no words.")
    result = analyze(source, audio, options.lang, resegment, model=options.model)
    _print_notes(result.notes)
    return result


def _print_notes(notes: tuple[str, ...]) -> None:
    for note in notes:
        print(f"cesura: {note}", file=sys.stderr)


def _as_line(sentence: Sentence, punctuate: bool) -> str:
    text = " ".join(word.punctuated for word in sentence.words) if punctuate else sentence.text
    return f"{sentence.speaker}: {text}" if sentence.speaker else text


def _as_table(result: Transcript, kind: str) -> str:
    sentences = result.sentences
    rows = [
        {"word": word.text, **{name: getattr(word, name) for name in _WORD_FIELDS}, "sentence": number}
        | {"importance_validated": result.importance_validated}
        for number, sentence in enumerate(sentences, 1)
        for word in sentence.words
    ]
    if kind == "json":
        names = ("text", "speaker", "start", "end")
        listed = [{name: getattr(sentence, name) for name in names} for sentence in sentences]
        whole = {"language": result.language, "notes": result.notes, "sentences": listed, "words": rows}
        return json.dumps(whole, ensure_ascii=False)
    table = io.StringIO()
    writer = csv.writer(table, lineterminator="\n")
    writer.writerow(rows[0])
    writer.writerows(
        [int(v) if isinstance(v, bool) else as_text_cell(v) for v in row.values()] for row in rows
    )
    return table.getvalue().removesuffix("\n")
