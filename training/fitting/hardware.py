"""Where a training process runs, and at what precision."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import torch
from torch import distributed


class Hardware(NamedTuple):
    """One process's share of the machines."""

    device: torch.device
    rank: int
    """Its number among the processes that torchrun started, or 0 for a lone one."""

    @property
    def is_gpu(self) -> bool:
        """Whether the device is a CUDA one."""
        return self.device.type == "cuda"

    @property
    def has_bfloat16(self) -> bool:
        """Whether the processor has instructions for bfloat16. Emulated, it crawls."""
        return bool(torch.cpu.get_capabilities().get("avx512_bf16"))

    @property
    def loader_workers(self) -> int:
        """How many other processes prepare batches, since a GPU outruns one process's augmentation.

        Only Linux has any. Workers must fork, or each would get its own copy of the data.
        """
        if self.is_gpu and sys.platform == "linux":
            return len(os.sched_getaffinity(0)) // torch.cuda.device_count()
        return 0


@contextmanager
def claim_hardware() -> Iterator[Hardware]:
    """Take this process's GPU if there is one, and join the other processes if torchrun started it."""
    device = torch.device("cpu")
    if torch.cuda.is_available():
        device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
        torch.cuda.set_device(device)
    if not distributed.is_torchelastic_launched():
        yield Hardware(device, rank=0)
        return
    distributed.init_process_group(distributed.get_default_backend_for_device(device))
    try:
        yield Hardware(device, distributed.get_rank())
    finally:
        distributed.destroy_process_group()
