"""The one door for audio: any file in, one channel of float samples out."""

import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import soxr

from cesura.errors import CesuraError

_ACCEPTED = "WAV, FLAC, Ogg, Opus, MP3, M4A, MP4 and whatever else ffmpeg decodes"
_SHORTEST_SECONDS = 0.3
_SILENT_RANGE = 8 / 32768  # The dither that editors add to silence stays within this.
_BLOCK_FRAMES = 1 << 18
_OGG_LONGEST_PAGE_BYTES = 65307
_OGG_END_OF_STREAM = 4
# What a program that streams WAV writes in place of a size that it does not know yet.
_WAV_UNKNOWN_SIZE = 0x7FFF0000


@dataclass(frozen=True)
class Audio:
    samples: np.ndarray
    """One channel of float32, with 1 as full scale."""
    rate: int
    """Samples a second."""

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate

    @property
    def is_silent(self) -> bool:
        return not len(self.samples) or bool(np.ptp(self.samples) <= _SILENT_RANGE)


class _Stream(soundfile.SoundFile):
    def seekable(self) -> bool:
        """Otherwise soundfile seeks after every read, and the MP3 decoder prints an error each time."""
        return False


def read_audio(path: Path, *, rate: int | None = None, channel: int | None = None) -> Audio:
    """The recording at `rate` (or its own), as one `channel` counted from 0 (or the mean of all)."""
    return read_channels(path, [channel], rate=rate)[channel]


def read_usable_audio(path: Path, rate: int) -> Audio:
    """The mean of the channels, which must be able to hold speech."""
    audio = read_audio(path, rate=rate)
    require_usable(audio, str(path))
    return audio


def require_usable(audio: Audio, name: str) -> None:
    if not len(audio.samples):
        raise CesuraError(f"{name} is empty: it has no samples.")
    if audio.seconds < _SHORTEST_SECONDS:
        raise CesuraError(f"{name} is too short: {audio.seconds * 1000:.0f} ms.")
    if audio.is_silent:
        raise CesuraError(f"{name} is silent.")


def read_channels(
    path: Path,
    channels: Sequence[int | None],
    *,
    rate: int | None = None,
    and_the_rest: bool = False,
    scratch: Path | None = None,
) -> dict[int | None, Audio]:
    """Each of the `channels`, of which None is the mean of all, from one decoding.

    `and_the_rest` adds the file's other channels. A file that needs ffmpeg is converted under `scratch`.
    """
    with _open(path, scratch) as file:
        for channel in channels:
            if channel is not None and not 0 <= channel < file.channels:
                raise CesuraError(
                    f"{path} has {file.channels} channel(s), counted from 0, so no channel {channel}."
                )
        rate, unread = rate or file.samplerate, file.frames
        nothing = np.zeros(0, np.float32)
        # Block by block, so that an hour of 96 kHz stereo is never in memory.
        blocks = {channel: [nothing] for channel in [*channels, *range(file.channels * and_the_rest)]}
        resamplers = {channel: soxr.ResampleStream(file.samplerate, rate, 1) for channel in blocks}
        while len(frames := file.read(_BLOCK_FRAMES, dtype="float32", always_2d=True)):
            unread -= len(frames)
            if not np.isfinite(frames).all():
                raise CesuraError(f"{path} is damaged: some of its samples are not numbers.")
            for channel, own in blocks.items():
                block = frames.mean(axis=1) if channel is None else frames[:, channel].copy()
                own.append(block if rate == file.samplerate else resamplers[channel].resample_chunk(block))
        if file.format == "MP3" and unread > file.samplerate / 2:
            raise _truncation(path)
        if rate != file.samplerate:
            for channel, own in blocks.items():
                own.append(resamplers[channel].resample_chunk(nothing, last=True))
    return {channel: Audio(np.concatenate(blocks.pop(channel)), rate) for channel in list(blocks)}


def check_file(path: Path) -> None:
    """Raises for the faults that show without decoding."""
    if not path.is_file():
        raise CesuraError(f"{path} does not exist.")
    if path.stat().st_size == 0:
        raise CesuraError(f"{path} is empty.")
    if _is_truncated(path):
        raise _truncation(path)


@contextmanager
def _open(path: Path, scratch: Path | None) -> Iterator[soundfile.SoundFile]:
    check_file(path)
    with ExitStack() as stack:
        try:
            file = stack.enter_context(_Stream(path))
            # libsndfile would guess this MP3's length from its first frame, and stop there.
            needs_ffmpeg = file.format == "MP3" and not _has_length_header(path)
        except (soundfile.LibsndfileError, TypeError):  # TypeError: the name ends in .raw
            needs_ffmpeg = True
        if needs_ffmpeg:
            if scratch:
                scratch.mkdir(parents=True, exist_ok=True)
            folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="cesura-", dir=scratch)))
            file = stack.enter_context(_Stream(_convert(path, folder / "audio.w64")))
        try:
            yield file
        except soundfile.LibsndfileError as error:
            raise CesuraError(f"{path} is truncated or damaged: {error.error_string}") from error


def _convert(path: Path, converted: Path) -> Path:
    # A playlist could otherwise make ffmpeg open a network address.
    source = ["-protocol_whitelist", "file", "-threads", "1", "-i", f"file:{path.resolve()}"]
    target = ["-map", "0:a:0", "-codec:a", "pcm_f32le", str(converted)]
    try:
        result = subprocess.run(
            ["ffmpeg", "-nostdin", "-loglevel", "error", "-xerror", *source, *target], capture_output=True
        )
    except FileNotFoundError as error:
        raise CesuraError(f"{path} needs ffmpeg to be read, and ffmpeg is not installed.") from error
    if result.returncode:
        raise CesuraError(f"{path} cannot be decoded: it is damaged or not audio. Cesura reads {_ACCEPTED}.")
    return converted


def _truncation(path: Path) -> CesuraError:
    return CesuraError(f"{path} is truncated: the file stops before its audio does. Copy it again.")


def _has_length_header(mp3: Path) -> bool:
    with mp3.open("rb") as file:
        tag = file.read(10)
        # An ID3 tag gives its size in seven bits a byte.
        tag_bytes = 10 + sum(byte << 7 * place for place, byte in enumerate(tag[:5:-1]))
        file.seek(tag_bytes if tag.startswith(b"ID3") else 0)
        first_frame = file.read(64)
    return b"Xing" in first_frame or b"Info" in first_frame


def _is_truncated(path: Path) -> bool:
    """libsndfile reads what is left of a cut WAV or Ogg file without complaint."""
    size = path.stat().st_size
    with path.open("rb") as file:
        header = file.read(12)
        if header.startswith(b"RIFF") and header.endswith(b"WAVE"):
            while len(chunk := file.read(8)) == 8:
                length = int.from_bytes(chunk[4:], "little")
                if chunk.startswith(b"data"):
                    return size - file.tell() < length < _WAV_UNKNOWN_SIZE
                file.seek(length + length % 2, 1)
        elif header.startswith(b"OggS"):
            file.seek(max(0, size - 2 * _OGG_LONGEST_PAGE_BYTES))
            page = b"OggS\0" + file.read().rpartition(b"OggS\0")[2]
            if len(page) < 27 or not page[5] & _OGG_END_OF_STREAM:
                return True
            segments = page[26]
            return len(page) < 27 + segments + sum(page[27 : 27 + segments])
    return False
