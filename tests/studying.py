"""A study run through the functions of its rules, which is quicker than through Snakemake."""

import csv

from cesura.study.check import plan_study
from cesura.study.claim import claim
from cesura.study.recording import process_recording
from cesura.study.settings import Settings
from cesura.study.tables import write_tables

STORY = (
    "the old man went to the market he bought some bread and a fish then he walked home in the rain "
    "his wife was waiting at the door she was not very pleased"
)


def read_rows(file):
    with file.open(encoding="utf-8", newline="") as table:
        return list(csv.DictReader(table))


class Study:
    def __init__(self, folder):
        self.source, self.out = folder / "in", folder / "out"
        self.source.mkdir()

    def add(self, name, content):
        file = self.source / name
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def run(self, **options):
        """Returns the ids of the recordings that were due."""
        settings = Settings(**{"source": self.source, "out": self.out} | options)
        claim(self.out)
        plan = plan_study(settings)
        due = [task for task in plan.tasks if not task.is_done]
        write_tables(plan, {task.entry.id: process_recording(task, settings, plan.models) for task in due})
        return [task.entry.id for task in due]

    def file(self, recording, name):
        return self.out / "recordings" / recording / name

    def words(self, recording):
        return read_rows(self.file(recording, "words.csv"))

    def ends(self, recording):
        return {place for place, word in enumerate(self.words(recording)) if word["boundary"] == "1"}

    @property
    def status(self):
        return {row["id"]: row for row in read_rows(self.out / "status.csv")}

    @property
    def measures(self):
        return read_rows(self.out / "measures.csv")

    def snapshot(self, recording=""):
        files = (self.out / "recordings" / recording).rglob("*")
        return {
            file: (file.read_bytes(), file.stat().st_mtime_ns)
            for file in files
            if file.is_file() and file.name != "lock"
        }
