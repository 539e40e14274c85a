"""The chain rule for each ONNX operator that lies between the lean ARE-Net's weights and its gaze.

A rule is given the gradient of the loss at an operator's output, and returns the gradient at one of its inputs.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from models.geometry import Array


class Call(NamedTuple):
    """One operator as it was run in a forward pass."""

    inputs: list[Array]
    attributes: dict[str, Any]


type Rule = Callable[[Call, int, Array], Array]
"""It takes a call, the position of one of its inputs, and the gradient at its output."""


def _reshaping(call: Call, position: int, gradient: Array) -> Array:
    return gradient.reshape(call.inputs[position].shape)


def _multiplication(call: Call, position: int, gradient: Array) -> Array:
    return gradient * call.inputs[1 - position]


def _relu(call: Call, position: int, gradient: Array) -> Array:
    return gradient * (call.inputs[position] > 0)


def _transposition(call: Call, position: int, gradient: Array) -> Array:
    return gradient.transpose(np.argsort(call.attributes["perm"]))


def _concatenation(call: Call, position: int, gradient: Array) -> Array:
    axis = call.attributes["axis"]
    ends = np.cumsum([part.shape[axis] for part in call.inputs])
    return np.split(gradient, ends, axis)[position]


def _gathering(call: Call, position: int, gradient: Array) -> Array:
    """For a single index."""
    whole, index = call.inputs
    spread = np.zeros_like(whole)
    np.moveaxis(spread, call.attributes["axis"], 0)[index] = gradient
    return spread


def _matrix_product(call: Call, position: int, gradient: Array) -> Array:
    left, right = call.inputs
    return gradient @ right.T if position == 0 else (gradient.T @ left).T


def _linear_layer(call: Call, position: int, gradient: Array) -> Array:
    """For rows × weightsᵀ + bias, as torch writes it."""
    rows, weights, _ = call.inputs
    return gradient @ weights if position == 0 else gradient.T @ rows


def _normalization(call: Call, position: int, gradient: Array) -> Array:
    """With its statistics frozen, it only scales each channel."""
    _, scale, _, _, variance = call.inputs
    factors = scale / np.sqrt(variance + call.attributes["epsilon"])
    return gradient * np.expand_dims(factors, tuple(range(1, gradient.ndim - 1)))


def _convolution(call: Call, position: int, gradient: Array) -> Array:
    """For pictures (batch, channels, height, width) and kernels (outputs, channels, height, width)."""
    pictures, kernels = call.inputs
    batch, channels, height, width = pictures.shape
    outputs, _, kernel_height, kernel_width = kernels.shape
    _, _, rows, columns = gradient.shape
    stride, _ = call.attributes["strides"]
    pad, *_ = call.attributes["pads"]
    # With the channels last, every copy below moves long runs of memory.
    padded = np.zeros((batch, height + 2 * pad, width + 2 * pad, channels), pictures.dtype)
    inside = padded[:, pad : pad + height, pad : pad + width]
    by_pixel = gradient.transpose(0, 2, 3, 1).reshape(-1, outputs)

    if position == 1:
        inside[:] = pictures.transpose(0, 2, 3, 1)
        windows = sliding_window_view(padded, (kernel_height, kernel_width, channels), axis=(1, 2, 3))
        seen = windows[:, ::stride, ::stride].reshape(len(by_pixel), -1)
        return (by_pixel.T @ seen).reshape(outputs, kernel_height, kernel_width, channels).transpose(0, 3, 1, 2)

    taps = np.ascontiguousarray(kernels.transpose(2, 3, 0, 1))
    for down, across in np.ndindex(kernel_height, kernel_width):
        touched = padded[:, down::stride, across::stride][:, :rows, :columns]
        touched += (by_pixel @ taps[down, across]).reshape(touched.shape)
    return inside.transpose(0, 3, 1, 2)


RULES: dict[str, Rule] = {
    "Add": _reshaping,
    "BatchNormalization": _normalization,
    "Cast": _reshaping,
    "Concat": _concatenation,
    "Conv": _convolution,
    "Flatten": _reshaping,
    "Gather": _gathering,
    "Gemm": _linear_layer,
    "MatMul": _matrix_product,
    "Mul": _multiplication,
    "Relu": _relu,
    "Reshape": _reshaping,
    "Transpose": _transposition,
    "Unsqueeze": _reshaping,
}
"""By the operator's name."""
