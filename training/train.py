"""The training loop. A run is seeded step by step, so one that resumes sees the same batches."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from training.arenet import OPENING_SCALE_MM, ARENet
from training.augment import FRAMES_PER_GROUP, draw_batch
from training.losses import angular_error, coupled_losses, within_person_loss
from training.optimizer import Muon
from training.patches import Pairs

GROUPS_PER_BATCH = 32
PEAK_RATE = 3e-3
WARM_UP_STEPS = 100
CHECKPOINT_STEPS = 500
STEADYING_FROM = 19 / 24
"""From this share of the run, half the groups repeat one frame, so the within-person term punishes jitter alone."""
VISIBLE_OPENING_MM = 2.5
WITHIN_PERSON_WEIGHT = 1.0
EVALUATION_WEIGHT = 0.5
OPENING_WEIGHT = 0.15
DOUBT_WEIGHT = 0.01


def train(people: list[Pairs], checkpoint: Path, steps: int, width: int, seed: int) -> Iterator[tuple[int, float]]:
    """Train to `steps`, from `checkpoint` if it exists. Yields the steps done and the batch's error in degrees."""
    torch.manual_seed(seed)
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    saved = torch.load(checkpoint, device) if checkpoint.exists() else None
    network = (load_network(checkpoint) if saved else ARENet(width)).train()
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    optimizers = _optimizers(network)
    for optimizer, state in zip(optimizers, saved["optimizers"] if saved else [], strict=False):
        optimizer.load_state_dict(state)
    for step in range(saved["step"] + 1 if saved else 1, steps + 1):
        repeating = GROUPS_PER_BATCH // 2 if step > steps * STEADYING_FROM else 0
        batch = draw_batch(people, GROUPS_PER_BATCH, repeating, np.random.default_rng([seed, step]))
        loss, error = _loss(network, *(torch.from_numpy(part).to(device).float() for part in batch))
        network.zero_grad()
        loss.backward()
        for optimizer in optimizers:
            optimizer.param_groups[0]["lr"] = _learning_rate(step, steps)
            optimizer.step()
        if step % CHECKPOINT_STEPS == 0 or step == steps:
            state = {"step": step, "width": network.width, "network": network.state_dict()}
            state["optimizers"] = [optimizer.state_dict() for optimizer in optimizers]
            torch.save(state, checkpoint.with_suffix(".part"))
            checkpoint.with_suffix(".part").replace(checkpoint)
        yield step, error


def load_network(checkpoint: Path) -> ARENet:
    saved = torch.load(checkpoint, "cpu")
    network = ARENet(saved["width"])
    network.load_state_dict(saved["network"])
    return network.eval()


def _optimizers(network: ARENet) -> list[torch.optim.Optimizer]:
    """Muon for the hidden layers; AdamW for the first, the last and the normalisations."""
    hidden: list[Tensor] = []
    others: list[Tensor] = []
    for weight in network.parameters():
        (hidden if weight.ndim > 1 and min(weight.shape[:2]) > 2 else others).append(weight)
    return [Muon(hidden, weight_decay=0.05), torch.optim.AdamW(others, weight_decay=0)]


def _learning_rate(step: int, steps: int) -> float:
    """A short warm-up, a plateau, and a straight fall over the last two thirds."""
    return PEAK_RATE * min(step / WARM_UP_STEPS, 1, 1.5 * (1 - step / steps) + 0.002)


def _loss(network: ARENet, patches: Tensor, head: Tensor, gaze: Tensor, opening_mm: Tensor) -> tuple[Tensor, float]:
    estimate = network(patches, head)
    visible = (opening_mm.amin(1) > VISIBLE_OPENING_MM).float()
    regression, evaluation = coupled_losses(estimate.gaze, estimate.reliability, gaze)
    errors_deg = angular_error(estimate.gaze.detach(), gaze).rad2deg()
    misses = (estimate.gaze - gaze).reshape(-1, FRAMES_PER_GROUP, 2, 2)
    loss = (
        ((regression + EVALUATION_WEIGHT * evaluation) * visible).mean()
        + WITHIN_PERSON_WEIGHT * within_person_loss(misses, visible.reshape(-1, FRAMES_PER_GROUP))
        + OPENING_WEIGHT * (estimate.opening_mm - opening_mm).abs().mean() / OPENING_SCALE_MM
        + DOUBT_WEIGHT * (errors_deg / estimate.doubt_deg + estimate.doubt_deg.log()).mean()
    )
    return loss, float((errors_deg.mean(1) * visible).sum() / visible.sum())
