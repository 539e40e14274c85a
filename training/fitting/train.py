"""The training loop. A run is seeded step by step, so one that resumes sees the same batches."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, distributed, nn
from torch.utils.data import DataLoader, Dataset

from models.errors import UserError
from training.augment.film import draw_batch
from training.datasets.pairs import Pairs
from training.fitting.checkpoint import load_arenet, read_checkpoint, write_checkpoint
from training.fitting.objective import objective
from training.fitting.optimizer import Muon
from training.network.arenet import ARENet
from training.network.recipe import Preset, Recipe

PEAK_RATES = {Preset.LEAN: 3e-3, Preset.PAPER: 3e-4}
FINE_TUNING_SHARE = 0.1
"""Of the peak rate."""
WARM_UP_STEPS = 100
CHECKPOINT_STEPS = 500
STEADYING_FROM = 19 / 24
"""From this share of the run, half the groups repeat one frame, so the within-person term punishes jitter alone."""


@dataclass
class _Batches(Dataset):
    sets: list[list[Pairs]]
    recipe: Recipe
    rank: int

    def __getitem__(self, step: int) -> list[Tensor]:
        recipe, rng = self.recipe, np.random.default_rng([self.recipe.seed, step, self.rank])
        repeating = recipe.groups // 2 if step > recipe.steps * STEADYING_FROM else 0
        return list(map(torch.from_numpy, draw_batch(self.sets, recipe.groups, repeating, recipe.plain, rng)))


def train(
    sets: list[list[Pairs]], checkpoint: Path, recipe: Recipe, start_from: Path | None = None
) -> Iterator[tuple[int, float]]:
    """Train on the people of each set, from `checkpoint` if it exists. Yields the steps done and the batch's error."""
    saved = read_checkpoint(checkpoint) if checkpoint.exists() else {}
    torch.manual_seed(recipe.seed)
    network = ARENet(recipe)
    if saved:
        _check_same_run(checkpoint, recipe, Recipe.model_validate(saved))
        network.load_state_dict(saved["network"])
    elif start_from:
        network.load_state_dict(load_arenet(start_from).state_dict())
    with _place() as (device, rank):
        network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        network.train(not recipe.fine_tuning)  # A small set would spoil the normalisations' statistics.
        model: nn.Module = network
        if distributed.is_initialized():
            model = nn.parallel.DistributedDataParallel(network, find_unused_parameters=True)
        optimizers, curve, on_gpu = _optimizers(network), saved.get("curve", []), device.type == "cuda"
        for optimizer, state in zip(optimizers, saved.get("optimizers", []), strict=False):
            optimizer.load_state_dict(state)
        scaler, steps = torch.amp.GradScaler(enabled=on_gpu), range(saved.get("step", 0) + 1, recipe.steps + 1)
        # A GPU outruns one process's augmentation. Workers must fork, or each would get its own copy of the data.
        workers = len(os.sched_getaffinity(0)) // torch.cuda.device_count() if on_gpu and sys.platform == "linux" else 0
        native_bfloat16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))  # Emulated, it crawls.
        for step, batch in zip(
            steps, DataLoader(_Batches(sets, recipe, rank), None, sampler=steps, num_workers=workers), strict=True
        ):
            patches, head, gaze, opening_mm = (part.to(device).float() for part in batch)
            with torch.autocast(device.type, enabled=on_gpu or native_bfloat16):
                estimate = model(patches, head)
            loss, error_deg = objective(recipe, estimate, gaze, opening_mm)
            network.zero_grad()
            scaler.scale(loss).backward()
            for optimizer in optimizers:
                optimizer.param_groups[0]["lr"] = _learning_rate(step, recipe)
                with torch.autocast("cpu", enabled=native_bfloat16):
                    scaler.step(optimizer)
            scaler.update()
            curve.append((step, loss.item(), error_deg))
            if rank == 0 and (step % CHECKPOINT_STEPS == 0 or step == recipe.steps):
                state = {"step": step, "network": network.state_dict(), "curve": curve}
                state["optimizers"] = [optimizer.state_dict() for optimizer in optimizers]
                write_checkpoint(checkpoint, recipe.model_dump(mode="json") | state)
            yield step, error_deg


def _check_same_run(checkpoint: Path, asked: Recipe, saved: Recipe) -> None:
    for name in ("preset", "variant", "width", "plain"):
        if getattr(asked, name) != getattr(saved, name):
            raise UserError(
                f"{checkpoint} is from a run whose {name} was {getattr(saved, name)}, so name another file."
            )


@contextmanager
def _place() -> Iterator[tuple[torch.device, int]]:
    """This process's device, and its rank if torchrun started it."""
    device = torch.device("cpu")
    if torch.cuda.is_available():
        torch.cuda.set_device(device := torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0))))
    if not distributed.is_torchelastic_launched():
        yield device, 0
        return
    distributed.init_process_group(distributed.get_default_backend_for_device(device))
    try:
        yield device, distributed.get_rank()
    finally:
        distributed.destroy_process_group()


def _optimizers(network: ARENet) -> list[torch.optim.Optimizer]:
    """The lean preset's hidden layers get Muon, and everything else AdamW."""
    if network.recipe.preset == Preset.PAPER:
        return [torch.optim.AdamW(network.parameters(), weight_decay=0)]
    hidden: list[Tensor] = []
    others: list[Tensor] = []
    for weight in network.parameters():
        (hidden if weight.ndim > 1 and min(weight.shape[:2]) > 2 else others).append(weight)
    return [Muon(hidden, weight_decay=0.05), torch.optim.AdamW(others, weight_decay=0)]


def _learning_rate(step: int, recipe: Recipe) -> float:
    """A short warm-up, a plateau, and a straight fall over the last two thirds."""
    peak = PEAK_RATES[recipe.preset] * (FINE_TUNING_SHARE if recipe.fine_tuning else 1)
    return peak * min(step / min(WARM_UP_STEPS, recipe.steps / 10), 1, 1.5 * (1 - step / recipe.steps) + 0.002)
