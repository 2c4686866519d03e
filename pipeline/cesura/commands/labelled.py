"""A folder of punctuated transcripts, as `cesura train` and `cesura evaluate` take it."""

from argparse import Namespace
from collections.abc import Sequence
from glob import escape
from pathlib import Path

from cesura.corpora.folder import read_folder
from cesura.corpora.listing import is_audio, list_files
from cesura.errors import CesuraError
from cesura.reading import choose_language
from cesura.study.layout import METHODS, RECORDINGS
from cesura.text_files import read_text
from cesura.transcript import Transcript, Word


def read_labelled(
    path: Path, options: Namespace, known: list[str], groups: Sequence[str] = (), *, to_train: bool = False
) -> list[Transcript]:
    """`path` may be one transcript, or the results of `cesura process`. Each of `groups` is NAME=PATTERN."""
    if not path.exists():
        raise CesuraError(f"{path} does not exist.")
    if (path / METHODS).is_file() and (path / RECORDINGS).is_dir():
        from cesura.study.labelled import read_study

        if groups or options.other_speakers is not None or getattr(options, "participant", None):
            raise CesuraError(
                "A processed study has its groups, speakers and participants from its sample sheet."
            )
        return read_study(path, options.lang, with_corrected=to_train)
    folder = path if path.is_dir() else path.parent
    files = [file for file in list_files(path) if not is_audio(file)] if path.is_dir() else [path]
    if not path.is_dir() and path.suffix.lower() != ".txt":
        raise CesuraError(
            f"{path} is not a .txt file. Run `cesura process` on its folder, and give the results."
        )
    if not files:
        raise CesuraError(f"{path} holds no transcripts. Save each one as a .txt file.")
    words = tuple(Word(token) for file in files for token in read_text(file).split())
    # A stated language may be new to the model, which is about to learn it.
    language = options.lang or choose_language(Transcript(str(path), "", words), None, known)
    return read_folder(
        folder,
        files,
        language=language,
        groups=_named_groups(groups) if groups else _subfolders(folder, files),
        participant=getattr(options, "participant", None),
        other_speakers=options.other_speakers,
    )


def _named_groups(groups: Sequence[str]) -> dict[str, str]:
    named = dict(group.partition("=")[::2] for group in groups)
    if len(named) < len(groups) or not all([*named, *named.values()]):
        raise CesuraError("Give each group once, as --group NAME=PATTERN, such as 'mci=patients/*.txt'.")
    return named


def _subfolders(folder: Path, files: Sequence[Path]) -> dict[str, str]:
    """Each subfolder is a group, if every transcript is in one."""
    parts = [file.relative_to(folder).parts for file in files]
    return {first: escape(first) for first, *_ in parts} if all(len(each) > 1 for each in parts) else {}
