import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cesura.errors import CesuraError
from cesura.study.entries import find_entries
from cesura.study.ids import choose_ids

WAV_OPENING = b"RIFF\x24\0\0\0WAVEfmt "


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "my {study} [1]").mkdir()
    return tmp_path / "my {study} [1]"


@pytest.fixture
def listing(folder):
    """Adds the named files to the folder, and lists it."""

    def run(*names, contents=None, known=None):
        for name, content in (dict.fromkeys(names, b"ela caiu") | (contents or {})).items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)
        return find_entries(folder, exclude=folder / "out", known_ids=known or {})

    return run


def files(listing, folder):
    return {
        entry.id: tuple(
            path and path.relative_to(folder).as_posix() for path in (entry.transcript, entry.audio)
        )
        for entry in listing.entries
    }


def problems(listing):
    return {entry.id: entry.problem for entry in listing.entries if entry.problem}


def ids(listing):
    return {entry.key: entry.id for entry in listing.entries}


@pytest.mark.parametrize("suffix", ["txt", "CHA", "TextGrid", "eaf", "srt", "vtt", "ctm", "json"])
def test_every_format_is_paired_by_name(listing, folder, suffix):
    assert files(listing(f"007.{suffix}", "007.WAV"), folder) == {"007": (f"007.{suffix}", "007.WAV")}


@pytest.mark.parametrize("name", ["José d'Ávila {v1.2}", "$(x)", "=cmd", "<script>", 'a "b"', "-rf", "a.b.c"])
def test_id_is_the_users_name(listing, name):
    (entry,) = listing(f"{name}.txt", f"{name}.mp4").entries
    assert (entry.id, entry.audio.name, entry.problem) == (name, f"{name}.mp4", "")


@pytest.mark.parametrize(
    "names",
    [
        ("José.txt", "Jose\u0301.wav"),
        ("José.txt", "josé.wav"),
        ("José.txt.txt", "José.wav"),
        ("José.wav.json", "José.wav"),
        ("text/José.txt", "audio/José.wav"),
    ],
)
def test_names_that_look_the_same_are_paired(listing, folder, names):
    assert files(listing(*names), folder) == {"José": names}


@pytest.mark.parametrize(("text", "audio"), [("", ""), ("text/", "audio/")])
def test_namesakes_get_their_own_audio(listing, folder, text, audio):
    found = listing(f"{text}a/01.txt", f"{text}b/01.txt", f"{audio}a/01.wav", f"{audio}b/01.mp3")
    assert list(files(found, folder).values()) == [
        (f"{text}a/01.txt", f"{audio}a/01.wav"),
        (f"{text}b/01.txt", f"{audio}b/01.mp3"),
    ]


def test_ids_are_distinct_on_any_disk(listing):
    found = listing("a/01.txt", "b/01.txt", "a_01.txt", "X.txt", "x.txt")
    assert ids(found) == {"a/01": "a_01_2", "b/01": "b_01", "a_01": "a_01", "X": "X", "x": "x_2"}


@pytest.mark.parametrize(
    "names",
    [
        ("ctl/01.txt", "ctl/02.txt", "ctl/02.wav", "mci/01.wav"),
        ("text/P1/01.txt", "audio/P1/01.wav", "text/P2/01.txt", "audio/P3/01.wav"),
    ],
)
def test_audio_is_not_given_to_another_persons_namesake(listing, folder, names):
    found = listing(*names)
    assert (None, names[-1]) in files(found, folder).values()
    assert len(problems(found)) == 1


@pytest.mark.parametrize(
    ("transcript", "audio"),
    [
        ("p_01.txt", "P1.wav"),
        ("Joao.txt", "João.wav"),
        ("mraia.cha", "maria.wav"),
        ("maria_final.txt", "maria.wav"),
        ("P01.txt", "P01 (1).wav"),
        ("P01 .txt", "P01.wav"),
        ("transcrição 3.txt", "audio 3.wav"),
        ("P01.docx", "P01.wav"),
        ("P01/story.txt", "P01/take.wav"),
    ],
)
def test_audio_with_a_near_match_is_not_recognised(listing, transcript, audio):
    (problem,) = problems(listing(transcript, audio)).values()
    assert f"{audio} has no transcript. Is it {transcript}?" in problem


@pytest.mark.parametrize(
    ("text", "audio"), [("P02", "P01"), ("P10", "P1"), ("ana_dog", "rui_dog"), ("a", "b")]
)
def test_other_recordings_are_no_near_match(listing, text, audio):
    found = listing(f"{text}.txt", f"{audio}.wav")
    assert not problems(found)
    assert found.notes == [f"Without audio: {text}.txt.", f"Without a transcript: {audio}.wav."]


