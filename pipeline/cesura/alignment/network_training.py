"""Trains the bundled aligner on MFA's alignments of English and Portuguese speech."""

import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import textgrid
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from cesura.alignment import sound, spectra
from cesura.alignment.acoustics import STATES_A_PHONE
from cesura.alignment.dictionary import learn_pronunciations, read_dictionary
from cesura.alignment.distortions import Distorter
from cesura.alignment.folder import BUNDLED, MAPPING_FILE, NETWORK_FILE, Description
from cesura.alignment.network import Network
from cesura.alignment.sound_classes import PAUSE_CLASS, classes_for, sound_class
from cesura.cache import fingerprint
from cesura.corpus import read_corpus
from cesura.files import read_table

_HIDDEN_UNITS = (512, 384, 384)
_LEARNING_RATE = 0.002
_BATCH_FRAMES = 512
_PIECE_FRAMES = 1000
_SHARE_OF_FRAMES_A_ROUND = 0.2
_FRAMES_A_MINUTE = 60 * sound.FRAMES_A_SECOND
_MINUTES_A_SPEAKER = {"en": 8, "pt": 45}
_MINUTES_A_RECORDING = 4
_HELD_OUT_EVERY = 10
_PIECES_OF_BABBLE = 20
_UNKNOWN = ""


@dataclass(frozen=True)
class _Piece:
    power: np.ndarray
    states: np.ndarray
    """Each frame's class and third of its phone, as in "a 0"."""
    is_speech: np.ndarray


def train_bundled_aligner(
    *,
    corpora: list[Path],
    alignments: list[Path],
    dictionaries: list[Path],
    aligner: Path,
    rounds: int,
    seed: int,
) -> None:
    """Writes the folder that ships. Each language has a corpus, its alignment and MFA's dictionary."""
    aligner.mkdir(parents=True, exist_ok=True)
    pieces: list[_Piece] = []
    inventories = {}
    for corpus, alignment, dictionary in zip(corpora, alignments, dictionaries, strict=True):
        language = read_corpus(corpus)[0].language
        pieces += _read_pieces(corpus, alignment)
        mapping = learn_pronunciations(read_dictionary(dictionary), language)
        mapping.save(aligner / MAPPING_FILE.format(language))
        inventories[language] = mapping.inventory
    print(f"Training on {sum(len(p.states) for p in pieces) / _FRAMES_A_MINUTE:.0f} minutes.", flush=True)
    layers, states, priors = _fit(pieces, rounds, seed)
    write_network(layers, states, priors, inventories, aligner)


def write_network(
    layers: list[np.ndarray],
    states: Sequence[str],
    priors: np.ndarray,
    inventories: dict[str, list[str]],
    aligner: Path,
) -> None:
    phones = {
        language: {phone: classes_for(phone, language) for phone in inventory}
        for language, inventory in inventories.items()
    }
    Network(layers, list(states), priors, phones).save(aligner / NETWORK_FILE)
    name = f"cesura-{fingerprint(sorted(aligner.glob('*.mapping.json')), aligner / NETWORK_FILE)[:8]}"
    Description(name, BUNDLED, sorted(inventories)).save(aligner)


def held_out_speakers(corpus: Path) -> list[str]:
    """Those who are never trained on, so that the search's settings can be chosen on new voices."""
    speakers = sorted({transcript.participant for transcript in read_corpus(corpus)})
    return speakers[_HELD_OUT_EVERY - 1 :: _HELD_OUT_EVERY]


