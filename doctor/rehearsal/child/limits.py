"""Telling a failure of the launch from a limit of the stand-ins, which is never the user's fault."""

from __future__ import annotations

import itertools
import re
import sys
import traceback
from pathlib import Path
from types import CodeType, SimpleNamespace

HERE = str(Path(__file__).parent)
# What torch, the driver and kernel compilers say when they are asked for a card that is not there.
_NO_CARD = re.compile(
    r"\b[Mm]eta\b(?![-/ ][Ll]lama)|fake impl|NVIDIA driver|No CUDA GPUs|CUDA (?:driver|error|runtime)"
    r"|cudaError|CUDA_ERROR|cuBLAS(?:Lt)? error|CUBLAS_STATUS"
    r"|libcuda\.|NVML|nvml|Mock|StandIn|\bnvcc\b|\b[Nn]inja\b|CUDA_HOME|C compiler|backend fake|HIP error"
    r"|data-dependent|(?:undefined symbol:|Failed to get) cu[A-Z]|\bcu[A-Z][a-z]\w+\b.*(?:fail|error)"
)
_OFFLINE = re.compile(r"OfflineMode|LocalEntryNotFound|outgoing traffic|downloading or loading vocab|couldn't connect")
_COMPILERS = re.compile(r"/(?:triton|deep_gemm|tilelang|cutlass|tvm_ffi|torch/_inductor|flashinfer/jit|torch/cuda)/")
_ABOUT_SHAPES = re.compile(r"(?i)size|shape|dimension|out of (?:range|bounds)")
_AMONG_STAND_INS = ("repack", "profile", "attention")  # the stages in which kernels would run
_guessed_in: set[CodeType] = set()
guesses = itertools.count()


class Limit(Exception):
    """The rehearsal cannot truthfully go on."""


class StandIn(SimpleNamespace):
    """By this name, an error about something that it lacks is known to be the rehearsal's own."""


def note_guess() -> None:
    """A tensor's value was asked for, and shapes have none. What its asker or that one's caller raises is no proof."""
    next(guesses)
    frame, noted = sys._getframe(1), 0
    while frame.f_back and noted < 2:
        if not frame.f_code.co_filename.startswith(HERE) and "/torch/" not in frame.f_code.co_filename:
            _guessed_in.add(frame.f_code)
            noted += 1
        frame = frame.f_back


def why_no_proof(error: BaseException, stage: str) -> str | None:
    """None if the launch itself is at fault."""
    for each in _chain(error):
        codes = [frame.f_code for frame, _ in traceback.walk_tb(each.__traceback__)]
        outside = [code for code in codes if not code.co_filename.startswith(HERE)]
        said = f"{type(each).__name__}: {(str(each).strip().splitlines() or [''])[0][:300]}"
        if isinstance(each, Limit):
            return str(each)
        if isinstance(each, ModuleNotFoundError) and "." not in (each.name or "."):
            return None
        if _OFFLINE.search(f"{type(each).__name__}: {each}"):
            return f"it would fetch more than configs and headers ({said})"
        if isinstance(each, MemoryError):
            return "this machine ran out of memory"
        if _NO_CARD.search(str(each)) or (outside and _COMPILERS.search(outside[-1].co_filename) and _is_at_work(each)):
            return f"it needs a real card here ({said})"
        if any(code.co_name == "call_torch" for code in codes):
            if isinstance(each, NotImplementedError) or not _ABOUT_SHAPES.search(str(each)):
                return f"torch cannot do this on shapes alone ({said})"
        elif codes and codes[-1].co_filename.startswith(HERE):
            return f"this release has moved what the rehearsal uses ({said})"
        elif stage in _AMONG_STAND_INS and each is error and not _is_meant(each):
            return f"the stand-ins may have caused this ({said})"
        own = [code for code in outside if "/torch/" not in code.co_filename]
        if own and own[-1] in _guessed_in:
            return f"it depends on a tensor's values, which shapes do not give ({said})"
    return None


def _is_meant(error: BaseException) -> bool:
    """vLLM refused on purpose, or lacks a package, as against tripping over what a stand-in returned."""
    frames = traceback.extract_tb(error.__traceback__)[-1:]
    is_refusal = any("/vllm/" in each.filename and re.match(r"raise |assert ", each.line or "") for each in frames)
    return is_refusal or isinstance(error, ImportError) or not frames


def _is_at_work(error: BaseException) -> bool:
    """A compiler that cannot even be imported is a broken install."""
    return not isinstance(error, ImportError)


def _chain(error: BaseException | None) -> list[BaseException]:
    chain: list[BaseException] = []
    while error and error not in chain:
        chain.append(error)
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return chain