@pytest.mark.parametrize(
    ("names", "cause"),
    [
        (["a.txt", "a.cha", "a.wav"], "the transcript of one recording: a.cha, a.txt"),
        (["a.txt", "a.cha"], "the transcript of one recording: a.cha, a.txt"),
        (["a.txt", "a.wav", "a.mp3"], "the audio of one recording: a.mp3, a.wav"),
        (["Jos\udce9.txt"], r"Jos\xe9.txt is not UTF-8"),
    ],
)
def test_doubtful_recording_has_a_problem_and_stops_no_other(listing, names, cause):
    found = listing(*names, "z.txt")
    (problem,) = problems(found).values()
    assert cause in problem
    assert len(found.entries) == 2
    assert "".join(entry.id + entry.key + entry.problem for entry in found.entries).encode()


def test_litter_and_outputs_are_ignored_in_silence(listing):
    litter = ["._a.txt", "._a.wav", ".DS_Store", "__MACOSX/a.txt", "~$a.txt", "README.txt", "Thumbs.db"]
    outputs = ["out/a.cha", "old/methods.json", "old/recordings/a/a.cha"]
    found = listing("a.txt", *litter, *outputs)
    assert (ids(found), found.notes) == ({"a": "a"}, [])


def test_files_that_are_not_recordings_are_named(listing):
    contents = {"a.json": b'{"microphone": "x"}', "sheet.txt": "file\tgroup\r\na\tctl".encode("utf-16")}
    found = listing("a.txt", "consent.pdf", "a.png", contents=contents)
    assert (ids(found), problems(found)) == ({"a": "a"}, {})
    assert all(name in " ".join(found.notes) for name in ["a.json", "sheet.txt", "consent.pdf", "a.png"])


def test_audio_with_a_strange_suffix_is_known_by_its_content(listing, folder):
    found = listing("a.txt", "b.txt", "b.wav", contents=dict.fromkeys(["a.dat", "b.bak"], WAV_OPENING))
    assert files(found, folder) == {"a": ("a.txt", "a.dat"), "b": ("b.txt", "b.wav")}


def test_links_neither_loop_nor_hide_a_missing_file(listing, folder):
    (folder / "again").symlink_to(folder)
    (folder / "gone.wav").symlink_to("nowhere")
    os.mkfifo(folder / "pipe.txt")
    found = listing("a.txt")
    assert (set(ids(found)), set(problems(found))) == ({"a", "gone", "pipe"}, {"gone", "pipe"})


def test_id_stays_when_a_namesake_is_added(listing):
    known = ids(listing("b/01.wav"))
    assert ids(listing("a/01.wav", known=known)) == {"b/01": "01", "a/01": "a_01"}


@pytest.mark.parametrize("order", [1, -1])
def test_id_stays_when_the_other_file_is_added(listing, order):
    first, second = ["text/01.txt", "audio/01.wav"][::order]
    known = ids(listing(first))
    assert ids(listing(second, known=known)) == known


def test_id_of_a_removed_recording_goes_to_no_other(listing):
    found = listing("b/p1.txt", "b/01.txt", known={"a/P1": "P1", "a/01": "01"})
    assert ids(found) == {"b/p1": "b_p1", "b/01": "b_01"}
    assert "If it is the earlier a/01, move it back" in found.notes[0]


@given(st.lists(st.text("aA/._2 é\\\n", min_size=1, max_size=4), unique=True), st.integers(0, 5))
def test_ids_are_always_safe_distinct_and_stable(keys, count):
    earlier = dict(zip(keys[:count], choose_ids(keys[:count], [""] * len(keys[:count]), {}), strict=True))
    chosen = choose_ids(keys, [""] * len(keys), earlier)
    assert chosen[:count] == list(earlier.values())
    assert len({name.casefold() for name in chosen}) == len(keys)
    assert all(Path(name).name == name and name[0] != "." for name in chosen)


def test_source_that_holds_no_study_is_refused(listing, folder):
    with pytest.raises(CesuraError, match=r"holds no audio and no transcripts.*a\.docx"):
        listing("a.docx")
    with pytest.raises(CesuraError, match="both recordings and results"):
        find_entries(folder, exclude=folder, known_ids={})
    with pytest.raises(CesuraError, match="neither a folder nor a file"):
        find_entries(folder / "nowhere", exclude=folder, known_ids={})