def _read_pieces(corpus: Path, alignment: Path) -> Iterator[_Piece]:
    summary = read_table(alignment / "recordings.csv", text=["recording"]).set_index("recording")
    untranscribed = read_table(alignment / "untranscribed.csv", text=["recording"])
    held_out = held_out_speakers(corpus)
    used: Counter[str] = Counter()
    for transcript in read_corpus(corpus):
        is_enough = used[transcript.participant] >= _MINUTES_A_SPEAKER[transcript.language] * _FRAMES_A_MINUTE
        # The frames of a word that was not found would pass for a pause.
        is_whole = summary.loc[transcript.id, "share_aligned"] >= 0.99
        if not transcript.audio or not is_whole or is_enough or transcript.participant in held_out:
            continue
        waveform = sound.read_waveform(transcript.audio)
        states = _read_states(alignment / "textgrids" / f"{transcript.id}.TextGrid", waveform)
        for _, start, end in untranscribed[untranscribed["recording"] == transcript.id].itertuples(False):
            states[sound.frames_of(start, end)] = _UNKNOWN
        frames = min(len(states), _MINUTES_A_RECORDING * _FRAMES_A_MINUTE)
        used[transcript.participant] += frames
        for start, end in pairwise(np.linspace(0, frames, frames // _PIECE_FRAMES + 2, dtype=int)):
            is_speech = ~np.isin(states[start:end], [PAUSE_CLASS, _UNKNOWN])
            if is_speech.sum() >= sound.FRAMES_A_SECOND:
                yield _Piece(spectra.power_spectra(waveform, slice(start, end)), states[start:end], is_speech)


def _read_states(grid: Path, waveform: np.ndarray) -> np.ndarray:
    states = np.full(len(waveform) // sound.FRAME_SAMPLES, PAUSE_CLASS, "U8")
    for phone in textgrid.TextGrid.fromFile(str(grid)).getFirst("phones"):
        if phone.mark:
            own = states[sound.frames_of(phone.minTime, phone.maxTime)]
            thirds = (np.arange(len(own)) + 0.5) * STATES_A_PHONE // len(own)
            own[:] = [f"{sound_class(phone.mark)} {third:.0f}" for third in thirds]
    return states


def _fit(pieces: list[_Piece], rounds: int, seed: int) -> tuple[list[np.ndarray], list[str], np.ndarray]:
    """The layers, each with its biases as the last row, and the outputs' names and frequencies."""
    random = np.random.default_rng(seed)
    states, counts = np.unique(np.concatenate([piece.states for piece in pieces]), return_counts=True)
    states, counts = states[states != _UNKNOWN], counts[states != _UNKNOWN]
    labels = [np.where(p.states == _UNKNOWN, -1, np.searchsorted(states, p.states)) for p in pieces]
    babblers = random.choice(len(pieces), _PIECES_OF_BABBLE)
    distorter = Distorter([pieces[index].power for index in babblers], random)

    def draw() -> tuple[np.ndarray, np.ndarray]:
        inputs, targets = [], []
        for piece, own_labels in zip(pieces, labels, strict=True):
            bands, origins = distorter.distort(piece.power, piece.is_speech)
            values = distorter.jitter(spectra.cepstra(bands, piece.is_speech[origins]))
            is_drawn = random.random(len(origins)) < _SHARE_OF_FRAMES_A_ROUND
            chosen = np.flatnonzero(is_drawn & (own_labels[origins] >= 0))
            inputs.append(spectra.in_context(values, chosen))
            targets.append(own_labels[origins[chosen]])
        # scikit-learn goes on from a round only if the next has every class too.
        inputs.append(np.zeros((len(states), inputs[0].shape[1]), np.float32))
        return np.concatenate(inputs), np.concatenate([*targets, np.arange(len(states))])

    # Neighbouring frames are so alike that learning would crawl. Whitening them fully would magnify noise.
    variances, axes = np.linalg.eigh(np.cov(draw()[0].T))
    whitening = (axes / variances**0.25 / np.sqrt(np.sqrt(variances).mean())).astype(np.float32)
    network = MLPClassifier(
        _HIDDEN_UNITS, alpha=0, batch_size=_BATCH_FRAMES, max_iter=1, warm_start=True, random_state=seed
    )
    for done in range(rounds):
        inputs, targets = draw()
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            network.set_params(learning_rate_init=_LEARNING_RATE * (1 - done / rounds))
            network.fit(inputs @ whitening, targets)
        print(f"Round {done + 1} of {rounds}: loss {network.loss_:.3f}", flush=True)
    weights = [whitening @ network.coefs_[0], *network.coefs_[1:]]
    layers = [np.vstack(pair) for pair in zip(weights, network.intercepts_, strict=True)]
    return layers, states.tolist(), counts / counts.sum()
