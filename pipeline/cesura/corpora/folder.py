"""A user's own corpus: a folder of punctuated transcripts, with or without audio."""

import logging
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from cesura.corpora.listing import is_audio, list_files, name_recordings, pair_audio
from cesura.corpora.problems import refuse_if_any
from cesura.corpus import write_corpus
from cesura.errors import CesuraError
from cesura.files import read_text
from cesura.plain_text import ParsedText, parse_text
from cesura.transcript import Transcript

logger = logging.getLogger(__name__)


def prepare_folder(*, folder: Path, language: str, groups: dict[str, str], corpus: Path) -> None:
    """Each transcript is one participant and one document. `groups` maps names to globs in the folder."""
    files = list_files(folder)
    paths = [path for path in files if not is_audio(path)]
    if not paths:
        raise CesuraError(f"{folder} holds no transcripts. Save each one as a .txt file, named as its audio.")

    ids = name_recordings(paths, folder)
    audio, audio_problems = pair_audio(paths, [path for path in files if is_audio(path)])
    group_of, group_problems = _assign_groups(paths, folder, groups)
    texts, text_problems = _parse_all(paths, language)
    refuse_if_any([*_find_clashes(ids), *audio_problems, *group_problems, *text_problems], folder)

    _report_doubts(texts, audio)
    transcripts = [
        Transcript(
            id=name,
            language=language,
            words=tuple(replace(word, document=name) for word in texts[path].words),
            participant=name,
            group=group_of[path],
            audio=audio.get(path),
        )
        for path, name in ids.items()
    ]
    write_corpus(transcripts, corpus)


def _find_clashes(ids: Mapping[Path, str]) -> list[str]:
    """Ids become file names, and some disks ignore letter case."""
    paths = defaultdict(list)
    for path, name in ids.items():
        paths[name.casefold()].append(str(path))
    return [f"{' and '.join(same)} have the same name. Rename one." for same in paths.values() if same[1:]]


def _assign_groups(
    paths: Sequence[Path], folder: Path, groups: Mapping[str, str]
) -> tuple[dict[Path, str], list[str]]:
    if not groups:
        return dict.fromkeys(paths, ""), []
    problems = []
    names: dict[Path, list[str]] = {path: [] for path in paths}
    for name, pattern in groups.items():
        is_relative = Path(pattern).parts and not Path(pattern).is_absolute()
        matches = set(folder.glob(pattern)) if is_relative else set()
        members = [path for path in paths if matches & {path, *path.parents}]
        if not members:
            problems.append(f"The group {name!r} is empty: {pattern!r} matches no transcript in the folder.")
        for path in members:
            names[path].append(name)
    for path, found in names.items():
        if len(found) != 1:
            problems.append(f"{path} must be in one group, but is in {' and '.join(found) or 'none'}.")
    return {path: found[0] for path, found in names.items() if found}, problems


def _parse_all(paths: Sequence[Path], language: str) -> tuple[dict[Path, ParsedText], list[str]]:
    texts, problems = {}, []
    for path in paths:
        try:
            texts[path] = parse_text(read_text(path), language=language)
        except CesuraError as error:
            problems.append(str(error))
    problems += [f"{path} has no words." for path, text in texts.items() if not text.words]
    # Even one such file among the rest would teach, and score, one endless sentence.
    problems += [
        f"{path} has no sentence marks (. ? ! : ;), so it cannot be trained on."
        for path, text in texts.items()
        if text.words and not text.has_sentence_marks
    ]
    return texts, problems


def _report_doubts(texts: Mapping[Path, ParsedText], audio: Mapping[Path, Path]) -> None:
    first_with_words: dict[tuple[str, ...], Path] = {}
    for path, text in texts.items():
        if text.title_lines:
            logger.warning(
                "%s: its first %d line(s) are taken for a title and left out.", path, text.title_lines
            )
        if audio and path not in audio:
            logger.warning("%s has no audio, so only its text is used.", path)
        original = first_with_words.setdefault(tuple(word.form for word in text.words), path)
        if original != path:
            logger.warning("%s has the same words as %s. A copy would inflate the scores.", path, original)
