"""Runs and times verselens and its peers."""

import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

BUILD = Path(__file__).resolve().parent.parent / "build/release"
T = TypeVar("T")


def timed(work: Callable[[], T], repeat: int = 1) -> tuple[float, T]:
    """The best time, and the last result."""
    seconds = []
    for _ in range(repeat):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def verselens(*words: object) -> str:
    return subprocess.check_output([BUILD / "verselens", *map(str, words)], text=True)


def stage(name: str, values: Any, number: int) -> tuple[float, Any]:
    """The time and the result of one of our building blocks; see stages.cpp."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in.npy"), Path(folder, "out.npy")
        np.save(source, np.ascontiguousarray(values, np.float32))
        return float(subprocess.check_output([BUILD / "stages", name, source, target, str(number)])), np.load(target)


def show(name: str, **figures: float) -> None:
    print(f"{name:28}", "  ".join(f"{key} {value:.6g}" for key, value in figures.items()), flush=True)
