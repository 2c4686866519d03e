import json
import re
import threading
from base64 import b64decode
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import numpy as np
import parselmouth
import pytest
import soundfile

from cesura.cli import main
from cesura.errors import CesuraError
from cesura.review.doubts import count_doubtful, rank_doubts
from cesura.review.numbers import export_numbers
from cesura.review.open_study import OpenStudy
from cesura.review.playback import keep_playback
from cesura.review.scripts import read_script
from cesura.review.server import listen
from cesura.study import recording
from cesura.study.recording import holding
from studying import STORY, Study, read_rows

WORDS = STORY.split()


@pytest.fixture
def study(tmp_path):
    study = Study(tmp_path)
    study.add("story.txt", STORY)
    study.run()
    return study


@pytest.fixture
def ask(study):
    """Sends one request to a server of the study. Returns the status and the body."""
    opened = OpenStudy(study.out)
    server, address = listen(opened, 0)
    threading.Thread(target=server.serve_forever, args=[0.01]).start()
    parts = urlsplit(address)

    def ask(path, query=None, body=None, prefix=parts.path, **headers):
        connection = HTTPConnection(parts.netloc)
        headers = {"Origin": f"http://{parts.netloc}"} | headers
        sent = {name: value for name, value in headers.items() if value}
        target = f"{prefix}{path}?{urlencode(query or {'recording': 'story'})}"
        connection.request("POST" if body else "GET", target, body and json.dumps(body), sent)
        with connection.getresponse() as response:
            return response.status, response.read()

    ask.host = server.socket.getsockname()[0]
    yield ask
    server.shutdown()
    opened.close()


def test_doubts_are_ranked_by_their_distance_from_the_threshold():
    probabilities = [0.01, 0.6, np.nan, 0.44, 1, 0.2, 0]
    assert rank_doubts(probabilities, 0.45).tolist()[:4] == [3, 1, 5, 0]
    assert sorted(rank_doubts(probabilities, 0.45)) == [0, 1, 3, 4, 5, 6]
    assert count_doubtful(probabilities, 0.45) == 3
    assert count_doubtful([0.001, 0.1], 0.1) == 1


def test_the_server_answers_only_its_own_page(study, ask):
    edit = {"texts": WORDS, "boundaries": {0: True}}
    assert ask.host == "127.0.0.1"
    for stranger in [
        {"prefix": "/"},
        {"prefix": "/guess/"},
        {"Host": "other.invalid", "Origin": "http://other.invalid"},
        {"Origin": "http://other.invalid"},
        {"Origin": "http://127.0.0.1"},
        {"Origin": "null"},
    ]:
        assert ask("words", **stranger)[0] == ask("edits", body=edit, **stranger)[0] == 403
    assert ask("edits", body=edit, Origin=None)[0] == 403
    assert not study.file("story", "corrections.json").exists()
    assert ask("words", Origin=None)[0] == ask("edits", body=edit)[0] == 200


def test_the_server_follows_no_path_or_link_out_of_the_study(study, ask, tmp_path):
    (tmp_path / "report-audio.flac").write_text("private")
    for name in ["../..", str(tmp_path), "story/../../..", "", "\0"]:
        assert ask("audio", {"recording": name})[0] == 400
    assert ask("../../report-audio.flac")[0] == ask("status.csv")[0] == 404

    study.file("story", "report-audio.flac").symlink_to(tmp_path / "report-audio.flac")
    status, body = ask("audio")
    assert status == 400 and b"leads out" in body

    study.file("story", "report-audio.flac").unlink()
    study.file("story", "").rename(tmp_path / "elsewhere")
    study.file("story", "").symlink_to(tmp_path / "elsewhere")
    assert ask("words")[0] == ask("edits", body={"texts": WORDS, "boundaries": {0: True}})[0] == 400
    assert json.loads(ask("study")[1])["recordings"] == []


