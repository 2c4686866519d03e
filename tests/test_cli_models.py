"""`cesura models`, with an MFA model trained on the sample and served on loopback."""

import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cesura.cli import main
from cesura.hearing import default_aligner, describe_aligner, hear
from spoken import STORY, speak, trained_on_sample

RELEASES = "/MontrealCorpusTools/mfa-models/releases/download"
MODEL = f"{RELEASES}/acoustic-english_mfa-v3.1.0/english_mfa.zip"
DICTIONARY = f"{RELEASES}/dictionary-english_us_mfa-v3.1.0/english_us_mfa.dict"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path not in self.server.files:
            self.send_error(404)
            return
        content = self.server.files[self.path]
        self.send_response(200)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content[: len(content) // 2] if self.path == self.server.breaks_off else content)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def models(tmp_path, monkeypatch):
    monkeypatch.setenv("CESURA_MODELS", str(tmp_path / "my modèls"))
    return tmp_path / "my modèls"


@pytest.fixture
def mirror(tmp_path_factory, monkeypatch):
    trained = trained_on_sample(tmp_path_factory.getbasetemp())
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        # As published, with probabilities and entries for noise.
        dictionary = b"<unk>\tspn\n" + trained.dictionary.read_bytes().replace(
            b"\t", b"\t0.99\t0.1\t1.0\t1.0\t"
        )
        server.files, server.breaks_off = {MODEL: trained.model.read_bytes(), DICTIONARY: dictionary}, None
        server.url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setenv("CESURA_MIRROR", server.url)
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def test_without_a_download_the_bundled_aligner_is_listed(capsys, models):
    assert main(["models"]) == 0
    assert [line.split()[:2] for line in capsys.readouterr().out.splitlines()[:2]] == [
        ["pt:", "bundled"],
        ["en:", "bundled"],
    ]
    assert not models.exists()


def test_a_downloaded_model_is_used_until_it_is_removed_and_a_copy_of_it_after_that(mirror, tmp_path):
    assert main(["models", "download", "EN"]) == 0
    assert describe_aligner(default_aligner("en")) == "published english_mfa-v3.1.0"
    assert describe_aligner(default_aligner("pt")).startswith("bundled")
    frozen = shutil.copytree(default_aligner("en"), tmp_path / "frozen")
    assert main(["models", "remove", "en"]) == 0
    assert describe_aligner(default_aligner("en")).startswith("bundled")

    said = speak(STORY, tmp_path / "story.wav")
    heard = hear(said, frozen)
    assert [w.start for w in heard.transcript.words] == pytest.approx([w.start for w in said.words], abs=0.15)
    assert heard.fit > 0.3
    assert heard.vowels["f0_hz"].count() > len(said.words) / 2


def test_the_mirror_option_wins_and_a_second_download_replaces_the_first(mirror, models, monkeypatch):
    monkeypatch.setenv("CESURA_MIRROR", f"{mirror.url}/nothing")
    assert main(["models", "download", "en", "--mirror", f"{mirror.url}/"]) == 0
    mirror.files[DICTIONARY] += "zorblax\tb æ t\n".encode()
    assert main(["models", "download", "en", "--mirror", mirror.url]) == 0
    assert "zorblax" in (default_aligner("en") / "words.dict").read_text("utf-8")
    assert list(models.iterdir()) == [default_aligner("en")]


@pytest.mark.parametrize(
    ("path", "content", "cause"),
    [
        (MODEL, "half", "english_mfa.zip broke off"),
        (DICTIONARY, "half", "english_us_mfa.dict broke off"),
        (DICTIONARY, None, "404"),
        (MODEL, b"<html>Sign in to the network</html>", "not a whole zip"),
        (DICTIONARY, b"<html>Sign in to the network</html>", "phones that english_mfa.zip lacks"),
    ],
)
def test_a_broken_download_is_named_and_changes_nothing(mirror, models, capsys, path, content, cause):
    assert main(["models", "download", "en"]) == 0
    before = {file: file.stat().st_mtime_ns for file in models.rglob("*")}
    if content == "half":
        mirror.breaks_off = path
    elif content:
        mirror.files[path] = content
    else:
        del mirror.files[path]
    assert main(["models", "download", "en"]) == 1
    assert cause in capsys.readouterr().err
    assert {file: file.stat().st_mtime_ns for file in models.rglob("*")} == before


def test_removing_what_was_never_downloaded_is_an_error(capsys):
    assert main(["models", "remove", "pt"]) == 1
    assert "No aligner has been downloaded" in capsys.readouterr().err
