import subprocess
import sys
from pathlib import Path

import pytest

from cesura.corpora.folder import prepare_folder
from cesura.corpora.listing import list_files
from cesura.corpus import read_corpus
from cesura.errors import CesuraError


@pytest.fixture
def prepare(tmp_path):
    """Reads a folder of the named files, in which a few may be given contents of their own."""

    def run(*names, contents=None, groups=None, **settings):
        folder = tmp_path / "my {corpus} [1]"
        folder.mkdir()
        files = {name: f"Ela caiu {n} vezes. Ele riu." for n, name in enumerate(names)} | (contents or {})
        for name, text in files.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_text(text, encoding="utf-8")
        prepare_folder(
            folder=folder, language="pt", groups=groups or {}, corpus=tmp_path / "corpus", **settings
        )
        return {transcript.id: transcript for transcript in read_corpus(tmp_path / "corpus")}

    return run


def test_transcript_is_one_participant_and_one_document(prepare):
    (transcript,) = prepare("007.txt", "007.WAV").values()
    assert (transcript.id, transcript.participant, transcript.audio.name) == ("007", "007", "007.WAV")
    assert {word.document for word in transcript.words} == {"007"}
    assert [word.text for word in transcript.words if word.boundary] == ["vezes", "riu"]


def test_ids_keep_the_users_names_and_stay_distinct(prepare):
    corpus = prepare("a/01.txt", "b/01.txt", "a/Jose\u0301 d'Ávila {v1.2}.TXT", "$(x).txt")
    assert set(corpus) == {"a/01", "b/01", "José d'Ávila {v1.2}", "$(x)"}


def test_litter_is_ignored(prepare):
    litter = ["._a.txt", "._a.wav", ".DS_Store", "__MACOSX/a.txt", "~$a.txt", "README.txt", "notes.pdf"]
    assert list(prepare("a.txt", *litter)) == ["a"]


@pytest.mark.parametrize(("text", "audio"), [("", ""), ("text/", "audio/")])
def test_namesakes_get_their_own_audio(prepare, text, audio):
    corpus = prepare(f"{text}a/01.txt", f"{text}b/01.txt", f"{audio}a/01.wav", f"{audio}b/01.mp3")
    assert corpus[f"{text}a/01"].audio.suffix == ".wav"
    assert corpus[f"{text}b/01"].audio.suffix == ".mp3"


def test_accents_pair_however_they_are_stored(prepare):
    assert prepare("José.txt", "Jose\u0301.wav")["José"].audio.exists()


def test_transcript_without_audio_is_kept_and_named(prepare, caplog):
    assert prepare("a.txt", "a.wav", "b.txt")["b"].audio is None
    assert "b.txt has no audio" in caplog.text


def test_groups_are_globs_of_files_or_folders(prepare):
    corpus = prepare("ctl/x/1.txt", "m2.txt", groups={"ctl": "ctl", "mci": "m*.txt"})
    assert {name: transcript.group for name, transcript in corpus.items()} == {"1": "ctl", "m2": "mci"}


@pytest.mark.parametrize(
    ("names", "groups", "message"),
    [
        (["p_01.txt", "P01.wav"], {}, r"P01\.wav has no \.txt transcript\. Is it .*p_01\.txt"),
        (["ctl/01.txt", "mci/02.txt", "mci/01.wav"], {}, r"01\.wav has no \.txt transcript"),
        (["a.txt", "a.wav", "a.mp3"], {}, r"a\.txt has two recordings"),
        (["a/1.txt", "b/1.txt", "audio/1.wav"], {}, r"1\.wav could belong to"),
        (["a.wav"], {}, "holds no transcripts"),
        (["a.txt", "b.txt"], {"x": "a*"}, r"b\.txt must be in one group, but is in none"),
        (["a.txt"], {"x": "a*", "y": "*"}, "but is in x and y"),
        (["a.txt"], {"x": "*", "y": "/b*"}, "The group 'y' is empty"),
        (["a.txt"], {"x": "**.txt"}, "The group 'x' is empty"),
        (["a.txt"], {"x": "."}, "The group 'x' is empty"),
        (["Jos\udce9.txt"], {}, "is not UTF-8"),
    ],
)
def test_doubtful_folder_is_refused(prepare, names, groups, message):
    with pytest.raises(CesuraError, match=message):
        prepare(*names, groups=groups)


