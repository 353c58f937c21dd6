"""What this machine computes with. torch is imported only on demand: a cached build never needs it."""

import os
import shutil
import sys
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import torch


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def has_cuda() -> bool:
    return shutil.which("nvidia-smi") is not None and device().type == "cuda"


def device() -> "torch.device":
    import torch

    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fast_dtype() -> "torch.dtype":
    """bf16 where the hardware has instructions for it; emulated, it is slower than fp32."""
    import torch

    if device().type == "cuda":
        native = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        capabilities = torch.cpu.get_capabilities()
        native = any(capabilities.get(name) for name in ("avx512_bf16", "amx_bf16"))
    return torch.bfloat16 if native else torch.float32


def gpu_memory() -> list[int]:
    """The bytes of each visible card."""
    if not has_cuda():
        return []
    import torch

    return [torch.cuda.get_device_properties(card).total_memory for card in range(torch.cuda.device_count())]


def is_out_of_gpu_memory(error: Exception) -> bool:
    return "torch" in sys.modules and isinstance(error, sys.modules["torch"].OutOfMemoryError)
