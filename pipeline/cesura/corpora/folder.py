"""A user's own corpus: a folder of punctuated transcripts, with or without audio."""

import logging
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from cesura.corpora.listing import is_audio, list_files, name_recordings, pair_audio
from cesura.corpora.problems import refuse_if_any
from cesura.corpus import write_corpus
from cesura.errors import CesuraError
from cesura.languages import likelier_language
from cesura.plain_text import ParsedText, parse_text
from cesura.text_files import read_text
from cesura.transcript import Transcript

logger = logging.getLogger(__name__)


def prepare_folder(
    *,
    folder: Path,
    language: str,
    groups: dict[str, str],
    corpus: Path,
    participant: str | None = None,
    other_speakers: list[str] | None = None,
) -> None:
    """Each transcript is one document. The settings are those of an entry of `corpora` in config.yaml."""
    transcripts = read_folder(
        folder,
        list_files(folder),
        language=language,
        groups=groups,
        participant=participant,
        other_speakers=other_speakers,
    )
    write_corpus(transcripts, corpus)


def read_folder(
    folder: Path,
    files: Sequence[Path],
    *,
    language: str,
    groups: Mapping[str, str],
    participant: str | None,
    other_speakers: Sequence[str] | None,
) -> list[Transcript]:
    paths = [path for path in files if not is_audio(path)]
    if not paths:
        raise CesuraError(f"{folder} holds no transcripts. Save each one as a .txt file, named as its audio.")

    ids = name_recordings(paths, folder)
    audio, audio_problems = pair_audio(paths, [path for path in files if is_audio(path)])
    group_of, group_problems = _assign_groups(paths, folder, groups)
    texts, text_problems = _parse_all(paths, language)
    person_of, person_problems = _name_participants(ids, participant)
    problems = [*_find_bad_names(ids, audio), *audio_problems, *group_problems, *person_problems]
    refuse_if_any([*problems, *text_problems, *_find_unsorted_speakers(texts, other_speakers)], folder)

    _report_doubts(texts, audio)
    left_out = {label.casefold() for label in other_speakers or []}
    return [
        Transcript(
            id=name,
            language=language,
            words=tuple(
                word if word.speaker.casefold() in left_out else replace(word, document=name)
                for word in texts[path].words
            ),
            participant=person_of[path],
            group=group_of[path],
            audio=audio.get(path),
        )
        for path, name in ids.items()
    ]


def _find_bad_names(ids: Mapping[Path, str], audio: Mapping[Path, Path]) -> list[str]:
    """Ids become file names, and some disks ignore letter case."""
    paths = defaultdict(list)
    for path, name in ids.items():
        paths[name.casefold()].append(str(path))
    clashes = [f"{' and '.join(same)} have the same name. Rename one." for same in paths.values() if same[1:]]
    # Python holds a byte that is not UTF-8 as a surrogate, which no table can be written with.
    undecoded = [str(path) for path in [*ids, *audio.values()] if re.search("[\udc80-\udcff]", str(path))]
    return clashes + [f"The name {path!a} is not UTF-8. Type it again." for path in undecoded]


def _name_participants(ids: Mapping[Path, str], pattern: str | None) -> tuple[dict[Path, str], list[str]]:
    if not pattern:
        return dict(ids), []
    try:
        found = {path: re.search(pattern, name) for path, name in ids.items()}
    except re.error as error:
        raise CesuraError(f"participant: {pattern} is not a regular expression: {error}.") from None
    names = {path: match[0].casefold() for path, match in found.items() if match and match[0]}
    return names, [
        f"participant: {pattern} matches no part of {ids[path]}." for path in ids if path not in names
    ]


def _find_unsorted_speakers(texts: Mapping[Path, ParsedText], others: Sequence[str] | None) -> list[str]:
    """The examiner's sentences must not count as the participant's."""
    if others == []:
        return []
    left_out = {label.casefold() for label in others or []}
    problems = []
    for path, text in texts.items():
        labels = {word.speaker.casefold(): word.speaker or "(no label)" for word in text.words}
        kept = [label for key, label in labels.items() if key not in left_out]
        if labels and not kept:
            problems.append(f"{path} has only speakers that other_speakers leaves out.")
        elif kept[1:]:
            problems.append(
                f"{path} has the speakers {', '.join(kept)}. List all but the participant in "
                "other_speakers (--other-speakers), or give it an empty list to score everyone."
            )
    return problems


def _assign_groups(
    paths: Sequence[Path], folder: Path, groups: Mapping[str, str]
) -> tuple[dict[Path, str], list[str]]:
    if not groups:
        return dict.fromkeys(paths, ""), []
    problems = []
    names: dict[Path, list[str]] = {path: [] for path in paths}
    for name, pattern in groups.items():
        try:
            matches = set(folder.glob(pattern))
        except (ValueError, NotImplementedError, IndexError):  # "**.txt", "/a" and "."
            matches = set()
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
    problems += [
        f"{path} opens with {text.title_lines} lines that have no sentence mark. If they are speech, "
        "punctuate them. If they are a title, remove them."
        for path, text in texts.items()
        if text.has_doubtful_title
    ]
    first_with_words: dict[tuple[str, ...], Path] = {}
    for path, text in texts.items():
        forms = tuple(word.form for word in text.words)
        if other := likelier_language(forms, language):
            problems.append(f"{path} reads as {other}, but the corpus's language is {language}.")
        if forms and (original := first_with_words.setdefault(forms, path)) != path:
            problems.append(f"{path} has the same words as {original}. A copy would inflate the scores.")
    return texts, problems


def _report_doubts(texts: Mapping[Path, ParsedText], audio: Mapping[Path, Path]) -> None:
    for path, text in texts.items():
        if text.title_lines:
            logger.warning(
                "%s: its first %d line(s) are taken for a title and left out.", path, text.title_lines
            )
        if audio and path not in audio:
            logger.warning("%s has no audio, so only its text is used.", path)
