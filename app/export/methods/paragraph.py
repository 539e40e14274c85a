"""A paragraph for a paper's methods, with what Dunn et al. (2023) ask that eye-tracking studies report.

People paste it into papers, so tests/app/export/test_methods.py refuses any number that it has no check for.
"""

from app.analysis.results import Results
from app.export.methods.accuracy import describe_accuracy
from app.export.methods.analysis import describe_areas, describe_fixations, describe_heatmaps, describe_version
from app.export.methods.equipment import describe_equipment
from app.export.methods.exposure import describe_exposure
from app.export.methods.quality import (
    describe_flagged,
    describe_loss,
    describe_precision,
    describe_rate,
    describe_simulated,
)
from app.export.methods.statistics import describe_exclusions, describe_statistics

TOPICS = (
    describe_simulated,
    describe_equipment,
    describe_rate,
    describe_exposure,
    describe_accuracy,
    describe_precision,
    describe_loss,
    describe_flagged,
    describe_version,
    describe_fixations,
    describe_areas,
    describe_heatmaps,
    describe_exclusions,
    describe_statistics,
)
"""In the paragraph's order. Each takes the results and yields its sentences, if it has anything to say of them."""


def describe_methods(results: Results) -> str:
    """The paragraph for these results: the equipment, the trials, the quality of the data, and how it was analysed."""
    return " ".join(sentence for describe in TOPICS for sentence in describe(results))
