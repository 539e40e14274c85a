"""The sentences on accuracy: what each figure measures, when it was measured, and whether it still held."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from app.analysis.accuracy import accuracy_of, describe_age, is_median_of_samples
from app.analysis.quality import Quality
from app.analysis.results import Results
from app.export.methods.phrases import in_some_recordings, mean_and_sd
from app.storage.recording import RecordingInfo
from calibration.validation.result import Validation

TARGETS = {
    "new targets": "at targets not used for calibration",
    "targets left out": "with each calibration target left out in turn",
}


class _Validated(NamedTuple):
    """A recording, and one of its validations."""

    info: RecordingInfo
    quality: Quality
    validation: Validation


def describe_accuracy(results: Results) -> Iterator[str]:
    """Figures that hold for their recordings are never averaged with old ones."""
    infos = [each.recording.info for each in results.analysed]
    total = len(infos)
    before = [
        _Validated(info, quality, info.validation) for info, quality in zip(infos, results.qualities, strict=True)
    ]

    current = [each for each in before if each.quality.accuracy_from == "before"]
    if current:
        yield from _describe_figures("After calibration", current, total)
        yield from _describe_dates([each.info for each in current])

    after = [each._replace(validation=each.info.validation_after) for each in before if each.info.validation_after]
    yield from _describe_figures("After the recording", after, total)
    yield from _describe_learning(infos, results.qualities)

    old = [each for each in before if each.quality.accuracy_from is None and each.quality.running_accuracy_deg is None]
    if old:
        which = "the recording" if total == 1 else f"{len(old)} of the {total} recordings"
        yield f"Accuracy during {which} is unknown."
        yield from _describe_figures("At an earlier sitting or with another neural network", old, len(old))
        yield from _describe_dates([each.info for each in old])


def _describe_learning(infos: Sequence[RecordingInfo], qualities: Sequence[Quality]) -> Iterator[str]:
    running_deg = [(each, each.running_accuracy_deg) for each in qualities if each.running_accuracy_deg is not None]
    if running_deg:
        which = in_some_recordings(len(running_deg), len(infos))
        figure = mean_and_sd(running_deg, "°", decimals=2)
        yield (
            f"The calibration was updated{which} from looks at known places, such as dots, fixation crosses and clicks."
        )
        yield (
            "Their running median error, measured before each was learned from and allowing for stray looks, "
            f"was {figure} on average over time."
        )
    mapped_again = sum(info.mapped_again for info in infos)
    if mapped_again:
        which = in_some_recordings(mapped_again, len(infos))
        yield f"Gaze was recomputed afterwards{which}, using both earlier and later looks at known places."


def _describe_figures(when: str, validated: Sequence[_Validated], total: int) -> Iterator[str]:
    """A sentence for each measure of accuracy, since they cannot be averaged together. They are some of a `total`."""
    figures_deg = defaultdict(list)
    for each in validated:
        figures_deg[_describe_measure(each.validation)].append((each.quality, each.validation.accuracy_deg))
    for measure, own_deg in figures_deg.items():
        which = in_some_recordings(len(own_deg), total)
        if measure:
            yield f"{when}, accuracy{which} was {mean_and_sd(own_deg, '°', decimals=2)}, as {measure}."
        else:
            yield f"{when}, accuracy{which} could not be measured."


def _describe_measure(validation: Validation) -> str | None:
    if validation.accuracy_deg is None:
        return None
    statistic = "the median error of single samples" if is_median_of_samples(validation) else "the mean offset of gaze"
    return f"{statistic} {TARGETS[validation.method]}"


def _describe_dates(infos: Sequence[RecordingInfo]) -> Iterator[str]:
    """When the profiles' accuracies were measured, and how long that was before their recordings."""
    days = sorted(f"{info.validation.measured:%Y-%m-%d}" for info in infos if info.validation.measured)
    ages_h = [accuracy_of(info).age_h for info in infos]
    ages = [describe_age(age_h) for age_h in sorted(age_h for age_h in ages_h if age_h is not None)]
    if days:
        when = f"on {days[0]}" if days[0] == days[-1] else f"from {days[0]} to {days[-1]}"
        age = ages[0] if ages[0] == ages[-1] else f"between {ages[0]} and {ages[-1]}"
        yield f"It was measured {when}, {age} the recording began."
        if any(info.clock != "capture" for info in infos):
            yield "For footage from files, these are the times of processing and not of filming."
    undated = len(infos) - len(days)
    if undated:
        which = f" for {undated} of those recordings" if days else ""
        yield f"When it was measured is not known{which}."