def test_a_malformed_edit_saves_nothing(study, ask):
    for rater, edit in [
        ("", {"boundaries": {len(WORDS): True}}),
        ("", {"boundaries": {-1: True}}),
        ("", {"boundaries": {0: "no"}}),
        ("", {"scores": {0: 0.5}}),
        ("ana", {"scores": {0: 1.5}}),
        ("../ana", {"scores": {0: 0.5}}),
    ]:
        assert ask("edits", {"recording": "story", "rater": rater}, {"texts": WORDS} | edit)[0] == 400
    assert not study.file("story", "corrections.json").exists()


def test_an_edit_does_not_wait_for_a_run(study):
    opened = OpenStudy(study.out)
    with holding(study.file("story", "")):
        editing = threading.Thread(target=opened.save, args=["story", WORDS, {0: True}, {}])
        editing.start()
        editing.join(60)
        assert study.file("story", "corrections.json").is_file()
    assert not opened.close()
    assert 0 in study.ends("story")


def test_an_edit_of_outdated_words_lands_on_the_same_word(study):
    opened = OpenStudy(study.out)
    study.add("story.txt", f"well you see {STORY}")
    study.run()
    opened.save("story", WORDS, {1: True}, {"ana": {1: 0.95}})
    opened.close()
    assert [
        (w["word"], w["importance"]) for w in study.words("story") if w["boundary_source"] == "correction"
    ] == [("old", "0.95")]


def test_an_edit_in_the_page_overrules_an_earlier_one_in_a_file_and_keeps_the_rest(study):
    opened, sentences, ends = OpenStudy(study.out), study.file("story", "sentences.txt"), study.ends("story")
    sentences.write_text(sentences.read_text().replace("the old ", "the\nold\n"))
    opened.save("story", WORDS, {0: False}, {})
    opened.close()
    assert study.ends("story") == ends | {1}


def test_edits_that_are_saved_while_the_files_are_made_reach_them(study, monkeypatch):
    opened, sentences, ends = OpenStudy(study.out), study.file("story", "sentences.txt"), study.ends("story")
    edits = [
        lambda: sentences.write_text(sentences.read_text().replace("went to ", "went to\n")),
        lambda: opened.save("story", WORDS, {0: True}, {}),
    ]
    render = recording.render

    def render_while_edited(*arguments):
        if edits:
            edits.pop()()
        return render(*arguments)

    opened.close()
    monkeypatch.setattr(recording, "render", render_while_edited)
    study.run(mattr_words=10)
    assert study.ends("story") == ends | {0, 4}


def test_an_edit_during_a_run_with_new_settings_is_measured_with_them(study):
    methods = (study.out / "methods.json").read_bytes()
    study.run(mattr_words=10)
    mattr = study.measures[0]["mattr"]
    (study.out / "methods.json").write_bytes(methods)
    opened = OpenStudy(study.out)
    opened.save("story", WORDS, {0: True}, {})
    opened.close()
    assert study.measures[0]["mattr"] == mattr != ""


def test_a_rater_is_sent_no_other_score(study):
    opened = OpenStudy(study.out)
    opened.save("story", WORDS, {}, {"ana": {0: 0.5}, "bia": {1: 0.25}})
    view = opened.words("story", "bia")
    opened.close()
    assert (set(view["importance"]), view["scores"]) == ({None}, {1: 0.25})


def test_a_rerun_leaves_the_report_alone(study):
    before = (study.out / "report.html").stat().st_mtime_ns
    study.run()
    assert (study.out / "report.html").stat().st_mtime_ns == before


def test_the_copy_has_the_recording_s_sound_and_praat_s_intensity(tmp_path, sample):
    audio, copy = tmp_path / "quiet.wav", tmp_path / "report-audio.flac"
    sound = parselmouth.Sound(*soundfile.read(sample / "en/01.ogg")).resample(16000)
    sound.scale_peak(0.01)
    soundfile.write(audio, sound.values[0], 16000, "FLOAT")
    keep_playback(audio, tmp_path, tmp_path)
    assert np.corrcoef(soundfile.read(copy)[0], sound.values[0])[0, 1] > 0.999
    decibels = np.frombuffer(b64decode(read_script(tmp_path / "report-sound.js")["decibels"]), np.uint8)
    frame = int(decibels.argmax())
    assert decibels[frame] == pytest.approx(sound.to_intensity().get_value((frame + 0.5) / 100), abs=1.5)

    written = copy.stat().st_mtime_ns
    audio.touch()
    keep_playback(audio, tmp_path, tmp_path)
    assert copy.stat().st_mtime_ns == written
    soundfile.write(audio, sound.values[0, :16000], 16000, "FLOAT")
    keep_playback(audio, tmp_path, tmp_path)
    assert soundfile.info(copy).duration == 1
    keep_playback(None, tmp_path, tmp_path)
    assert not copy.exists()


