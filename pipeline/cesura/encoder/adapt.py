"""A trained model, fine-tuned further on a user's sentences. It has the interface of every boundary model."""

import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from cesura.encoder.calibrate import calibrate_boundaries, calibrate_marks
from cesura.encoder.examples import Source, draw_examples
from cesura.encoder.fitting import Schedule, fit
from cesura.encoder.graph import Weights, read_graph, write_graph
from cesura.encoder.lessons import opinions
from cesura.encoder.network import Network, keras
from cesura.encoder.pretrained import cut_encoder
from cesura.encoder.scoring import document_fingerprints, logits_of, read_by_participant
from cesura.errors import CesuraError
from cesura.model.outputs import COMMA, IMPORTANCE, sigmoid
from cesura.model.session import GRAPH, VOCABULARY, Session
from cesura.model.trained import Model, load_model
from cesura.model.vocabulary import Vocabulary
from cesura.model.windows import TEXT_PIECES

_BATCH_WINDOWS, _FEWEST_STEPS, _MOST_STEPS = 4, 80, 3000
_PIECES_A_WORD = 1.4
# A wider encoder needs a lower rate, and loses too much in 8 bits.
_SMALL_WIDTH, _SMALL_RATE, _LARGE_RATE = 384, 1.2e-4, 2e-5
_FEWEST_COMMAS = 20
_MOST_UNKNOWN_SHARE = 0.02
_PIECES_OF_NEW_VOCABULARY = 36_000


@dataclass(frozen=True)
class Adaptation:
    model: Path | None = None
    """The model to start from. The default is the bundled one."""
    encoder: str | None = None
    """A pretrained encoder to take the vocabulary from."""
    epochs: int = 4


class AdaptedModel:
    def __init__(self, settings: Adaptation) -> None:
        self._settings, self._start = settings, load_model(settings.model)
        self._scratch = tempfile.TemporaryDirectory(prefix="cesura-")
        self._folder = Path(self._scratch.name)

    def fit(self, training: pd.DataFrame, tuning: pd.DataFrame, seed: int) -> pd.DataFrame:
        language, start = training["language"].iloc[0], self._start.description
        weights, is_trained = self._starting_weights(training["form"])
        vocabulary = Vocabulary(self._folder / VOCABULARY)
        has_commas = (training["mark"] == ",").sum() >= _FEWEST_COMMAS
        is_small = weights.arrays["pieces.table"].shape[1] <= _SMALL_WIDTH

        steps = self._settings.epochs * len(training) * _PIECES_A_WORD / TEXT_PIECES / _BATCH_WINDOWS
        schedule = Schedule(
            int(np.clip(steps, _FEWEST_STEPS, _MOST_STEPS)),
            _BATCH_WINDOWS,
            _SMALL_RATE if is_small else _LARGE_RATE,
        )
        source = Source(training, ["sentence", "clause", *["marks"] * bool(has_commas)], share=1)
        random = np.random.default_rng(seed)
        examples = draw_examples([source], vocabulary, windows=schedule.windows, random=random)
        if is_trained:
            # What the transcripts do not label is taught by the model itself, so that it is not forgotten.
            write_graph(weights, self._folder / GRAPH, quantise=is_small)
            kept = slice(IMPORTANCE if has_commas else COMMA, None)
            examples.targets[examples.ends_word, kept] = opinions(Session(self._folder / GRAPH), examples)[
                :, kept
            ]

        keras.utils.set_random_seed(seed)
        network = Network(weights)
        curve = fit(network, examples, schedule)
        write_graph(network.weights(), self._folder / GRAPH, quantise=is_small)

        tuning = read_by_participant(tuning, Session(self._folder / GRAPH), vocabulary, start.overlap)
        clause_share = start.boundaries[language].clause_share if language in start.boundaries else 0
        inherited = {name: getattr(start, name) if is_trained else None for name in ("comma", "question")}
        replace(
            start,
            encoder=start.encoder if is_trained else str(self._settings.encoder),
            boundaries={language: calibrate_boundaries(tuning, clause_share)},
            **(calibrate_marks(tuning) if has_commas else inherited),
            has_importance=start.has_importance and is_trained,
            importance_validated_in=[],
            trained_on=sorted(
                {
                    *(start.trained_on if is_trained else []),
                    *document_fingerprints(pd.concat([training, tuning])),
                }
            ),
        ).write(self._folder)
        return curve

    def score(self, words: pd.DataFrame) -> np.ndarray:
        model = Model(self._folder)
        (reading,) = model.description.boundaries.values()
        read = read_by_participant(words, model.session, model.vocabulary, model.description.overlap)
        return sigmoid(reading(logits_of(read)))

    def save(self, stem: Path) -> None:
        shutil.copytree(self._folder, stem)

    def _starting_weights(self, forms: Iterable[str]) -> tuple[Weights, bool]:
        """Also puts their vocabulary in place. The flag says whether they know of sentences already."""
        trained = read_graph(self._start.folder / GRAPH)
        if self._settings.encoder is None:
            if self._start.vocabulary.unknown_share(list(forms)) > _MOST_UNKNOWN_SHARE:
                raise CesuraError(
                    "The model lacks letters of these transcripts. To download its whole vocabulary, add "
                    f"--encoder {self._start.description.encoder}"
                )
            shutil.copyfile(self._start.folder / VOCABULARY, self._folder / VOCABULARY)
            return trained, True
        cut_encoder(self._settings.encoder, forms, _PIECES_OF_NEW_VOCABULARY, self._folder)
        fresh = read_graph(self._folder / GRAPH)
        # The table of pieces is never trained, so the trained layers fit any cut of the same encoder.
        ours, theirs = (each.arrays["pieces.table"][:3] for each in (trained, fresh))
        if ours.shape == theirs.shape and np.abs(ours - theirs).mean() < 0.1 * np.abs(theirs).mean():
            return replace(
                trained, arrays=trained.arrays | {"pieces.table": fresh.arrays["pieces.table"]}
            ), True
        return fresh, False
