import datetime
from dataclasses import replace

import openpyxl
import pytest

from cesura.errors import CesuraError
from cesura.study.cells import read_channels, with_decimal_points
from cesura.study.entries import Entry, find_entries

FILES = ["ctl/007.txt", "ctl/007.wav", "mci/José.TextGrid", "mci/José.mp3"]
CLEAN = """transcript,audio,participant,group,language,speaker,tier,channel,score,seen
ctl/007.txt,ctl/007.wav,007,ctl,pt,PAR,,1,2.5,2020-01-31
mci/José.TextGrid,mci/José.mp3,José,mci,en,,Ana,Ana=2,30,
"""
EXCEL = """sep=;
Participantes;;;
;;;
TRANSCRIÇÃO;Áudio ;Participante;Grupo;Idioma;Falante;Camada;Canal;score;seen;;
ctl\\007.txt;CTL\\007.WAV;007;ctl;Português;*PAR:;;esquerdo;2,5;2020-01-31;;
;;;
 José ;C:\\Users\\a\\mci\\José.mp3;José;mci;Inglês;;Ana;Ana: direito;30
""".replace("\n", "\r\n")


@pytest.fixture
def listing(tmp_path):
    def run(text, files=FILES, name="sheet.csv", encoding="utf-8", known=None):
        for each in files:
            (tmp_path / each).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / each).write_text("ela caiu")
        if text is not None:
            (tmp_path / name).write_bytes(text.encode(encoding))
        return find_entries(tmp_path / name, exclude=tmp_path / "out", known_ids=known or {})

    return run


@pytest.fixture
def expected(tmp_path):
    first = Entry("007", "ctl/007", tmp_path / FILES[0], tmp_path / FILES[1], "007", "ctl", "pt", "PAR")
    second = Entry("José", "mci/José", tmp_path / FILES[2], tmp_path / FILES[3], "José", "mci", "en")
    return [
        replace(first, channels={"": 0}, extra={"score": "2.5", "seen": "2020-01-31"}),
        replace(second, tiers=("Ana",), channels={"Ana": 1}, extra={"score": "30", "seen": ""}),
    ]


@pytest.mark.parametrize(
    ("text", "name", "encoding"),
    [
        (CLEAN, "sheet.csv", "utf-8"),
        (CLEAN.replace("é", "e\u0301"), "sheet.CSV", "utf-8-sig"),
        (CLEAN.replace(",", "\t"), "sheet.tsv", "utf-8"),
        (CLEAN.replace(",", "\t").replace("\n", "\r\n"), "sheet.txt", "utf-16"),
        (CLEAN.replace("2.5", '"2,5"').replace("\n", "\r"), "sheet.xlsx", "utf-8"),
        (EXCEL, "sheet.csv", "cp1252"),
    ],
)
def test_sheet_gives_the_same_entries_however_it_is_saved(listing, expected, text, name, encoding):
    found = listing(text, name=name, encoding=encoding)
    assert (found.entries, found.notes) == (expected, [])


def test_workbook_gives_what_excel_shows(listing, expected, tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["About this study"])
    sheet = book.create_sheet()
    for row in [["Title"], [], *(line.split(",") for line in CLEAN.splitlines())]:
        sheet.append(row)
    sheet["C4"], sheet["H4"], sheet["I4"], sheet["I5"] = 7, 1, 2.5, 30.0
    sheet["C4"].number_format, sheet["J4"] = "000", datetime.date(2020, 1, 31)
    book.save(tmp_path / "sheet.xlsx")
    assert listing(None, name="sheet.xlsx").entries == expected
    book.copy_worksheet(sheet)
    book.save(tmp_path / "sheet.xlsx")
    with pytest.raises(CesuraError, match="Put all their rows in one"):
        listing(None, name="sheet.xlsx")


@pytest.mark.parametrize(
    "text",
    [
        "file\n007\nJosé",
        "Nome do arquivo\n007.wav\njosé.textgrid",
        "id,age\n7,70\nJosé,80",
        "participant\n007\nJosé",
        "audio\nctl/007.wav\nmci/José.mp3",
        "transcript\nctl/007.txt\nmci/José.TextGrid",
        "recording,audio\n007,007.wav\nJosé,José.mp3",
    ],
)
def test_files_that_the_sheet_does_not_spell_out_are_found_by_name(listing, expected, text):
    found = [(each.id, each.transcript, each.audio, each.problem) for each in listing(text).entries]
    assert found == [(each.id, each.transcript, each.audio, "") for each in expected]


def test_empty_cell_means_no_file(listing):
    found = listing("transcript,audio\n,ctl/007.wav\nmci/José.TextGrid,NA")
    assert [(bool(each.transcript), bool(each.audio)) for each in found.entries] == [(0, 1), (1, 0)]
    assert "Not in the sheet, and left out: ctl/007.txt, mci/José.mp3." in found.notes


