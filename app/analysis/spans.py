"""Stretches of consecutive samples, such as those that make up each fixation or each blink."""

from dataclasses import dataclass

import numpy as np

from models.geometry import Array


@dataclass(frozen=True, eq=False)
class Spans:
    """Stretches of samples by index, in order and none empty. The i-th is `samples[first[i] : after_last[i]]`."""

    first: Array
    """(spans,)"""
    after_last: Array
    """(spans,)"""

    def __len__(self) -> int:
        return len(self.first)

    def select(self, chosen: Array) -> Spans:
        """The spans for which `chosen` (spans,) is true."""
        return Spans(self.first[chosen], self.after_last[chosen])

    def duration_ms(self, times_ms: Array, sample_durations_ms: Array) -> Array:
        """How long each span lasts (spans,): from its first sample's time to the end of its last sample."""
        last = self.after_last - 1
        return times_ms[last] + sample_durations_ms[last] - times_ms[self.first]

    def medians(self, points: Array) -> Array:
        """The median (spans, 2), on each axis, of each span of `points` (samples, 2).

        An hour has some ten thousand spans, so they are laid end to end and sorted together instead of one by one.
        """
        lengths = self.after_last - self.first
        offsets = np.cumsum(lengths) - lengths  # Where each span begins, once they are end to end.
        span_of_member = np.repeat(np.arange(len(self)), lengths)
        place_in_span = np.arange(len(span_of_member)) - offsets[span_of_member]
        members = points.take(self.first[span_of_member] + place_in_span, axis=0)

        by_span_then_value = np.column_stack([_sort_within(axis, span_of_member) for axis in members.T])
        lower_middles = by_span_then_value[offsets + (lengths - 1) // 2]
        upper_middles = by_span_then_value[offsets + lengths // 2]
        return (lower_middles + upper_middles) / 2


def _sort_within(values: Array, spans: Array) -> Array:
    """`values` (n,) in order of their `spans` (n,), and then of size. Two plain sorts are quicker than `np.lexsort`."""
    by_size = np.argsort(values)
    keys = np.sort(spans[by_size] * len(values) + np.arange(len(values)))
    return values[by_size[keys % max(len(values), 1)]]
