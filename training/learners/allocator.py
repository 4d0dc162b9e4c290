"""Keeps the memory of one training step for the next."""

import ctypes
import platform

TRIM_THRESHOLD, MMAP_THRESHOLD = -1, -3  # mallopt's names for its options
MEGABYTE = 2**20


def keep_freed_memory() -> None:
    """glibc returns a step's activations to the system, and faulting them in again is a sixth of a step."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(MMAP_THRESHOLD, 32 * MEGABYTE)  # the most that it takes
        mallopt(TRIM_THRESHOLD, 512 * MEGABYTE)
