"""Turning a public source into a corpus folder."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from cesura.corpora.constitution import read_constitution
from cesura.corpora.librispeech import read_librispeech
from cesura.corpora.listing import is_audio, list_files, pair_audio
from cesura.corpora.narratives import read_narratives
from cesura.corpora.nurc import read_nurc
from cesura.corpora.problems import refuse_if_any
from cesura.corpora.punctuated import read_earnings, read_iwslt, read_mupe, read_osce, read_swda
from cesura.corpora.sources import fetch_files
from cesura.corpora.switchboard import read_switchboard
from cesura.corpora.timit import read_timit
from cesura.corpus import write_corpus
from cesura.errors import CesuraError
from cesura.transcript import Transcript


@dataclass(frozen=True)
class Recipe:
    sources: tuple[str, ...]
    read: Callable[..., list[Transcript]]
    """Takes the verified files of each source, and so can read no others."""


RECIPES = {
    "cinderella": Recipe(("dnlt-bp",), partial(read_narratives, story="Cinderella")),
    "dog": Recipe(("dnlt-bp",), partial(read_narratives, story="Dog")),
    "constitution": Recipe(("constitution-text", "constitution-audio"), read_constitution),
    "librispeech": Recipe(("librispeech/utterances", "librispeech/chapters"), read_librispeech),
    "timit": Recipe(("timit",), read_timit),
    "switchboard": Recipe(("word-importance", "switchboard"), read_switchboard),
    "mupe": Recipe(("mupe",), read_mupe),
    "nurc": Recipe(("nurc",), read_nurc),
    "iwslt": Recipe(("iwslt",), read_iwslt),
    "swda": Recipe(("swda",), read_swda),
    "earnings22": Recipe(("earnings22",), partial(read_earnings, timed=True)),
    "earnings22_text": Recipe(("earnings22",), partial(read_earnings, timed=False)),
    "osce": Recipe(("osce-text", "osce-audio"), read_osce),
    "osce_text": Recipe(("osce-text",), read_osce),
}


def prepare_corpus(
    *, recipe: str, data_folder: Path | None, downloads: Path, mirror: str, audio: Path | None, corpus: Path
) -> None:
    """`audio` is a user's folder of the recordings that the source lacks."""
    chosen = RECIPES[recipe]
    transcripts = chosen.read(*(fetch_files(name, data_folder, downloads, mirror) for name in chosen.sources))
    if audio is not None:
        transcripts = _add_audio(transcripts, audio)
    write_corpus(transcripts, corpus)


def _add_audio(transcripts: Sequence[Transcript], folder: Path) -> list[Transcript]:
    names = [Path(f"{transcript.id}.txt") for transcript in transcripts]
    recordings = [path.absolute() for path in list_files(folder) if is_audio(path)]
    if not recordings:
        raise CesuraError(
            f"{folder} holds no audio. Name each file as its narrative: {transcripts[0].id}.wav"
        )
    pairs, problems = pair_audio(names, recordings)
    refuse_if_any(problems, folder)
    return [
        replace(transcript, audio=pairs.get(name))
        for transcript, name in zip(transcripts, names, strict=True)
    ]
