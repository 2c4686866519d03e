"""Reads every CHAT file of a folder, writes it back, and counts those that lose or change a word.

Usage: python benchmarks/chat_round_trip.py FOLDER
"""

import sys
from dataclasses import replace
from pathlib import Path

from cesura.formats import write
from cesura.formats.source import Source
from cesura.reading import from_source, read
from cesura.transcript import Transcript


def survives(transcript: Transcript) -> bool:
    back = from_source(Source(write(transcript, "cha").text, transcript.id, transcript.id), ".cha")
    return [(w.text, w.speaker) for w in back.words] == [(w.text, w.speaker) for w in transcript.words]


def resegmented(transcript: Transcript) -> Transcript:
    words = (replace(word, boundary=place % 3 == 2) for place, word in enumerate(transcript.words))
    return replace(transcript, words=tuple(words))


def main(folder: Path) -> None:
    transcripts = [read(file) for file in sorted(folder.rglob("*.cha"))]
    as_read, changed = (sum(map(survives, each)) for each in (transcripts, map(resegmented, transcripts)))
    print(f"Of {len(transcripts)} files, {as_read} keep every word as read, and {changed} when resegmented.")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
