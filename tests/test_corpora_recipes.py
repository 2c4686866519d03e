import zipfile
from dataclasses import replace

import pytest

from cesura.corpora.prepare import prepare_corpus
from cesura.corpora.sources import SOURCES, compute_digest
from cesura.corpus import read_corpus
from cesura.errors import CesuraError
from cesura.importance.published import read_2019_predictions

NARRATIVES = {
    "Cinderella/Controls/40_Cinderella.txt": "ela casou-se . fim .\n",
    "Cinderella/MCIs/20_Cinderella.txt": "ela foi\n",
    "Dog/ADs/0_Dog.txt": "o cão .\n",
}
SAID = [
    "[silence]",
    "h[ow]- [laughter-are] [noise] them_1 {maxed} [trelve/twelve] <b_aside> Dallas",
    "[ri[ggle]-/wiggle] uh-huh",
]
SCORED = ["0", "0.1 0.2 0 0.3 0.4 0.5 0.0 1.0", "0 0.0"]


@pytest.fixture
def place(tmp_path, monkeypatch):
    """Puts files in a source's place in the data folder, and pins them as its true copy."""

    def put(name, files):
        root = tmp_path / "data" / name
        for relative, text in files.items():
            (root / relative).parent.mkdir(parents=True, exist_ok=True)
            (root / relative).write_text(text, encoding="utf-8")
        monkeypatch.setitem(SOURCES, name, replace(SOURCES[name], digest=compute_digest(SOURCES[name], root)))

    return put


@pytest.fixture
def paths(tmp_path):
    return {
        "data_folder": tmp_path / "data",
        "downloads": tmp_path,
        "mirror": "",
        "corpus": tmp_path / "corpus",
    }


@pytest.fixture
def prepare(paths):
    def run(recipe, audio=None):
        prepare_corpus(recipe=recipe, audio=audio, **paths)
        return read_corpus(paths["corpus"])

    return run


def test_narratives_have_groups_and_end_with_a_boundary(place, prepare):
    place("dnlt-bp", NARRATIVES)
    control, impaired = prepare("cinderella")
    assert (control.group, impaired.group) == ("ctl", "mci")
    assert [(w.text, w.boundary) for w in control.words] == [
        ("ela", False),
        ("casou-se", True),
        ("fim", True),
    ]
    assert [(w.document, w.boundary) for w in impaired.words] == [(impaired.id, False), (impaired.id, True)]
    assert [(t.id, t.group, t.audio) for t in prepare("dog")] == [("0_Dog", "ad", None)]


def test_users_audio_is_paired_with_narratives_by_name(place, prepare, tmp_path):
    place("dnlt-bp", NARRATIVES)
    (tmp_path / "audio").mkdir()
    with pytest.raises(CesuraError, match="holds no audio"):
        prepare("cinderella", tmp_path / "audio")
    recording = tmp_path / "audio/40_Cinderella.WAV"
    recording.touch()
    assert [t.audio for t in prepare("cinderella", tmp_path / "audio")] == [recording, None]
    (tmp_path / "audio/20 cinderela.wav").touch()
    with pytest.raises(CesuraError, match=r"20 cinderela\.wav .* Is it 20_Cinderella"):
        prepare("cinderella", tmp_path / "audio")


def test_librispeech_is_read_from_any_layout_without_its_utterance_ids(place, prepare):
    place("librispeech/utterances", {"19/198/19-198-0000.lab": "IT'S ONE", "19/198/19-198-0000.flac": ""})
    chapter = {"text/61-70970.trans.txt": "61-70970-0000 TWO\n61-70970-0001 THREE\n"}
    place("librispeech/chapters", chapter)
    with pytest.raises(CesuraError, match=r"lack their audio .*61-70970"):
        prepare("librispeech")
    place("librispeech/chapters", {"61-70970.opus": ""})
    assert [(t.participant, t.audio.suffix, [w.text for w in t.words]) for t in prepare("librispeech")] == [
        ("19", ".flac", ["IT'S", "ONE"]),
        ("61", ".opus", ["TWO", "THREE"]),
    ]


def test_timit_times_are_in_seconds(place, prepare):
    stem = "corpora/timit/dr1-fabc0/sa1"
    place("timit", {f"{stem}.wrd": "8000 12000 we\n12000 32000 won't\n", f"{stem}.wav": ""})
    (transcript,) = prepare("timit")
    assert (transcript.participant, transcript.audio.name) == ("dr1-fabc0", "sa1.wav")
    assert [(w.text, w.start, w.end) for w in transcript.words] == [("we", 0.5, 0.75), ("won't", 0.75, 2.0)]


