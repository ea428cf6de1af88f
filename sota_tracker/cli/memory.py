"""Runs within an address-space limit (`ulimit -v`), as batch schedulers set one."""

import os
import resource
lazy import ctypes

_M_ARENA_MAX = -8  # glibc's malloc.h
# What a failed mapping raises when it is not a MemoryError.
_ALLOCATION_FAILURES = (
    "failed to map segment",
    "cannot allocate memory",
    "can't start new thread",
    "bad_alloc",
    "resource temporarily unavailable",
)


def reduce_reserved_memory() -> None:
    """Under a limit, stop malloc and OpenBLAS from reserving address space for each thread."""
    if resource.getrlimit(resource.RLIMIT_AS)[0] == resource.RLIM_INFINITY:
        return
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if "MALLOC_ARENA_MAX" not in os.environ:
        os.environ["MALLOC_ARENA_MAX"] = "1"  # for worker processes
        if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
            mallopt(_M_ARENA_MAX, 1)


def is_out_of_memory(error: BaseException | None) -> bool:
    """Whether `error`, or an error that led to it, is a failed allocation."""
    while error is not None:
        text = str(error).lower()
        if isinstance(error, MemoryError) or any(sign in text for sign in _ALLOCATION_FAILURES):
            return True
        error = error.__cause__ or error.__context__
    return False
