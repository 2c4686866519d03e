"""LibriSpeech utterances and chapters, to train an English aligner. They have no sentence marks."""

import re
from collections.abc import Sequence
from pathlib import Path

from cesura.corpora.listing import is_audio
from cesura.errors import CesuraError
from cesura.text_files import read_text
from cesura.transcript import Transcript, Word

_UTTERANCE_ID = re.compile(r"^\d+-\d+-\d+\b", re.MULTILINE)


def read_librispeech(utterances: Sequence[Path], chapters: Sequence[Path]) -> list[Transcript]:
    """Pairs files by name alone, since copies differ in their folders and audio format."""
    files = [*utterances, *chapters]
    texts = {_name(path): path for path in files if path.suffix in {".lab", ".txt"}}
    audio = {_name(path): path for path in files if is_audio(path)}
    if unpaired := sorted(texts.keys() ^ audio.keys()):
        example = (texts | audio)[unpaired[0]]
        raise CesuraError(
            f"{len(unpaired)} LibriSpeech file(s) lack their audio or their transcript, such as {example}."
        )
    return [_read_recording(name, texts[name], audio[name]) for name in sorted(audio)]


def _name(path: Path) -> str:
    return path.name.partition(".")[0]


def _read_recording(name: str, text: Path, audio: Path) -> Transcript:
    words = tuple(Word(token, document=name) for token in _UTTERANCE_ID.sub("", read_text(text)).split())
    return Transcript(name, "en", words, participant=name.partition("-")[0], audio=audio)
