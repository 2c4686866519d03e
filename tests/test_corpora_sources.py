import os
import shutil
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from cesura.corpora.sources import SOURCES, Source, compute_digest, fetch_source
from cesura.errors import CesuraError


def git(repository, *arguments):
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    return subprocess.check_output(["git", *settings, *arguments], cwd=repository, text=True).strip()


class GitHandler(BaseHTTPRequestHandler):
    """Serves repositories as a git host does, through git's own CGI program."""

    def do_GET(self):
        path, _, query = self.path.partition("?")
        self.server.requests.append(path)
        environment = {
            "GIT_PROJECT_ROOT": str(self.server.root),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": self.headers.get("Git-Protocol", ""),
            "REQUEST_METHOD": self.command,
            "PATH_INFO": path,
            "QUERY_STRING": query,
            "CONTENT_TYPE": self.headers.get("Content-Type", ""),
            "HTTP_CONTENT_ENCODING": self.headers.get("Content-Encoding", ""),
        }
        request = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = subprocess.run(
            ["git", "http-backend"], input=request, env=os.environ | environment, capture_output=True
        ).stdout
        status = "404 Not Found" if reply.startswith(b"Status: 404") else "200 OK"
        self.wfile.write(f"HTTP/1.0 {status}\r\n".encode() + reply)

    do_POST = do_GET


@pytest.fixture
def host(tmp_path, monkeypatch):
    """A host on loopback with the source "tales", which has changed since its pinned commit."""
    repository = tmp_path / "host/owner/tales"
    (repository / "told aloud").mkdir(parents=True)
    (repository / "told aloud/1.txt").write_text("era uma vez\n")
    (repository / "told aloud/2.txt").write_text("fim\n")
    (repository / "unread.bin").write_text("large")
    git(repository, "init")
    git(repository, "config", "uploadpack.allowFilter", "true")
    git(repository, "add", ".")
    git(repository, "commit", "-m", "Pinned")
    source = Source("the tales", "owner/tales", git(repository, "rev-parse", "HEAD"), ("told */*.txt",), "")
    monkeypatch.setitem(SOURCES, "tales", replace(source, digest=compute_digest(source, repository)))
    shutil.copytree(repository, tmp_path / "data/tales")
    (repository / "told aloud/1.txt").write_text("changed\n")
    git(repository, "commit", "-am", "Later")

    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with ThreadingHTTPServer(("127.0.0.1", 0), GitHandler) as server:
        server.root, server.requests = tmp_path / "host", []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def fetch(host, tmp_path):
    def run(data_folder=None):
        mirror = f"http://127.0.0.1:{host.server_port}"
        return fetch_source(
            name="tales", data_folder=data_folder, downloads=tmp_path / "downloads", mirror=mirror
        )

    return run


def test_download_holds_only_the_wanted_files_of_the_pinned_commit(fetch):
    root = fetch()
    assert sorted(path.name for path in root.rglob("*")) == ["1.txt", "2.txt", "told aloud"]
    assert (root / "told aloud/1.txt").read_text() == "era uma vez\n"


def test_source_is_downloaded_once(fetch, host):
    root = fetch()
    host.requests.clear()
    assert fetch() == root
    assert host.requests == []


def test_two_jobs_can_download_at_once(fetch, tmp_path):
    with ThreadPoolExecutor(2) as pool:
        roots = set(pool.map(fetch, [None, None]))
    assert roots == set((tmp_path / "downloads").iterdir())


def test_download_that_was_edited_is_refused(fetch):
    (fetch() / "told aloud/1.txt").write_text("edited")
    with pytest.raises(CesuraError, match="Delete that folder"):
        fetch()


@pytest.mark.parametrize("wrong", [{"digest": "0"}, {"commit": "1" * 40}, {"repository": "owner/gone"}])
def test_failed_download_says_what_to_do_and_leaves_nothing(fetch, tmp_path, monkeypatch, wrong):
    source = replace(SOURCES["tales"], **wrong)
    monkeypatch.setitem(SOURCES, "tales", source)
    with pytest.raises(CesuraError) as error:
        fetch()
    for advice in [
        "the tales",
        source.repository,
        source.commit,
        "FOLDER/tales",
        "./run snakemake --cores 8",
    ]:
        assert advice in str(error.value)
    assert list((tmp_path / "downloads").iterdir()) == []


def test_data_folder_is_read_in_place_whatever_litter_it_holds(fetch, host, tmp_path):
    (tmp_path / "data/tales/told aloud/._1.txt").write_text("litter")
    assert fetch(tmp_path / "data") == tmp_path / "data/tales"
    assert host.requests == []


def test_data_folder_without_the_source_downloads_nothing(fetch, host, tmp_path):
    with pytest.raises(CesuraError, match="elsewhere/tales does not hold it"):
        fetch(tmp_path / "elsewhere")
    assert host.requests == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_text("edited"),
        lambda path: path.unlink(),
        lambda path: path.rename(path.with_name("0.txt")),
    ],
)
def test_copy_that_differs_is_refused(fetch, tmp_path, damage):
    damage(tmp_path / "data/tales/told aloud/1.txt")
    with pytest.raises(CesuraError, match="not the pinned ones"):
        fetch(tmp_path / "data")


def test_repacked_copy_is_known_by_its_transcripts(tmp_path):
    source = Source("", "", "", ("**/1.*",), "", may_be_repacked=True)
    for name, text in {
        "a/1.txt": "x",
        "a/1.flac": "",
        "b/c/1.txt": "x",
        "b/1.opus": "?",
        "d/1.txt": "y",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    original, repacked, edited = (compute_digest(source, tmp_path / name) for name in "abd")
    assert original == repacked != edited