def test_files_may_lie_outside_the_sheets_folder(listing, expected, tmp_path):
    (tmp_path / "sheets").mkdir()
    found = listing(f"audio\n../ctl/007.wav\n{tmp_path}/mci/Jose\u0301.mp3", name="sheets/sheet.csv")
    assert [(each.id, each.transcript) for each in found.entries] == [(e.id, e.transcript) for e in expected]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("a/P_01.txt,,", "a/P_01.txt is not found. Is it a/p01.txt?"),
        ("b/p01.txt,,", "b/p01.txt is not found."),
        ("x" * 300 + ",,", "is not found."),
        ("02,,", "could be any of a/02.txt, b/02.txt"),
        ("a/p01.txt,klingon,", 'The language "klingon" is not pt or en.'),
        ("a/p01.txt,,0", 'The channel "0" is not clear.'),
        ("c.docx,,", "Save it as plain text"),
        ("d_3.wav,,", "d_3.wav has no transcript. Is it d3.txt?"),
    ],
)
def test_bad_row_has_a_problem_and_stops_no_other(listing, row, cause):
    files = ["a/p01.txt", "a/02.txt", "b/02.txt", "c.docx", "d_3.wav", "d3.txt", "good.txt"]
    bad, good = listing(f"file,language,channel\n{row}\ngood.txt", files).entries
    assert bad.problem.startswith("Row 2: ")
    assert cause in bad.problem
    assert not good.problem


def test_ambiguous_rows_take_no_other_recordings_key(listing):
    files = ["x/01.txt", "y/01.txt", "a/01.wav", "b/01.wav"]
    entries = listing("file\na/01.wav\nb/01.wav\n01", files).entries
    assert [entry.key for entry in entries] == ["a/01", "b/01", "01"]
    assert all("could be any of x/01.txt, y/01.txt" in entry.problem for entry in entries)


def test_faults_of_the_whole_sheet_are_listed_at_once(listing):
    text = "id,file,group,Grupo\n1,007.txt,a,a\n2,007.wav,a,a\n1,José,a,2,5"
    with pytest.raises(CesuraError, match="4 problem") as error:
        listing(text)
    for cause in [
        "2 columns for group",
        "Row 4 has more cells",
        "Rows 2 and 3 are",
        "Rows 2 and 4 have the id",
    ]:
        assert cause in str(error.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is not a sample sheet"),
        ("ela caiu, ele riu", "is not a sample sheet"),
        ("file,group\n,,\n", "no rows below the header"),
        ("file,group\n,ctl\n", "No row names a file"),
        ('file,note\n007,"shy\nJosé,calm', "row 2: a cell never ends"),
        ('file,note\n007,"\nJosé,"', "Row 2 has a cell that runs on"),
    ],
)
def test_sheet_that_cannot_be_used_is_refused(listing, text, cause):
    with pytest.raises(CesuraError, match=cause):
        listing(text)


def test_sheet_may_choose_ids_but_never_changes_one(listing, tmp_path):
    text = "id,file\n../one,007\ntwo,José"
    assert [entry.id for entry in listing(text).entries] == ["one", "two"]
    known = {e.key: e.id for e in find_entries(tmp_path, exclude=tmp_path / "out", known_ids={}).entries}
    entries = listing(text, known=known).entries
    assert {entry.key: entry.id for entry in entries} == known
    assert [entry.extra["sheet_id"] for entry in entries] == ["../one", "two"]


def test_doubtful_groups_are_noted(listing):
    notes = listing("file,group\na,MCI\nb,mci\nc,", ["a.txt", "b.txt", "c.txt"]).notes
    assert notes[0] == "1 row(s) have no group, such as row 4."
    assert notes[1].startswith('"MCI" and "mci" count as two groups')


@pytest.mark.parametrize(
    ("cell", "channels"),
    [
        ("2", {"": 1}),
        ("Left", {"": 0}),
        ("both", {}),
        ("PAR=1; INV=2", {"PAR": 0, "INV": 1}),
        ("*PAR:right *INV:left", {"PAR": 1, "INV": 0}),
        ("Dona Ana = D, E = E", {"Dona Ana": 1, "E": 0}),
    ],
)
def test_channels_count_from_one(cell, channels):
    assert read_channels(cell) == channels


@pytest.mark.parametrize("cell", ["0", "1,2", "PAR", "PAR=1;par=2", "1.5"])
def test_unclear_channel_is_refused(cell):
    with pytest.raises(CesuraError, match="is not clear"):
        read_channels(cell)


@pytest.mark.parametrize(
    ("column", "is_semicolon", "result"),
    [
        (["2,5", "NA", "-3", "007"], False, ["2.5", "NA", "-3", "007"]),
        (["1 234,5", "2"], True, ["1234.5", "2"]),
        (["1,234"], True, ["1.234"]),
        (["1.234,5", "2.000"], True, ["1234.5", "2000"]),
        (["1,2", "yes, twice"], True, ["1,2", "yes, twice"]),
        (["1,234"], False, None),
        (["1.234", "2,5"], True, None),
    ],
)
def test_decimal_commas_become_points_only_where_that_is_clear(column, is_semicolon, result):
    assert with_decimal_points(column, commas_are_decimal=is_semicolon) == result
