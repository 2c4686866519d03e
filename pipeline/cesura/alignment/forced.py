"""Kaldi's forced alignment of short stretches whose words are all known to be said."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pynini
from _kalpy.decoder import TrainingGraphCompiler, TrainingGraphCompilerOptions
from _kalpy.fstext import VectorFst
from _kalpy.hmm import SplitToPhones
from _kalpy.matrix import FloatMatrix
from _kalpy.transform import FmllrDiagGmmAccs, FmllrOptions, apply_transform
from _kalpy.tree import ContextDependency
from _kalpy.util import ConstIntegerSet
from kalpy.fstext.utils import pynini_to_kaldi
from kalpy.gmm.align import GmmAligner
from kalpy.utils import read_kaldi_object
from pywrapfst import Arc

from cesura.alignment.acoustics import Placement, Stretch
from cesura.alignment.model import Model, to_kaldi

# MFA's own scales. The beams are wider than its 10 and 40, as the stretches are longer.
_SETTINGS = {"acoustic_scale": 0.1, "self_loop_scale": 0.1, "beam": 20, "retry_beam": 200}
_PAUSE_COST = -math.log(0.5)

Pronunciations = Sequence[tuple[int, ...]]


class ForcedAligner:
    def __init__(self, model: Model) -> None:
        self._model = model
        files, self._silence = model.files, model.silence
        self._plain = GmmAligner(files.alignment_model_path, **_SETTINGS)
        adapts = files.alignment_model_path != files.model_path
        self._adapted = GmmAligner(files.model_path, **_SETTINGS) if adapts else None
        # The compiler holds only references to these.
        self._tree = read_kaldi_object(ContextDependency, files.tree_path)
        self._lexicon = pynini_to_kaldi(_each_phone_a_word(self._plain.transition_model.GetPhones()))
        self._compiler = TrainingGraphCompiler(
            self._plain.transition_model, self._tree, self._lexicon, [], TrainingGraphCompilerOptions(0, 0)
        )

    def align(self, stretches: Sequence[Stretch]) -> list[list[Placement] | None]:
        """The words of each of one recording's stretches, or None where Kaldi finds no path."""
        paths = [self._decode(self._plain, stretch, None) for stretch in stretches]
        if self._adapted and any(paths):
            transform = self._adapt(self._adapted, stretches, paths)
            paths = [self._decode(self._adapted, stretch, transform) for stretch in stretches]
        return [
            self._place(self._numbered(stretch), path) if path else None
            for stretch, path in zip(stretches, paths, strict=True)
        ]

    def _numbered(self, stretch: Stretch) -> list[Pronunciations]:
        return [[self._model.numbers(phones) for phones in word] for word in stretch.words]

    def _decode(self, aligner: GmmAligner, stretch: Stretch, transform: FloatMatrix | None) -> list[int]:
        features = to_kaldi(stretch.features)
        if transform is not None:
            features = apply_transform(features, transform)
        graph = VectorFst()
        self._compiler.CompileGraph(pynini_to_kaldi(self._phone_graph(self._numbered(stretch))), graph)
        result = aligner.align_utterance(graph, features)
        return result.alignment if result else []

    def _adapt(
        self, adapted: GmmAligner, stretches: Sequence[Stretch], paths: list[list[int]]
    ) -> FloatMatrix:
        """The fMLLR transform that a speaker-adapted model expects. Too little speech gives the identity."""
        statistics = FmllrDiagGmmAccs(adapted.acoustic_model.Dim())
        models = [m for a in (self._plain, adapted) for m in (a.transition_model, a.acoustic_model)]
        silence = ConstIntegerSet([self._silence])
        for stretch, path in zip(stretches, paths, strict=True):
            if path:
                features = to_kaldi(stretch.features)
                statistics.accumulate_from_alignment(*models, features, path, silence, 0.0, two_models=True)
        return statistics.compute_transform(adapted.acoustic_model, FmllrOptions())[0]

    def _phone_graph(self, words: Sequence[Pronunciations]) -> pynini.Fst:
        """Accepts one pronunciation of each word, with or without a pause in each gap."""
        graph = pynini.Fst()

        def add_path(start: int, phones: Sequence[int], end: int, cost: float) -> None:
            states = [start, *(graph.add_state() for _ in phones[1:]), end]
            for phone, (source, target) in zip(phones, pairwise(states), strict=True):
                graph.add_arc(source, Arc(phone, phone, cost if source == start else 0, target))

        state = graph.add_state()
        graph.set_start(state)
        for pronunciations in [*words, []]:
            gap_end = graph.add_state()
            add_path(state, [self._silence], gap_end, _PAUSE_COST)
            add_path(state, [0], gap_end, _PAUSE_COST)
            state = graph.add_state()
            for phones in pronunciations:
                add_path(gap_end, phones, state, 0)
        graph.set_final(gap_end)
        return graph.rmepsilon()

    def _place(self, words: Sequence[Pronunciations], path: list[int]) -> list[Placement] | None:
        """Shares the path's phones out among the words."""
        transitions = self._plain.transition_model
        segments = SplitToPhones(transitions, path)
        phones = tuple(transitions.TransitionIdToPhone(segment[0]) for segment in segments)
        edges = np.cumsum([0, *map(len, segments)]).tolist()

        # For each number of phones that the words so far can account for, one way to do so.
        ways: dict[int, list[Placement]] = {0: []}
        for pronunciations in words:
            previous, ways = ways, {}
            for used, placements in previous.items():
                start = used + (phones[used : used + 1] == (self._silence,))
                for choice, said in enumerate(pronunciations):
                    end = start + len(said)
                    if phones[start:end] == said:
                        ways.setdefault(end, [*placements, Placement(choice, tuple(edges[start : end + 1]))])
        return ways.get(len(phones) - (phones[-1] == self._silence))


def _each_phone_a_word(phones: Sequence[int]) -> pynini.Fst:
    """A lexicon that changes nothing. CompileGraphFromLG would need none, but crashes in kalpy 0.8.2."""
    lexicon = pynini.Fst()
    state = lexicon.add_state()
    lexicon.set_start(state).set_final(state)
    for phone in phones:
        lexicon.add_arc(state, Arc(phone, phone, 0, state))
    return lexicon
