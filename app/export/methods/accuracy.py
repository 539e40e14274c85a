"""The sentences on accuracy: what each figure measures, when it was measured, and whether it still held."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from app.analysis.accuracy import accuracy_of, describe_age, is_median_of_samples, running_accuracy_deg
from app.export.methods.phrases import mean_and_sd
from app.storage.recording import Recording, RecordingInfo
from calibration.validation.result import Validation

TARGETS = {
    "new targets": "at targets not used for calibration",
    "targets left out": "with each calibration target left out in turn",
}


def describe_accuracy(recordings: Sequence[Recording]) -> Iterator[str]:
    """Figures that hold for their recordings are never averaged with old ones."""
    infos = [recording.info for recording in recordings]
    current = [info for info in infos if accuracy_of(info).taken == "before"]
    if current:
        yield from _describe_figures("After calibration", [info.validation for info in current], len(infos))
        yield from _describe_dates(current)

    afterwards = [info.validation_after for info in infos if info.validation_after]
    yield from _describe_figures("After the recording", afterwards, len(infos))

    running_deg = [running_accuracy_deg(recording) for recording in recordings]
    yield from _describe_learning(infos, [each for each in running_deg if each is not None])

    unmeasured = [info for info, own_deg in zip(infos, running_deg, strict=True) if own_deg is None]
    old = [info for info in unmeasured if accuracy_of(info).taken is None]
    if old:
        which = "the recording" if len(infos) == 1 else f"{len(old)} of the {len(infos)} recordings"
        figure = mean_and_sd([info.validation.accuracy_deg for info in old], "°", decimals=2)
        yield f"Accuracy during {which} is unknown. At an earlier sitting or with other weights it was {figure}."
        yield from _describe_dates(old)


def _describe_learning(infos: Sequence[RecordingInfo], running_deg: Sequence[float]) -> Iterator[str]:
    if running_deg:
        which = f" in {len(running_deg)} of the {len(infos)} recordings" if len(running_deg) < len(infos) else ""
        figure = mean_and_sd(running_deg, "°", decimals=2)
        yield (
            "The calibration was updated from looks at known places, such as dots, fixation crosses and clicks. "
            f"Their running median error, each before it was learned from, was {figure}{which}."
        )
    if any(info.mapped_again for info in infos):
        yield "Gaze was mapped again after recording, with both earlier and later known looks."


def _describe_figures(when: str, validations: Sequence[Validation], recordings: int) -> Iterator[str]:
    """A sentence for each measure of accuracy, since they cannot be averaged together."""
    figures_deg = defaultdict(list)
    for validation in validations:
        figures_deg[_describe_measure(validation)].append(validation.accuracy_deg)
    for measure, own_deg in figures_deg.items():
        which = f" in {len(own_deg)} of the {recordings} recordings" if len(own_deg) < recordings else ""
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
