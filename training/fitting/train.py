"""The training loop."""

from collections.abc import Iterator
from pathlib import Path

import torch
from torch import distributed, nn
from torch.utils.data import DataLoader

from models.errors import UserError
from training.datasets.pairs import Pairs
from training.fitting.batches import Batch, Batches
from training.fitting.checkpoint import Checkpoint, load_arenet, read_checkpoint, write_checkpoint
from training.fitting.curves import CurvePoint, write_curves
from training.fitting.hardware import Hardware, claim_hardware
from training.fitting.objective import objective
from training.fitting.optimizers import learning_rate, make_optimizers
from training.network.arenet import build_arenet
from training.network.recipe import Recipe

CHECKPOINT_STEPS = 500
FIXED_FOR_A_RUN = "preset", "variant", "width", "plain"
"""The recipe's fields that cannot change when a run resumes."""


def train(
    datasets: list[list[Pairs]], checkpoint: Path, recipe: Recipe, start_from: Path | None = None
) -> Iterator[CurvePoint]:
    """Train on the people of each dataset, and yield after every step.

    The run resumes from `checkpoint` if that exists. Otherwise it starts from the weights in `start_from`, or from
    random ones.
    """
    with claim_hardware() as hardware:
        run = _Run(recipe, hardware)
        if checkpoint.exists():
            run.resume(checkpoint)
        elif start_from:
            run.network.load_state_dict(load_arenet(start_from).state_dict())

        steps = range(run.steps_done + 1, recipe.steps + 1)
        batches = Batches(datasets, recipe, hardware.rank)
        for batch in DataLoader(batches, batch_size=None, sampler=steps, num_workers=hardware.loader_workers):
            point = run.take_step(batch.to(hardware.device))
            is_due = point.step % CHECKPOINT_STEPS == 0 or point.step == recipe.steps
            if is_due and hardware.rank == 0:
                run.save(checkpoint)
            yield point


class _Run:
    """A network in training, with its optimisers and its history."""

    def __init__(self, recipe: Recipe, hardware: Hardware) -> None:
        self._recipe = recipe
        self._hardware = hardware
        torch.manual_seed(recipe.seed)
        self.network = build_arenet(recipe)
        self.network.to(hardware.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.network.train(not recipe.fine_tuning)  # A small set would spoil the normalisations' statistics.
        self._model: nn.Module = self.network
        if distributed.is_initialized():
            self._model = nn.parallel.DistributedDataParallel(self.network, find_unused_parameters=True)
        self._optimizers = make_optimizers(self.network)
        self._scaler = torch.amp.GradScaler(enabled=hardware.is_gpu)
        self._curve: list[CurvePoint] = []
        self.steps_done = 0

    def take_step(self, batch: Batch) -> CurvePoint:
        """Move the weights once, and say how they did on this batch beforehand."""
        hardware = self._hardware
        step = self.steps_done + 1
        with torch.autocast(hardware.device.type, enabled=hardware.is_gpu or hardware.has_bfloat16):
            estimate = self._model(batch.patches, batch.head)
        cost = objective(self._recipe, estimate, batch)

        self.network.zero_grad()
        self._scaler.scale(cost.loss).backward()
        for optimizer in self._optimizers:
            optimizer.param_groups[0]["lr"] = learning_rate(step, self._recipe)
            with torch.autocast("cpu", enabled=hardware.has_bfloat16):  # For Muon's matrix products.
                self._scaler.step(optimizer)
        self._scaler.update()

        self.steps_done = step
        self._curve.append(CurvePoint(step, cost.loss.item(), cost.error_deg))
        return self._curve[-1]

    def save(self, path: Path) -> None:
        """Write the checkpoint, and the curves beside it."""
        optimizers = [optimizer.state_dict() for optimizer in self._optimizers]
        checkpoint = Checkpoint(self._recipe, self.steps_done, self.network.state_dict(), optimizers, self._curve)
        write_checkpoint(path, checkpoint)
        write_curves(path, self._curve)

    def resume(self, path: Path) -> None:
        """Take up a checkpoint's state. Raises `UserError` if it is from a run of another kind."""
        saved = read_checkpoint(path)
        for field in FIXED_FOR_A_RUN:
            was = getattr(saved.recipe, field)
            if was != getattr(self._recipe, field):
                raise UserError(f"{path} is from a run whose {field} was {was}, so name another file.")
        self.network.load_state_dict(saved.network)
        for optimizer, state in zip(self._optimizers, saved.optimizers, strict=False):
            optimizer.load_state_dict(state)
        self._curve = saved.curve
        self.steps_done = saved.step
