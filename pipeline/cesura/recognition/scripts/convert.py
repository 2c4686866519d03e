"""Puts a Whisper model in faster-whisper's form: convert.py NAME_OR_FOLDER TARGET

It runs in Whisper's environment, which does not have Cesura.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from ctranslate2.converters import TransformersConverter
from huggingface_hub import snapshot_download
from transformers import AutoFeatureExtractor, AutoTokenizer

# No pickles, which can run code. model.bin is a model that is already converted.
_FILES = ["*.json", "*.txt", "model.safetensors", "model-*.safetensors", "model.bin"]


def convert(model: str, target: Path, download: Path) -> None:
    source = Path(model)
    if not source.is_dir():
        source = Path(snapshot_download(model, local_dir=download, allow_patterns=_FILES))
    if (source / "model.bin").is_file():
        shutil.copytree(source, target)
    else:
        TransformersConverter(str(source), load_as_float16=True).convert(str(target), quantization="int8")
        AutoTokenizer.from_pretrained(source).backend_tokenizer.save(str(target / "tokenizer.json"))
        AutoFeatureExtractor.from_pretrained(source).save_pretrained(target)
    if not (target / "tokenizer.json").is_file():
        raise ValueError("it has no tokenizer.json")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        try:
            convert(sys.argv[1], Path(sys.argv[2]), Path(folder))
        except Exception as error:  # The hub's client and the converter have many kinds.
            sys.exit(f"{sys.argv[1]}: {error}")
