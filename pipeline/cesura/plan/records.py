"""The nouns of a plan."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cesura.corpora.listing import is_audio, list_files, pair_audio

_MOST_NAMED = 5


@dataclass(frozen=True)
class Corpus:
    """Made by a `recipe`, from a `folder` of transcripts, or from a sheet of `scores`."""

    language: str
    recipe: str = ""
    folder: Path | None = None
    scores: Path | None = None
    reading: dict[str, Any] = field(default_factory=dict)
    """The folder's `groups`, `participant` and `other_speakers` settings."""
    audio: Path | None = None
    """A user's folder of the recordings that the recipe's source lacks."""
    no_audio: str = ""
    """Why its prosody cannot be measured. Empty where it can."""
    aligner_from: str = ""
    """The corpus that its aligner is trained on, if not itself."""

    def own_files(self) -> list[Path]:
        """The files that a user may change. A recipe's source is pinned."""
        folder = self.folder or self.audio
        return [self.scores] if self.scores else list_files(folder) if folder else []


@dataclass(frozen=True)
class Dataset:
    """The documents of a corpus that one set of folds tests."""

    corpus: str
    group: str = ""
    split_by: str = "participant"
    long_documents_only: bool = False
    note: str = ""


@dataclass(frozen=True)
class Transfer:
    """The text models of the `sources`, read on the `targets`, which are data sets of one other corpus."""

    sources: tuple[str, ...]
    targets: tuple[str, ...]


@dataclass(frozen=True)
class Importance:
    corpus: str
    held_out: tuple[str, ...] = ()
    note: str = ""

    @property
    def protocols(self) -> list[str]:
        return ["random", "conversation_folds", *(["held_out"] if self.held_out else [])]


@dataclass(frozen=True)
class Study:
    """What goes into one folder of results."""

    corpora: dict[str, Corpus]
    datasets: dict[str, Dataset] = field(default_factory=dict)
    table3: tuple[str, ...] = ()
    table4: tuple[str, ...] = ()
    table5: dict[str, Transfer] = field(default_factory=dict)
    importance: Importance | None = None
    adapted: tuple[str, ...] = ()
    """The data sets on which the bundled model is fine-tuned. It must never have seen them."""

    @property
    def tables(self) -> list[str]:
        """Those that are built unasked."""
        return [name for name in ("table3", "table4", "table5", "importance") if getattr(self, name)]

    def corpus_of(self, dataset: str) -> Corpus:
        return self.corpora[self.datasets[dataset].corpus]


def folder_corpus(folder: Path, language: str, entry: dict[str, Any] | None = None) -> Corpus:
    """`entry` is the corpus's settings."""
    reading = {key: (entry or {}).get(key) for key in ("groups", "participant", "other_speakers")}
    reading["groups"] = reading["groups"] or {}
    return Corpus(language, folder=folder, reading=reading, no_audio=_missing_audio(folder))


def _missing_audio(folder: Path) -> str:
    files = list_files(folder)
    transcripts = [path for path in files if not is_audio(path)]
    pairs, _ = pair_audio(transcripts, [path for path in files if is_audio(path)])
    if not pairs:
        return "The corpus has no audio."
    names = [str(path.relative_to(folder)) for path in transcripts if path not in pairs]
    more = f" and {len(names) - _MOST_NAMED} more" if names[_MOST_NAMED:] else ""
    return f"There is no audio for {', '.join(names[:_MOST_NAMED])}{more}." if names else ""