def test_all_problems_are_listed_at_once_and_nothing_is_written(prepare, tmp_path):
    contents = {"empty.txt": "", "bare.txt": "ela caiu ele riu", "binary.txt": "\0\0\0\1\2"}
    with pytest.raises(CesuraError, match="4 problem") as error:
        prepare("good.txt", "orphan.wav", contents=contents)
    for cause in ["empty.txt has no words", "bare.txt has no sentence marks", "binary.txt is not a text"]:
        assert cause in str(error.value)
    assert not (tmp_path / "corpus").exists()


def test_missing_folder_is_named(tmp_path):
    with pytest.raises(CesuraError, match="nowhere is not a folder"):
        list_files(tmp_path / "nowhere")


@pytest.mark.parametrize("name", ["pt", "en", "pt_retold"])
def test_sample_keeps_every_word(tmp_path, name):
    folder = Path(__file__).parents[1] / "sample" / name
    prepare_folder(folder=folder, language=name[:2], groups={}, corpus=tmp_path)
    typed = [len(path.read_text(encoding="utf-8").split()) for path in sorted(folder.glob("*.txt"))]
    assert [len(transcript.words) for transcript in read_corpus(tmp_path)] == typed


def test_what_the_snakefile_imports_needs_no_library():
    program = "import cesura.corpora.listing, cesura.corpora.sources"
    subprocess.run(
        [sys.executable, "-S", "-c", program], cwd=Path(__file__).parents[1] / "pipeline", check=True
    )


DIALOGUE = "INV: Conte.\nP: Ela caiu. Ele riu."


@pytest.mark.parametrize(
    ("contents", "settings", "message"),
    [
        ({"a.txt": "Ela caiu.", "b.txt": "ela caiu!"}, {}, r"b\.txt has the same words as"),
        ({"a.txt": "Era uma vez\n\nEla morava\n\nTeve um baile\n\nEla casou."}, {}, "opens with 3 lines"),
        ({"a.txt": "She fell and it was the end of the day."}, {}, r"a\.txt reads as en"),
        ({"a.txt": DIALOGUE}, {}, "has the speakers INV, P. List"),
        ({"a.txt": DIALOGUE}, {"other_speakers": ["E"]}, "has the speakers INV, P. List"),
        ({"a.txt": DIALOGUE}, {"other_speakers": ["INV", "P"]}, "has only speakers that"),
        ({"a.txt": "Ela caiu."}, {"participant": r"\d+"}, "matches no part of a"),
    ],
)
def test_text_that_would_bias_the_scores_is_refused_without_its_words(prepare, contents, settings, message):
    with pytest.raises(CesuraError, match=message) as error:
        prepare(contents=contents, **settings)
    assert "caiu" not in str(error.value)


@pytest.mark.parametrize(
    ("others", "scored"), [(["inv"], "Ela caiu Ele riu"), ([], "Conte Ela caiu Ele riu")]
)
def test_other_speakers_are_kept_for_alignment_but_not_scored(prepare, others, scored):
    words = prepare(contents={"a.txt": DIALOGUE}, other_speakers=others)["a"].words
    assert len(words) == 5
    assert " ".join(word.text for word in words if word.document) == scored


def test_files_of_one_person_share_a_participant(prepare):
    corpus = prepare("P1_dog.txt", "p1_cat.txt", "P12_dog.txt", participant=r"^[Pp]\d+")
    assert {name: t.participant for name, t in corpus.items()} == {
        "P1_dog": "p1",
        "p1_cat": "p1",
        "P12_dog": "p12",
    }
