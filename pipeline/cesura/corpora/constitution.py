"""The Brazilian constitution read aloud: a transcript for each audio file, a document for each article."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from cesura.corpora.constitution_text import Clause, read_clauses
from cesura.errors import CesuraError
from cesura.transcript import Transcript, Word

# "Titulo 3 Art 37 inciso 6 ao Art 38" starts inside an article; "Titulo 3 Art 37 inciso 5" ends inside one.
_START = re.compile(r"Art (?P<article>\d+)(?: (?P<kind>inciso|paragrafo) (?P<number>\d+) ao)?")
_PUNCTUATION = ",.;:"


def read_constitution(text: Sequence[Path], audio: Sequence[Path]) -> list[Transcript]:
    (table,) = text
    return cut_into_recordings(read_clauses(table), audio)


def cut_into_recordings(clauses: Sequence[Clause], audio: Sequence[Path]) -> list[Transcript]:
    starts = sorted((_first_clause(path, clauses), path) for path in audio)
    ends = [start for start, _ in starts[1:]] + [len(clauses)]
    return [
        Transcript(
            id=_name(path),
            language="pt",
            words=tuple(word for clause in clauses[start:end] for word in _words(clause)),
            participant="reader",
            audio=path,
        )
        for (start, path), end in zip(starts, ends, strict=True)
    ]


def _name(audio: Path) -> str:
    """Such as titulo_2_art_006_ao_011, which sorts in reading order."""
    return (
        re.sub(r"(?<!Titulo )\b\d+", lambda number: number[0].zfill(3), audio.stem).lower().replace(" ", "_")
    )


def _first_clause(audio: Path, clauses: Sequence[Clause]) -> int:
    start = _START.search(audio.stem)
    if start is None:
        return 0  # The preamble.
    article = int(start["article"])
    wanted = (str(article), start["kind"] or "artigo", int(start["number"] or article))
    first = next((i for i, c in enumerate(clauses) if (c.article, c.kind, c.number) == wanted), None)
    if first is None:
        raise CesuraError(f"{audio} starts at a clause that the constitution's text does not have.")
    # Headings are read with the article that follows them.
    while clauses[first - 1].kind == "heading":
        first -= 1
    return first


def _words(clause: Clause) -> Iterator[Word]:
    for index, part in enumerate(re.split(r"[{}]", clause.spoken)):
        if index % 2:
            yield from (Word(token.strip(_PUNCTUATION)) for token in part.split())
            continue
        # In "...; ou" the sentence ends with the clause, not one word before it.
        text = re.sub(r"; (e|ou)$", r" \1", part.strip())
        tokens = re.sub(rf"\s+(?=[{_PUNCTUATION}])", "", text).split()
        for place, token in enumerate(tokens, start=1):
            ends_sentence = place == len(tokens) or token[-1] in ".;:"
            yield Word(
                token.strip(_PUNCTUATION), boundary=ends_sentence, document=f"article-{clause.article}"
            )
