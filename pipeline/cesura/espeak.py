"""espeak-ng through its C library: phonemes, and synthetic speech with word times."""

import _ctypes
import ctypes
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import espeakng_loader
import numpy as np

from cesura.audio import Audio
from cesura.errors import CesuraError

# From speak_lib.h.
_SYNCHRONOUS = 2
_PHONEME_EVENTS, _DO_NOT_EXIT = 0x1, 0x8000
_UTF8, _END_PAUSE = 0x1, 0x1000
_BY_CHARACTER = 1
_RATE, _PITCH = 1, 3
_LAST_EVENT, _WORD_EVENT, _PHONEME_EVENT = 0, 1, 7
_IPA_WITH_SPACES = 0x2 | ord(" ") << 8

_NOT_PHONEMES = re.compile(r"\([a-z-]+\)|[ˈˌ]")  # A switch of language, or stress.


class _Event(ctypes.Structure):
    _fields_: ClassVar = [
        ("type", ctypes.c_int),
        ("message", ctypes.c_uint),
        ("text_position", ctypes.c_int),
        ("length", ctypes.c_int),
        ("milliseconds", ctypes.c_int),
        ("sample", ctypes.c_int),
        ("user_data", ctypes.c_void_p),
        ("name", ctypes.c_char * 8),
    ]


_Callback = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.POINTER(_Event))


@dataclass(frozen=True)
class Speech:
    audio: Audio
    word_times: list[tuple[float, float]]
    """The start and end, in seconds, of each whitespace-separated word of the text."""


def phonemize(texts: Sequence[str], *, voice: str) -> list[list[str]]:
    """Each text's IPA phonemes, without stress marks."""
    with _engine(voice) as (library, _):
        library.espeak_TextToPhonemes.restype = ctypes.c_char_p
        phonemes = []
        for text in texts:
            encoded = text.encode()
            rest, clauses = ctypes.c_char_p(encoded), []
            while rest.value:
                clauses.append(library.espeak_TextToPhonemes(ctypes.byref(rest), _UTF8, _IPA_WITH_SPACES))
            phonemes.append(_NOT_PHONEMES.sub("", b" ".join(clauses).decode()).split())
    return phonemes


def synthesize(text: str, *, voice: str, rate: int = 175, pitch: int = 50) -> Speech:
    """Speaks the text, whose punctuation makes pauses and intonation. The same call gives the same samples.

    `voice` may name a variant, as in "pt-br+f3". `rate` is in words a minute (80 to 450), and `pitch`
    runs from 0 to 100.
    """
    blocks: list[bytes] = []
    events: list[tuple[int, int, float, bytes]] = []

    def receive(samples: int | None, count: int, batch: Sequence[_Event]) -> int:
        if samples:
            blocks.append(ctypes.string_at(samples, 2 * count))
        for event in batch:
            if event.type == _LAST_EVENT:
                break
            events.append((event.type, event.text_position - 1, event.milliseconds / 1000, event.name))
        return 0

    callback, encoded = _Callback(receive), text.encode()
    with _engine(voice) as (library, sample_rate):
        library.espeak_SetSynthCallback(callback)
        library.espeak_SetParameter(_RATE, rate, 0)
        library.espeak_SetParameter(_PITCH, pitch, 0)
        size = ctypes.c_size_t(len(encoded) + 1)
        if library.espeak_Synth(encoded, size, 0, _BY_CHARACTER, 0, _UTF8 | _END_PAUSE, None, None):
            raise RuntimeError("espeak-ng could not speak a text.")
    audio = Audio(np.frombuffer(b"".join(blocks), np.int16).astype(np.float32) / 32768, sample_rate)
    return Speech(audio, _word_times(text, events, audio.seconds))


def _word_times(
    text: str, events: Sequence[tuple[int, int, float, bytes]], seconds: float
) -> list[tuple[float, float]]:
    spans = np.array([match.span() for match in re.finditer(r"\S+", text)]).reshape(-1, 2)
    heard: dict[int, tuple[float, float]] = {}
    word, sounding_since = 0, None
    for kind, position, time, name in [*events, (_PHONEME_EVENT, 0, seconds, b"_")]:
        if sounding_since is not None and kind in (_WORD_EVENT, _PHONEME_EVENT):
            heard[word] = (heard.get(word, (sounding_since,))[0], time)
            sounding_since = None
        if kind == _WORD_EVENT:
            word = max(word, int(np.searchsorted(spans[:, 0], position, "right")) - 1)
        elif kind == _PHONEME_EVENT and not name.startswith(b"_"):  # Pauses are named _, _: and so on.
            sounding_since = time

    # espeak says phrases such as "of the" as one word, whose time is shared out by letters.
    times = [(0.0, 0.0)] * min(heard, default=len(spans))
    for first, after in zip(heard, [*list(heard)[1:], len(spans)], strict=False):
        letters = np.cumsum([0, *(spans[first:after, 1] - spans[first:after, 0])])
        edges = np.interp(letters, [0, letters[-1]], heard[first]).tolist()
        times.extend(pairwise(edges))
    return times


@contextmanager
def _engine(voice: str) -> Iterator[tuple[ctypes.CDLL, int]]:
    """The library and its sample rate. It is loaded afresh, as it carries state from one text to the next."""
    library = ctypes.CDLL(espeakng_loader.get_library_path())
    data = espeakng_loader.get_data_path()
    sample_rate = library.espeak_Initialize(_SYNCHRONOUS, 0, data.encode(), _PHONEME_EVENTS | _DO_NOT_EXIT)
    try:
        if sample_rate <= 0:
            raise CesuraError(
                f"espeak-ng cannot read {data}. Install Cesura in a folder with a shorter path."
            )
        if library.espeak_SetVoiceByName(voice.encode()):
            raise CesuraError(f"espeak-ng has no voice named {voice!r}.")
        library.espeak_ng_SetRandSeed(ctypes.c_long(1))
        yield library, sample_rate
    finally:
        library.espeak_Terminate()
        _ctypes.dlclose(library._handle)
