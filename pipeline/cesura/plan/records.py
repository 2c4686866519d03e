"""The nouns of a plan."""

from dataclasses import dataclass, field
from pathlib import Path

from cesura.corpora.listing import is_audio, list_files


@dataclass(frozen=True)
class Corpus:
    """Made by a `recipe`, from a `folder` of transcripts, or from a sheet of `scores`."""

    language: str
    recipe: str = ""
    folder: Path | None = None
    scores: Path | None = None
    groups: dict[str, str] = field(default_factory=dict)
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

    @property
    def tables(self) -> list[str]:
        return [name for name in ("table3", "table4", "table5", "importance") if getattr(self, name)]

    def corpus_of(self, dataset: str) -> Corpus:
        return self.corpora[self.datasets[dataset].corpus]


def folder_corpus(folder: Path, language: str, groups: dict[str, str] | None = None) -> Corpus:
    has_audio = any(map(is_audio, list_files(folder)))
    return Corpus(
        language, folder=folder, groups=groups or {}, no_audio="" if has_audio else "The corpus has no audio."
    )
