"""Aligns each speaker of a recording on their own channel."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy import ndimage

from cesura.alignment import sound
from cesura.alignment.loading import load_aligner
from cesura.alignment.recording import Alignment, align_recording, spans_of_speech
from cesura.audio import Audio, require_usable
from cesura.transcript import Transcript

_LEAK_DECIBELS = 6
_LEAK_FRAMES = 15


def align_channels(
    transcript: Transcript, sources: Sequence[int | None], audio: Mapping[int | None, Audio], folder: Path
) -> Alignment:
    """`sources` holds each word's key in `audio`. A channel without words is searched for speech."""
    for channel in dict.fromkeys(sources or audio):
        place = "" if channel is None else f"Channel {channel} (counted from 0) of "
        require_usable(audio[channel], f"{place}{transcript.audio}")
    aligner = load_aligner(folder, transcript.language)
    forms = [word.form for word in transcript.words]
    lexicon = aligner.pronounce(sorted(set(filter(None, forms))))
    live = {channel: own for channel, own in audio.items() if not own.is_silent}
    levels = {channel: _levels(own) for channel, own in live.items() if channel is not None}
    first = next(iter(live.values()))
    explained, unexplained = np.zeros((2, len(first.samples) // sound.FRAME_SAMPLES), bool)
    words = {}
    # The mean of the channels holds every voice, so it comes last.
    for channel in sorted(live, key=lambda channel: channel is None):
        positions = [n for n, source in enumerate(sources) if source == channel and forms[n]]
        found = align_recording(
            aligner.acoustics,
            sound.to_waveform(live[channel].samples),
            [lexicon[forms[position]] for position in positions],
            explained if channel is None else _leaking(channel, levels),
        )
        for index, word in found.words.items():
            words[positions[index]] = word
            explained[sound.frames_of(word.edges[0], word.edges[-1])] = True
        for start, end in found.untranscribed:
            unexplained[sound.frames_of(start, end)] = True
    # What is left over on one channel may be the words of another.
    return Alignment(first.seconds, dict(sorted(words.items())), spans_of_speech(unexplained & ~explained))


def _levels(audio: Audio) -> np.ndarray:
    return 10 * np.log10(
        np.maximum(ndimage.uniform_filter1d(sound.frame_power(audio.samples), _LEAK_FRAMES), 1e-12)
    )


def _leaking(channel: int, levels: Mapping[int, np.ndarray]) -> np.ndarray:
    """The frames in which another channel is much louder, with or without allowing for their gains."""
    own = levels[channel]
    leaking = np.zeros(len(own), bool)
    for other in levels.values():
        gain = max(0, np.percentile(other, 99) - np.percentile(own, 99))
        leaking |= (other - gain > own + _LEAK_DECIBELS) & (other > np.percentile(other, 3) + _LEAK_DECIBELS)
    return leaking