@pytest.fixture
def clinic(tmp_path):
    """Every name in it starts with "zq"."""
    (tmp_path / "zqclinic").mkdir()
    study = Study(tmp_path / "zqclinic")
    study.add("zqfirst.txt", f"Zqdoctor: tell me zqword\nZqmaria: {STORY}\nZqdoctor: thanks\nZqmaria: bye")
    study.add("zqsecond.txt", f"zqword {STORY}")
    study.add("zqempty.txt", "")
    sheet = study.add(
        "zqsheet.csv",
        "transcript,participant,group,speaker,age,zqphone,zqremark\n"
        "zqfirst.txt,Zqsilva,zqward,Zqmaria,71,98765432,zqlives alone\n"
        "zqsecond.txt,Zqsilva,zqother,,72,98765432,\nzqempty.txt,Zqsouza,zqward,,80,98765432,\n",
    )
    study.run(source=sheet)
    return study


def test_the_export_has_the_numbers_and_no_names(clinic, tmp_path):
    export_numbers(clinic.out, tmp_path / "numbers")
    files = sorted((tmp_path / "numbers").rglob("*"))
    assert [file.name for file in files] == ["measures.csv", "methods.json", "report.html", "status.csv"]
    for file in files:
        assert not re.search(r"(?i)zq[a-z]{4}|98765432|market|pleased", file.read_text())
    assert "age" not in read_rows(files[0])[0]

    names = {row["code"]: row["name"] for row in read_rows(clinic.out / "export-key/key.csv")}
    decoded = [{column: names.get(cell, cell) for column, cell in row.items()} for row in read_rows(files[0])]
    original = [{column: row[column] for column in decoded[0]} for row in clinic.measures]
    assert len(decoded) == 3 and sorted(decoded, key=str) == sorted(original, key=str)
    assert {names[row["id"]]: row["status"] for row in read_rows(files[3])}["zqempty"] == "failed"


def test_the_export_says_who_decided_each_speakers_boundaries(clinic, tmp_path):
    opened = OpenStudy(clinic.out)
    opened.save("zqfirst", opened.words("zqfirst", "")["texts"], {0: True}, {})
    opened.close()
    export_numbers(clinic.out, tmp_path / "numbers")
    exported = sorted(row["boundaries"] for row in read_rows(tmp_path / "numbers/measures.csv"))
    assert exported == sorted(row["boundaries"] for row in clinic.measures)
    assert sum("correction" in deciders for deciders in exported) == 1


def test_codes_last_and_columns_leave_only_on_request(clinic, tmp_path):
    export_numbers(clinic.out, tmp_path / "first")
    export_numbers(clinic.out, tmp_path / "second", ["Group", "AGE"])
    first, second = (read_rows(tmp_path / name / "measures.csv") for name in ("first", "second"))
    assert [(row["id"], row["words"]) for row in first] == [(row["id"], row["words"]) for row in second]
    assert {(row["group"], row["age"]) for row in second} == {("zqward", "71"), ("zqother", "72")}
    with pytest.raises(CesuraError, match="participant cannot be kept"):
        export_numbers(clinic.out, tmp_path / "third", ["participant"])
    with pytest.raises(CesuraError, match="not an empty folder"):
        export_numbers(clinic.out, clinic.source)


def test_a_folder_with_no_study_is_refused(tmp_path, capsys):
    assert main(["review", str(tmp_path)]) == 1
    assert "holds no study" in capsys.readouterr().err
