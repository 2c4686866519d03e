import csv
from pathlib import Path

import pytest

from cesura.corpora.constitution import cut_into_recordings
from cesura.corpora.constitution_text import read_clauses
from cesura.errors import CesuraError

LAW = [
    ("titartb", "Título I: Dos Gatos"),
    ("artigo", "Art. 1º O gato pode:"),
    ("inciso", "I - dormir; miar; ou"),
    ("inciso", "II - caçar."),
    ("titartb", "Seção II: Dos Cães"),
    ("artigo", "Art. 14. (Revogado)."),
    ("artigo", "Art. 14-A. O cão , late."),
]


@pytest.fixture
def read(tmp_path):
    def run(law, departures=()):
        tables = {
            "text.csv": [
                ("classe", "texto", "titulo"),
                *((*row, 1) for row in law),
                ("artigo", "Art. 1º X.", 10),
            ],
            "departures.csv": [("row", "expected", "spoken"), *departures],
        }
        for name, rows in tables.items():
            with (tmp_path / name).open("w", encoding="utf-8", newline="") as file:
                csv.writer(file).writerows(rows)
        return read_clauses(tmp_path / "text.csv", tmp_path / "departures.csv")

    return run


@pytest.mark.parametrize(
    ("kind", "written", "spoken"),
    [
        ("titartb", "Capítulo IV: Dos Gatos", "{Capítulo quarto Dos Gatos}"),
        ("titartb", "Subseção I: Dos Cães", "{Subseção primeira Dos Cães}"),
        ("artigo", "Art. 9º Vale.", "{Artigo nono} Vale."),
        ("artigo", "Art. 114-A. Vale.", "{Artigo cento e quatorze A} Vale."),
        ("paragrafo", "§ 10. Vale.", "{Parágrafo dez} Vale."),
        ("paragrafo", "Parágrafo único. Vale.", "{Parágrafo único} Vale."),
        ("inciso", "XLIX - até 1.500 (mil e quinhentos);", "{Inciso quarenta e nove} até mil e quinhentos;"),
        ("alinea", "b) (Revogada).", "{Alínea B revogada}"),
        ("alinea", "a) art. 5º, § 2º, III, b;", "{Alínea A} artigo 5º, parágrafo 2º, inciso 3º, alínea b;"),
        ("alinea", "a) arts. 7º, IV e XI, a seguir", "{Alínea A} artigos 7º, incisos 4º e 11, a seguir"),
    ],
)
def test_clause_is_spelt_as_the_reader_says_it(read, kind, written, spoken):
    assert read([(kind, written)])[-1].spoken == spoken


def test_only_the_laws_own_words_are_scored_and_articles_run_across_recordings(read):
    departures = [
        (0, "", "{Preâmbulo}"),
        (2, ":", ": {dois pontos}"),
        (4, "{Inciso segundo} caçar", "pescar"),
    ]
    names = ["Titulo 1 Art 14", "Titulo 1 Art 01 inciso 2 ao Art 01", "Titulo 1 Art 01 inciso 1", "Preambulo"]
    transcripts = cut_into_recordings(read(LAW, departures), [Path(f"{name}.ogg") for name in names])
    shown = [
        " ".join(w.text + "|" * w.boundary if w.document else f"({w.text})" for w in t.words)
        for t in transcripts
    ]
    assert shown == [
        "(Preâmbulo)",
        "(Título) (primeiro) (Dos) (Gatos) (Artigo) (primeiro) O gato pode| (dois) (pontos) "
        "(Inciso) (primeiro) dormir| miar ou|",
        "pescar|",
        "(Seção) (segunda) (Dos) (Cães) (Artigo) (quatorze) (revogado) (Artigo) (quatorze) (A) O cão late|",
    ]
    assert [t.words[-1].document for t in transcripts] == ["", "article-1", "article-1", "article-14-A"]
    assert {t.participant for t in transcripts} == {"reader"}


def test_departure_that_does_not_fit_the_text_is_refused(read):
    with pytest.raises(CesuraError, match="does not fit row 4"):
        read(LAW, [(4, "nadar", "pescar")])


def test_recording_of_an_article_that_the_text_lacks_is_refused(read):
    with pytest.raises(CesuraError, match=r"Art 99\.ogg starts at a clause"):
        cut_into_recordings(read(LAW), [Path("Titulo 1 Art 99.ogg")])
