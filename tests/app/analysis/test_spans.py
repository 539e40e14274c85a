import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from app.analysis.spans import Spans


@given(bounds=st.lists(st.integers(0, 50), unique=True, min_size=2))
def test_medians_are_those_of_each_span_alone(bounds):
    points = np.random.default_rng(0).normal(size=(50, 2))
    in_order = np.sort(bounds)
    spans = Spans(first=in_order[:-1:2], after_last=in_order[1::2])
    expected = [
        np.median(points[first:stop], axis=0) for first, stop in zip(spans.first, spans.after_last, strict=True)
    ]
    assert np.array_equal(spans.medians(points), expected)
