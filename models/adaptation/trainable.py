"""An exported network whose weights can be changed, and which says how they move its gaze."""

from collections.abc import Callable, Iterable

import numpy as np
import onnx
from onnx.helper import get_attribute_value, make_empty_tensor_value_info, make_tensor_value_info
from onnx.numpy_helper import from_array, to_array

from models.adaptation.backward import RULES, Call
from models.geometry import Array
from models.onnx_session import network_inputs, open_session

OUTPUT = "gaze"

type Weights = dict[str, Array]
"""By their names in the file."""


class TrainableNetwork:
    """The kernels and matrices that lead to the gaze can be trained. Biases and normalisations stay as they are."""

    def __init__(self, file_content: bytes) -> None:
        self._model = onnx.load_from_string(file_content)
        graph = self._model.graph
        sources = _sources_of(OUTPUT, graph.node)
        trained = [each for each in graph.initializer if each.name in sources and _is_kernel_or_matrix(each)]
        self.weights: Weights = {each.name: to_array(each).copy() for each in trained}
        """Change these in place."""

        self._moving = set(self.weights)
        """The names of the values that change with the weights, and that the gaze depends on."""
        self._nodes: list[onnx.NodeProto] = []
        for node in graph.node:
            if node.op_type != "Shape" and node.output[0] in sources and self._moving.intersection(node.input):
                self._moving.add(node.output[0])
                self._nodes.append(node)
        self._needed = sorted({OUTPUT}.union(*(node.input for node in self._nodes)) - set(self.weights))
        self._session = open_session(self._with_everything_exposed())

    @property
    def can_learn(self) -> bool:
        """Whether it has weights, and only layers that have a rule. The paper's preset has others."""
        return bool(self.weights) and all(node.op_type in RULES for node in self._nodes)

    def gradients(self, patches: Array, head: Array, slope_of_loss: Callable[[Array], Array]) -> Weights:
        """A loss's gradient for each weight. `slope_of_loss` takes the gaze, and gives that loss's gradient there."""
        found = self._session.run(self._needed, network_inputs(patches, head) | self.weights)
        values = dict(zip(self._needed, found, strict=True)) | self.weights
        gradients = {OUTPUT: slope_of_loss(values[OUTPUT]).astype(np.float32)}
        for node in reversed(self._nodes):
            attributes = {each.name: get_attribute_value(each) for each in node.attribute}
            call = Call([values[name] for name in node.input], attributes)
            at_output = gradients.pop(node.output[0])
            for position, name in enumerate(node.input):
                if name in self._moving:
                    at_input = RULES[node.op_type](call, position, at_output)
                    gradients[name] = gradients[name] + at_input if name in gradients else at_input
        return gradients

    def file_content(self) -> bytes:
        """The ONNX file, with the weights as they are now."""
        for stored in self._model.graph.initializer:
            if stored.name in self.weights:
                stored.CopyFrom(from_array(self.weights[stored.name], stored.name))
        return self._model.SerializeToString()

    def _with_everything_exposed(self) -> bytes:
        """A file that takes the weights as inputs, and gives every value that the rules need as an output."""
        model = onnx.ModelProto()
        model.CopyFrom(self._model)
        graph = model.graph
        for stored in [each for each in graph.initializer if each.name in self.weights]:
            graph.input.append(make_tensor_value_info(stored.name, stored.data_type, stored.dims))
            graph.initializer.remove(stored)
        graph.ClearField("output")
        graph.output.extend(map(make_empty_tensor_value_info, self._needed))
        return model.SerializeToString()


def _sources_of(name: str, nodes: Iterable[onnx.NodeProto]) -> set[str]:
    """This value's name, and those of all that it is computed from. The nodes are in the order in which they run."""
    sources = {name}
    for node in reversed(list(nodes)):
        if sources.intersection(node.output):
            sources.update(node.input)
    return sources


def _is_kernel_or_matrix(stored: onnx.TensorProto) -> bool:
    return stored.name.endswith(".weight") and len(stored.dims) > 1
