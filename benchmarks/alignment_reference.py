"""Writes the words that wav2vec 2.0 recognises in recordings, with their starts, to judge an alignment by.

It needs torch, transformers and ffmpeg, but not Cesura. A recording that is already done is passed over.

python benchmarks/alignment_reference.py --out FOLDER RECORDING...
"""

import argparse
import json
from pathlib import Path

import torch
from transformers import pipeline

_MODEL = "facebook/wav2vec2-base-960h"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, nargs="+")
    parser.add_argument("--out", type=Path, required=True)
    given = parser.parse_args()
    given.out.mkdir(parents=True, exist_ok=True)
    recognise = pipeline("automatic-speech-recognition", _MODEL, dtype=torch.bfloat16)
    for recording in given.recordings:
        if not (path := given.out / f"{recording.stem}.json").exists():
            heard = recognise(str(recording), chunk_length_s=16, stride_length_s=1, return_timestamps="word")
            words = [(word["text"].lower(), float(word["timestamp"][0])) for word in heard["chunks"]]
            path.write_text(json.dumps(words))
            print(f"{recording.stem}: {len(words)} words", flush=True)


if __name__ == "__main__":
    main()
