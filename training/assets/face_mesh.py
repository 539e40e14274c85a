"""Cuts an output out of a TensorFlow Lite model. Face Mesh spends a tenth of its time on lips, which we never use."""

from pathlib import Path
from typing import Any

import flatbuffers
import numpy as np
from mediapipe.tasks.metadata.metadata_schema_py_generated import ModelMetadataT
from mediapipe.tasks.metadata.schema_py_generated import ModelT

from models.errors import UserError

LIPS = "output_lips"


def write_without_output(original: Path, out: Path, output_name: str = LIPS) -> None:
    """Write a copy of a model that lacks one output, and the operations that led only to it."""
    content = original.read_bytes()
    if content[4:8] != b"TFL3":
        raise UserError(f"{original} is not a TensorFlow Lite model.")
    model = ModelT.InitFromPackedBuf(content)
    [graph] = model.subgraphs
    names = [graph.tensors[output].name.decode() for output in graph.outputs]
    if output_name not in names:
        raise UserError(f"{original} has no output called {output_name}.")
    place = names.index(output_name)
    graph.outputs = np.delete(graph.outputs, place)
    graph.operators = _needed_operators(graph)
    _forget_output(model, place)
    out.write_bytes(_pack(model, b"TFL3"))


def _needed_operators(graph: Any) -> list[Any]:
    """The operations that some output depends on, in the order in which they run."""
    needed_tensors = set(graph.outputs)
    needed = []
    for operator in reversed(graph.operators):
        if needed_tensors.intersection(operator.outputs):
            needed.append(operator)
            needed_tensors.update(operator.inputs)
    return needed[::-1]


def _forget_output(model: Any, place: int) -> None:
    """Take an output out of the model's metadata too, which MediaPipe checks against the model."""
    [entry] = (entry for entry in model.metadata if entry.name == b"TFLITE_METADATA")
    buffer = model.buffers[entry.buffer]
    metadata = ModelMetadataT.InitFromPackedBuf(buffer.data.tobytes())
    del metadata.subgraphMetadata[0].outputTensorMetadata[place]
    buffer.data = np.frombuffer(_pack(metadata, b"M001"), np.uint8)


def _pack(table: Any, identifier: bytes) -> bytes:
    builder = flatbuffers.Builder()
    builder.Finish(table.Pack(builder), identifier)
    return bytes(builder.Output())
