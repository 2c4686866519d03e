"""A network's weights as an ONNX graph, which is also the only form in which they are stored.

The graph is written here with ONNX Runtime's fused operators. Keras's own export has none, and keeps
most weights from being quantised.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from cesura.model.outputs import NAMES

_FUSED = "com.microsoft"
_EPSILON = 1e-5
_SCALE = ".scale"
# Larger weights would overflow the 16-bit sums of x86 processors that lack VNNI.
_LARGEST_FACTOR = 64


@dataclass(frozen=True)
class Weights:
    """A BERT-like encoder with one linear head. Every kernel is a matrix."""

    arrays: dict[str, np.ndarray]
    heads: int

    @property
    def layers(self) -> int:
        return sum(name.endswith(".query.kernel") for name in self.arrays)

    def lowest(self, layers: int) -> "Weights":
        dropped = tuple(f"{layer}." for layer in range(layers, self.layers))
        return Weights(
            {name: a for name, a in self.arrays.items() if not name.startswith(dropped)}, self.heads
        )


def write_graph(weights: Weights, file: Path, *, quantise: bool) -> None:
    """`quantise` stores and multiplies the encoder's matrices in 8 bits."""
    graph = _Builder(weights.arrays, quantise)
    states = graph.embed("pieces")
    for layer in range(weights.layers):
        projections = [graph.dense(states, f"{layer}.{name}") for name in ("query", "key", "value")]
        attended = graph.node("MultiHeadAttention", *projections, domain=_FUSED, num_heads=weights.heads)
        states = graph.normalise(graph.dense(attended, f"{layer}.mix"), states, f"{layer}.mix_norm")
        expanded = graph.node("Gelu", graph.levelled_dense(states, f"{layer}.expand"), domain=_FUSED)
        states = graph.normalise(
            graph.levelled_dense(expanded, f"{layer}.shrink"), states, f"{layer}.shrink_norm"
        )
    outputs = graph.exact_dense(states, "head")
    model = helper.make_model(
        helper.make_graph(
            graph.nodes,
            "cesura",
            [helper.make_tensor_value_info("pieces", TensorProto.INT32, [1, "length"])],
            [helper.make_tensor_value_info(outputs, TensorProto.FLOAT, [1, "length", len(NAMES)])],
        ),
        opset_imports=[helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)],
        ir_version=8,
    )
    model.graph.initializer.extend(numpy_helper.from_array(a, name) for name, a in graph.constants.items())
    onnx.save(model, file)


def read_graph(file: Path) -> Weights:
    graph = onnx.load(file).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    arrays = {
        name: array * stored[name + _SCALE] if name + _SCALE in stored else array
        for name, array in stored.items()
        if not name.endswith(_SCALE) and array.dtype != np.int64
    }
    attention = next(node for node in graph.node if node.op_type == "MultiHeadAttention")
    return Weights(arrays, helper.get_node_attr_value(attention, "num_heads"))


class _Builder:
    def __init__(self, arrays: dict[str, np.ndarray], quantise: bool) -> None:
        self._arrays, self._quantise = arrays, quantise
        self.nodes: list[onnx.NodeProto] = []
        self.constants = {"zero": np.zeros(1, np.int64)}

    def node(self, operator: str, *inputs: str, **attributes: Any) -> str:
        output = f"{operator}_{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def embed(self, pieces: str) -> str:
        if self._quantise:
            rows, scales = (
                self.node("Gather", name, pieces) for name in self._rounded("pieces.table", 1, 127)
            )
            vectors = self.node("Mul", self.node("Cast", rows, to=TensorProto.FLOAT), scales)
        else:
            vectors = self.node("Gather", self._exact("pieces.table"), pieces)
        length = self.node("Shape", pieces, start=1)
        places = self.node("Slice", self._exact("places.table"), "zero", length, "zero")
        return self.normalise(vectors, places, "input_norm")

    def dense(self, states: str, name: str) -> str:
        if not self._quantise:
            return self.exact_dense(states, name)
        kernel, scales = self._rounded(f"{name}.kernel", 0, _LARGEST_FACTOR)
        bias = self._exact(f"{name}.bias")
        return self.node("DynamicQuantizeMatMul", states, kernel, scales, "", bias, domain=_FUSED)

    def levelled_dense(self, states: str, name: str) -> str:
        """All pieces of a window share one 8-bit scale, and here a few would drown the rest."""
        if not self._quantise:
            return self.exact_dense(states, name)
        peaks = self.node("ReduceMax", self.node("Abs", states), axes=[-1])
        kernel, scales = self._rounded(f"{name}.kernel", 0, _LARGEST_FACTOR)
        level = self.node(
            "DynamicQuantizeMatMul", self.node("Div", states, peaks), kernel, scales, domain=_FUSED
        )
        return self.node("Add", self.node("Mul", level, peaks), self._exact(f"{name}.bias"))

    def exact_dense(self, states: str, name: str) -> str:
        product = self.node("MatMul", states, self._exact(f"{name}.kernel"))
        return self.node("Add", product, self._exact(f"{name}.bias"))

    def normalise(self, states: str, skipped: str, name: str) -> str:
        gamma, beta = self._exact(f"{name}.gamma"), self._exact(f"{name}.beta")
        # Ten times as fast as the fused SkipLayerNormalization.
        return self.node(
            "LayerNormalization", self.node("Add", states, skipped), gamma, beta, epsilon=_EPSILON
        )

    def _exact(self, name: str) -> str:
        self.constants[name] = self._arrays[name].astype(np.float32, copy=False)
        return name

    def _rounded(self, name: str, axis: int, largest: int) -> tuple[str, str]:
        """One scale for each column of a kernel (axis 0), or each row of a table (axis 1)."""
        matrix = self._arrays[name]
        scales = np.maximum(np.abs(matrix).max(axis, keepdims=bool(axis)), 1e-12) / largest
        self.constants[name] = np.round(matrix / scales).astype(np.int8)
        self.constants[name + _SCALE] = scales.astype(np.float32)
        return name, name + _SCALE
