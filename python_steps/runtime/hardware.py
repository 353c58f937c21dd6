"""What this machine computes with. torch is imported only on demand: a cached build never needs it."""

import os
import re
import shutil
import subprocess
import sys
from typing import TYPE_CHECKING

from python_steps.runtime.errors import BuildError

if TYPE_CHECKING:
    import torch

OLDEST_DRIVERS = {"12": 525, "13": 580}  # for each major version of CUDA


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def has_driver() -> bool:
    return shutil.which("nvidia-smi") is not None


def has_cuda() -> bool:
    return has_driver() and device().type == "cuda"


def ask_driver(fields: str) -> str:
    query = ["nvidia-smi", f"--query-gpu={fields}", "--format=csv,noheader"]
    return subprocess.run(query, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout


def gpu_names() -> str:
    """Each card with its driver and memory, found without starting torch."""
    return ask_driver("name,driver_version,memory.total") if has_driver() else ""


def refuse_unusable_gpu(alternative: str) -> None:
    """torch reports a card that it cannot drive just as it reports none."""
    if not has_driver() or os.environ.get("CUDA_VISIBLE_DEVICES") in ("", "-1") or has_cuda():
        return
    import torch

    answer = ask_driver("driver_version")
    cuda = torch.version.cuda or ""
    oldest = OLDEST_DRIVERS.get(cuda.partition(".")[0], 0)
    if "version mismatch" in answer:
        cause = "the NVIDIA driver was updated after it was loaded. Restart the machine"
    elif not (driver := re.match(r"(\d+)\.[\d.]+", answer)):
        return  # the tool is installed, but there is no card
    elif not cuda:
        cause = f"torch {torch.__version__} was built without CUDA. Install its CUDA build"
    elif int(driver[1]) < oldest:
        cause = f"its NVIDIA driver is {driver[0]}, and torch's CUDA {cuda} needs {oldest} or later. Update the driver"
    else:
        cause = 'CUDA does not start. Check CUDA_VISIBLE_DEVICES and `python -c "import torch; torch.cuda.init()"`'
    raise BuildError(f"This machine's GPU cannot be used: {cause}, or {alternative}.")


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
