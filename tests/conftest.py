import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from hypothesis import settings

from cesura.corpus import write_corpus
from cesura.transcript import Transcript, Word

PROJECT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


class Workflow:
    """The real snakemake, working in a folder of its own."""

    def __init__(self, folder):
        self.folder = folder
        self.results = folder / "results"

    def attempt(self, *arguments, **changes):
        (self.folder / "changes.yaml").write_text(yaml.safe_dump(changes))
        command = ["snakemake", "-s", PROJECT / "Snakefile", "--configfile", "changes.yaml", "--cores", "8"]
        return subprocess.run(
            [*command, *arguments],
            cwd=self.folder,
            # An empty folder, so that nothing can be downloaded.
            env=os.environ | {"CESURA_DATA": str(self.folder / "no data")},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def run(self, *arguments, **changes):
        finished = self.attempt(*arguments, **changes)
        assert finished.returncode == 0, finished.stdout[-5000:]
        return finished.stdout

    def error(self, *arguments, **changes):
        finished = self.attempt(*arguments, **changes)
        assert finished.returncode != 0
        return finished.stdout

    def pending(self, *targets, **changes):
        """The jobs that would run, named as their logs are."""
        return set(re.findall(r"log: \S*?/logs/(\S+)\.log", self.run("--dry-run", *targets, **changes)))


@pytest.fixture
def workflow(tmp_path):
    return Workflow(tmp_path)


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """A folder in which the default target has run."""
    workflow = Workflow(tmp_path_factory.mktemp("demo"))
    workflow.output = workflow.run()
    return workflow


@pytest.fixture
def sample():
    return PROJECT / "sample"


@pytest.fixture
def default_settings():
    return yaml.safe_load((PROJECT / "config.yaml").read_text())


@pytest.fixture
def corpus_of(tmp_path):
    """Writes a corpus with one participant for each text. A name such as "ctl-1" gives the group."""

    def write(texts, language="en"):
        transcripts = [
            Transcript(
                name,
                language,
                tuple(Word(w.rstrip("."), boundary=w.endswith("."), document=name) for w in text.split()),
                participant=name,
                group=name.rpartition("-")[0],
            )
            for name, text in texts.items()
        ]
        write_corpus(transcripts, tmp_path / "corpus")
        return tmp_path / "corpus"

    return write
