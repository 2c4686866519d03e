"""A transcript of a recording that has none."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from cesura.errors import CesuraError
from cesura.formats.source import Source, counted_notes
from cesura.formats.stretches import Stretch, from_stretches
from cesura.languages import LANGUAGES
from cesura.recognition.crosstalk import without_crosstalk
from cesura.recognition.installation import missing_for_recognition, model_folder, run_script
from cesura.transcript import Transcript

UNKNOWN_SPEAKER = "unknown"

_RATE = 16000
_GAP_SECONDS = 0.5
# Text that compresses better than this is a loop. It is Whisper's own limit.
_MOST_COMPRESSION = 2.4
# Nobody speaks this fast.
_MOST_WORDS_A_SECOND, _FEWEST_JUDGED_WORDS = 10, 3


def recognise(
    audio: Path, *, language: str, channels: Mapping[str, int], model: str, scratch: Path
) -> Transcript:
    """What Whisper hears, in the stated language or else the one that it detects.

    `channels` gives each speaker's channel from 0, or everyone's under "". Words have the `span` of their
    phrase but no times of their own: Whisper's take in the pauses, so they would bias every measure.
    """
    if missing := missing_for_recognition(model):
        raise CesuraError(missing)
    scratch.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="whisper-", dir=scratch) as folder:
        speakers, paths = zip(*_write_channels(audio, channels, Path(folder)), strict=True)
        heard = _transcribe(paths, language, model, Path(folder), str(audio))
    stretches: list[Stretch] = []
    invented = 0
    for speaker, segments in zip(speakers, heard["channels"], strict=True):
        for segment in segments:
            if _is_invented(segment):
                invented += len(segment["words"])
            else:
                stretches += _phrases(segment["words"], speaker)
    notes = (
        f"Recognised by Whisper ({Path(model).name}), which makes mistakes and drops disfluencies.",
        *counted_notes({"word(s) that Whisper seems to have invented are left out.": invented}),
    )
    source = Source("", str(audio), audio.stem, heard["language"])
    in_order = sorted(stretches, key=lambda stretch: stretch.span or (0, 0))
    transcript = from_stretches(source, in_order, is_recognised=True, notes=notes)
    if not transcript.words:
        raise CesuraError(f"No speech was recognised in {audio}.")
    return replace(transcript, audio=audio)


def _transcribe(paths: Sequence[Path], language: str, model: str, scratch: Path, name: str) -> dict[str, Any]:
    """The language, and the segments of each file of samples."""
    result = run_script(
        "transcribe.py", [model_folder(model), language, ",".join(LANGUAGES), *paths], scratch
    )
    if result.returncode:
        cause = result.stderr.strip().rpartition("\n")[2] or "it was stopped, perhaps for lack of memory"
        raise CesuraError(f"Whisper failed on {name}: {cause}")
    heard = json.loads(result.stdout)
    if "error" in heard:
        raise CesuraError(f"{name} cannot be recognised. {heard['error']}.")
    return heard


def _write_channels(audio: Path, channels: Mapping[str, int], folder: Path) -> Iterator[tuple[str, Path]]:
    """Each channel's speaker and samples. A channel that people share is nobody's."""
    from cesura.audio import read_channels, require_usable  # The light install cannot import it.

    sharers = Counter(channels.values())
    speakers: dict[int | None, str] = {
        channel: label if label and sharers[channel] == 1 else UNKNOWN_SPEAKER
        for label, channel in channels.items()
    } or {None: UNKNOWN_SPEAKER}
    is_named = any(channels.keys())
    sounds = read_channels(audio, list(speakers), rate=_RATE, and_the_rest=is_named, scratch=folder)
    require_usable(
        min((sounds[channel] for channel in speakers), key=lambda each: each.is_silent), str(audio)
    )
    for channel, speaker in speakers.items():
        others = [sound.samples for each, sound in sounds.items() if each != channel]
        samples = (
            without_crosstalk(sounds[channel].samples, others, _RATE) if others else sounds[channel].samples
        )
        if samples is None:
            raise CesuraError(f"The channels of {audio} have the same sound, so they name no speakers.")
        np.save(folder / f"{channel}.npy", samples)
        yield speaker, folder / f"{channel}.npy"


def _is_invented(segment: Mapping[str, Any]) -> bool:
    words = segment["words"]
    seconds = sum(end - start for _, start, end in words)
    is_rushed = len(words) >= _FEWEST_JUDGED_WORDS and len(words) > _MOST_WORDS_A_SECOND * seconds
    return is_rushed or not seconds or segment["compression"] > _MOST_COMPRESSION


def _phrases(words: Sequence[tuple[str, float, float]], speaker: str) -> list[Stretch]:
    """Cut at silences, in which another channel's speaker may have a turn."""
    phrases: list[Stretch] = []
    for text, start, end in words:
        span = phrases[-1].span if phrases else None
        # Whisper starts each word with a space, and lists "well-known" as " well" and "-known".
        if span and (start - span[1] < _GAP_SECONDS or not text.startswith(" ")):
            phrases[-1] = Stretch(phrases[-1].text + text, speaker, (span[0], max(span[1], end)))
        else:
            phrases.append(Stretch(text.lstrip(), speaker, (start, end)))
    return phrases
