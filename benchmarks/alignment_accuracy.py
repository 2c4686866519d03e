"""Scores the aligner in use on real recordings that it was not trained on, each heard on its own.

./run python benchmarks/alignment_accuracy.py --reference FOLDER

FOLDER holds what alignment_reference.py wrote for the OSCE recordings. Without it, no starts are scored.
"""

import argparse
import json
import os
import re
import resource
import tempfile
import time
from dataclasses import replace
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

from cesura.alignment.sound import RATE
from cesura.audio import read_audio
from cesura.corpora.prepare import RECIPES
from cesura.corpora.sources import DEFAULT_MIRROR, fetch_files
from cesura.evaluation.bootstrap import interval
from cesura.hearing import default_aligner, describe_aligner, hear
from cesura.reading import from_text
from cesura.text_files import read_text
from cesura.transcript import Transcript

_TOLERANCE_SECONDS = 0.2
_RESAMPLES = 2000


def files_of(source: str) -> list[Path]:
    data = os.environ.get("CESURA_DATA")
    return fetch_files(source, Path(data) if data else None, Path("downloads"), DEFAULT_MIRROR)


def read_recipe(name: str) -> list[Transcript]:
    transcripts = RECIPES[name].read(*map(files_of, RECIPES[name].sources))
    return [transcript for transcript in transcripts if transcript.audio]


def read_dom_casmurro() -> Transcript:
    (text,), (audio,) = files_of("dom-casmurro-text"), files_of("dom-casmurro-audio")
    transcript = from_text(re.sub(r"</?\w+>", "", read_text(text)), "pt", "Dom Casmurro")
    return replace(transcript, id="dom-casmurro", audio=audio)


def start_errors(heard: Transcript, reference: Path) -> np.ndarray:
    """For each word that the recogniser got right. One without a time is infinitely far off."""
    forms, starts = zip(*json.loads(reference.read_bytes()), strict=True)
    matcher = SequenceMatcher(None, [word.form for word in heard.words], forms, autojunk=False)
    pairs = [
        (heard.words[a + n].start, starts[b + n])
        for a, b, size in matcher.get_matching_blocks()
        for n in range(size)
    ]
    return np.array([np.inf if ours is None else abs(ours - theirs) for ours, theirs in pairs])


def score_long(transcript: Transcript, reference: Path | None) -> dict[str, object]:
    before = time.process_time()
    heard = hear(transcript, default_aligner(transcript.language))
    row: dict[str, object] = {
        "recording": transcript.id,
        "seconds": heard.seconds,
        "cpu_seconds": time.process_time() - before,
        "words": len(transcript.words),
        "timed": np.mean([word.start is not None for word in heard.transcript.words]),
        "fit": heard.fit,
    }
    if reference:
        errors = start_errors(heard.transcript, reference / f"{transcript.id}.json")
        row |= {"matched": len(errors), "within_200_ms": np.mean(errors.round(3) <= _TOLERANCE_SECONDS)}
    return row


def score_timit() -> str:
    by_utterance = []
    for marked in read_recipe("timit"):
        found = hear(marked, default_aligner("en")).transcript
        ours, theirs = (np.array([(w.start, w.end) for w in t.words], float) for t in (found, marked))
        by_utterance.append(1000 * np.abs(ours - theirs).ravel())
    errors = np.concatenate(by_utterance)
    draws = np.random.default_rng(0).integers(len(by_utterance), size=(_RESAMPLES, len(by_utterance)))
    means = np.array([np.nanmean(np.concatenate([by_utterance[n] for n in draw])) for draw in draws])
    low, high = interval("mean", means).values()
    return (
        f"TIMIT: {np.isfinite(errors).sum() // 2} of {len(errors) // 2} words timed; boundary error: "
        f"mean {np.nanmean(errors):.1f} ms ({low:.1f}-{high:.1f}), median {np.nanmedian(errors):.1f} ms"
    )


def score_joined() -> str:
    transcripts = read_recipe("osce")
    with tempfile.TemporaryDirectory(prefix="cesura-") as folder:
        audio = Path(folder, "joined.wav")
        with soundfile.SoundFile(audio, "w", RATE, 1) as file:
            for part in filter(None, (transcript.audio for transcript in transcripts)):
                file.write(read_audio(part, rate=RATE).samples)
        words = tuple(word for transcript in transcripts for word in transcript.words)
        row = score_long(Transcript("joined", "en", words, audio=audio), None)
    return f"{row}, peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reference", type=Path)
    parser.add_argument("--joined", action="store_true", help="instead, hear the interviews as one recording")
    given = parser.parse_args()
    if given.joined:
        print(score_joined())
        return
    for language in ("pt", "en"):
        print(f"{language}: {describe_aligner(default_aligner(language))}")
    osce = pd.DataFrame([score_long(transcript, given.reference) for transcript in read_recipe("osce")])
    table = pd.concat([osce, pd.DataFrame([score_long(read_dom_casmurro(), None)])])
    print(table.round(3).to_string(index=False, na_rep=""))
    if given.reference:
        share = np.average(osce["within_200_ms"], weights=osce["matched"])
        print(f"OSCE: {share:.1%} of {osce['matched'].sum()} matched words start within 200 ms")
    print(score_timit())


if __name__ == "__main__":
    main()
