"""Applies a study's rules: which trials and participants are left out of the means, and why."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from app.analysis.flags import first_few
from app.analysis.rules import Rules
from app.analysis.trials import Shown, stimulus_trials
from app.analysis.viewings import Viewing, by_participant

ROUNDING_MS = 1e-6


class LeftOut(NamedTuple):
    """What one rule left out of one participant's data."""

    participant: str
    reason: str
    trials: list[int]
    """Their numbers."""
    of_trials: int
    """How many this participant had."""
    is_wholly_out: bool
    """Whether the rules left them no trial at all."""


def apply_rules(trials: Sequence[Shown], rules: Rules) -> list[Shown]:
    """The trials, with the reason in `excluded` for each viewing that the rules leave out."""
    reasons_by_participant = {
        participant: _judge_participant(own_viewings, rules)
        for participant, own_viewings in by_participant(stimulus_trials(trials)).items()
    }
    judged = []
    for shown in trials:
        viewing = shown.viewing
        reason = _judge_accuracy(viewing, rules)
        reason = reason or reasons_by_participant.get(viewing.participant, "")
        reason = reason or _judge_loss(viewing, rules)
        judged.append(shown._replace(viewing=viewing._replace(excluded=reason)) if reason else shown)
    return judged


def list_left_out(trials: Sequence[Shown]) -> list[LeftOut]:
    """An entry for each participant and reason, from trials to which the rules were applied."""
    entries = []
    for participant, own_viewings in by_participant(stimulus_trials(trials)).items():
        numbers_by_reason = defaultdict(list)
        for viewing in own_viewings:
            numbers_by_reason[viewing.excluded].append(viewing.trial.number)
        is_wholly_out = "" not in numbers_by_reason
        for reason, numbers in numbers_by_reason.items():
            if reason:
                entries.append(LeftOut(participant, reason, numbers, len(own_viewings), is_wholly_out))
    return entries


def describe_left_out(entries: Sequence[LeftOut]) -> Iterator[str]:
    """A sentence on the participants who are left out, and one on the others' trials."""
    people = [f"{each.participant} ({each.reason})" for each in entries if each.is_wholly_out]
    if people:
        yield f"The rules leave out of the means: {', '.join(people)}."
    partly_out = [each for each in entries if not each.is_wholly_out]
    if partly_out:
        count = sum(len(each.trials) for each in partly_out)
        names = list(dict.fromkeys(each.participant for each in partly_out))
        yield f"The rules leave out {count} {'trial' if count == 1 else 'trials'} of {first_few(names)}."


def _judge_accuracy(viewing: Viewing, rules: Rules) -> str:
    """An accuracy that is unknown is flagged, but is no reason."""
    error_deg = viewing.current_accuracy_deg
    if error_deg is not None and error_deg > rules.max_error_deg:
        return f"accuracy of {error_deg:.2f}°, worse than {rules.max_error_deg:g}°"
    return ""


def _judge_loss(viewing: Viewing, rules: Rules) -> str:
    allowed_ms = viewing.length_ms * rules.max_loss_percent / 100
    if viewing.length_ms - viewing.tracked_ms > allowed_ms + ROUNDING_MS:
        return f"no gaze for over {rules.max_loss_percent:g}% of the trial"
    return ""


def _judge_participant(viewings: Sequence[Viewing], rules: Rules) -> str:
    """An inaccurate recording does not count against someone who was then recorded again."""
    accurate = [viewing for viewing in viewings if not _judge_accuracy(viewing, rules)]
    lost = sum(bool(_judge_loss(viewing, rules)) for viewing in accurate)
    if len(accurate) > 1 and 100 * lost > rules.max_lost_trials_percent * len(accurate):
        return f"too little gaze in {lost} of {len(accurate)} trials"
    return ""
