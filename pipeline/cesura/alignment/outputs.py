"""Writes an alignment as TextGrids and tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd
import textgrid

from cesura.alignment.recording import Alignment
from cesura.cache import replacing
from cesura.corpus import WORD_KEY
from cesura.files import write_table
from cesura.transcript import Transcript


def write_alignment(
    transcripts: Sequence[Transcript], results: Mapping[str, Alignment], folder: Path
) -> None:
    (folder / "textgrids").mkdir(parents=True, exist_ok=True)
    words, recordings, untranscribed = [], [], []
    for transcript in transcripts:
        result = results.get(transcript.id)
        aligned = result.words if result else {}
        for position in range(len(transcript.words)):
            edges = aligned[position].edges if position in aligned else (None,)
            words.append((transcript.id, position, edges[0], edges[-1]))
        recordings.append(_summarise(transcript, result))
        if result:
            untranscribed += [(transcript.id, *span) for span in result.untranscribed]
            _write_textgrid(transcript, result, folder / "textgrids" / f"{transcript.id}.TextGrid")

    summary = pd.DataFrame(recordings)
    tables = {
        "recordings": summary,
        "untranscribed": pd.DataFrame(untranscribed, columns=["recording", "start", "end"]),
        "words": pd.DataFrame(words, columns=[*WORD_KEY, "start", "end"]),
    }
    for name, table in tables.items():
        with replacing(folder / f"{name}.csv") as draft:
            write_table(table, draft)
    for row in recordings:
        if row["status"] == "mismatch":
            print(f"{row['recording']}: the transcript does not match the audio, so its words have no times.")
    print(f"Timed {sum(len(result.words) for result in results.values())} of {len(words)} words.")


def _summarise(transcript: Transcript, result: Alignment | None) -> dict[str, object]:
    words, aligned = len(transcript.words), len(result.words) if result else 0
    if result is None:
        status = "no_audio"
    elif not words:
        status = "no_words"
    elif not aligned:
        status = "mismatch"
    else:
        status = "partial" if aligned < words or result.untranscribed else "ok"
    return {
        "recording": transcript.id,
        "status": status,
        "words": words,
        "aligned_words": aligned,
        "share_aligned": aligned / words if result and words else None,
        "untranscribed_seconds": sum(end - start for start, end in result.untranscribed) if result else None,
    }


def _write_textgrid(transcript: Transcript, result: Alignment, path: Path) -> None:
    words, phones = (textgrid.IntervalTier(name, 0, result.seconds) for name in ("words", "phones"))
    for position, word in result.words.items():
        # Appended, since the library's add() searches the tier each time.
        words.intervals.append(
            textgrid.Interval(word.edges[0], word.edges[-1], transcript.words[position].text)
        )
        for start, end, phone in word.timed_phones:
            phones.intervals.append(textgrid.Interval(start, end, phone))
    grid = textgrid.TextGrid(maxTime=result.seconds)
    grid.extend([words, phones])
    with replacing(path) as draft:
        grid.write(str(draft))