def isip_files(utterances):
    """One side's two files, in which each token lasts a second."""
    by_utterance = by_word = ""
    for number, utterance in enumerate(utterances, start=1):
        name, start = f"sw2005A-ms98-a-{number:04d}", 10 * number
        by_utterance += f"{name} {start} {start + 10} {utterance}\n"
        by_word += "".join(
            f"{name} {t} {t + 1} {token}\n" for t, token in enumerate(utterance.split(), start)
        )
    return {"20/2005/sw2005A-ms98-a-trans.text": by_utterance, "20/2005/sw2005A-ms98-a-word.text": by_word}


@pytest.fixture
def switchboard(place, prepare, tmp_path):
    def run(edit=lambda text: text):
        folder = "dataset_swb/swb_ms98_transcriptions"
        place("switchboard", {f"{folder}/{name}": text for name, text in isip_files(SAID).items()})
        (tmp_path / "data/word-importance").mkdir()
        with zipfile.ZipFile(tmp_path / "data/word-importance/wimp_corpus.zip", "w") as archive:
            for name, text in isip_files(SCORED).items():
                archive.writestr(f"wimp_corpus/annotations/{name}", edit(text))
        place("word-importance", {})
        return prepare("switchboard")

    return run


def test_switchboard_words_get_their_scores_and_times_and_tags_are_dropped(switchboard):
    (transcript,) = switchboard()
    assert (transcript.id, transcript.participant) == ("sw2005A", "2005")
    assert [(w.text, w.importance, w.start, w.document[-1]) for w in transcript.words] == [
        ("how", 0.1, 20, "2"),
        ("are", 0.2, 21, "2"),
        ("them", 0.3, 23, "2"),
        ("maxed", 0.4, 24, "2"),
        ("twelve", 0.5, 25, "2"),
        ("Dallas", 1.0, 27, "2"),
        ("uh-huh", 0.0, 31, "3"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0.1 0.2", "0.1", r"Line 2 of .*trans\.text \(.*0002 20 30, 8 value.*line 2 of .*, 7 value"),
        ("21 22", "21 23", r"Line 3 of .*word\.text .* does not match"),
        ("sw2005A-ms98-a-0003 31 32 0.0\n", "", r"Line 11 .*\(missing\)"),
        ("0.3 0.4", "0.4 0.3", "differ in the words or scores of sw2005A-ms98-a-0002"),
    ],
)
def test_switchboard_lines_that_do_not_match_are_refused_by_name(switchboard, old, new, message):
    with pytest.raises(CesuraError, match=message):
        switchboard(lambda text: text.replace(old, new))


PREDICTIONS = """uh-huh,2005-A-2-0-0,0.000000,0.01
,,,
how,X-X-X-X-1,0.100000,0.11
are,2005-A-1-1-0,0.200000,0.22
them,2005-A-1-2-0,0.300000,0.33
$UNK$,2005-A-1-3-0,0.400000,0.44
twelve,2005-A-1-4-0,0.500000,0.55
dallas,2005-A-1-5-0,1.000000,0.66
,,,
"""


@pytest.fixture
def key_predictions(switchboard, place, paths, tmp_path):
    def run(released):
        switchboard()
        place("fusion-2019", {SOURCES["fusion-2019"].patterns[0]: released})
        read_2019_predictions(model=tmp_path, **paths)
        return (tmp_path / "predictions.csv").read_text().splitlines()

    return run


def test_2019_predictions_are_keyed_to_the_corpus(key_predictions):
    lines = key_predictions(PREDICTIONS)
    assert lines[1] == "1,sw2005A,0,2005,sw2005A-0002,how,0.1,0.11"
    assert lines[-1] == "1,sw2005A,6,2005,sw2005A-0003,uh-huh,0,0.01"
    assert len(lines) == 8


@pytest.mark.parametrize(("old", "new"), [("them", "they"), ("0.300000", "0.9"), ("\ndallas", "\n,\ndallas")])
def test_2019_predictions_for_other_words_are_refused(key_predictions, old, new):
    with pytest.raises(CesuraError, match="sw2005A-0002"):
        key_predictions(PREDICTIONS.replace(old, new))
