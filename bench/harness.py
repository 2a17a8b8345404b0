"""Runs and times verselens and its peers."""

import io
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

BUILD = Path(__file__).resolve().parent.parent / "build/release"
CORES = len(os.sched_getaffinity(0))
T = TypeVar("T")


def timed(work: Callable[[], T], repeat: int = 1) -> tuple[float, T]:
    """The best time, and the last result."""
    seconds = []
    for _ in range(repeat):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def peak_megabytes(process: int) -> float:
    """Mapped files included. What wait4 reports would include this process's own size at the fork."""
    lines = Path(f"/proc/{process}/status").read_text().splitlines()
    return max([0, *(int(line.split()[1]) for line in lines if line.startswith("VmHWM"))]) / 1024


def measured(command: Sequence[object]) -> tuple[float, float]:
    """A process's seconds and its peak megabytes."""
    start, peak = time.perf_counter(), 0.0
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL)
    while process.poll() is None:
        peak = max(peak, peak_megabytes(process.pid))
        time.sleep(0.01)
    seconds = time.perf_counter() - start
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return seconds, peak


def verselens(*words: object) -> str:
    return subprocess.check_output([BUILD / "verselens", *map(str, words)], text=True)


def table(study: str, name: str, *options: str) -> Any:
    import pandas as pd

    return pd.read_json(
        io.StringIO(verselens("table", study, name, "--format", "json", *options)), dtype=False, precise_float=True
    )


@contextmanager
def fresh_run(study: str, analysis: str, *options: str) -> Iterator[tuple[float, list[str]]]:
    """Times an analysis under a run of its own, and gives the options that read its tables."""
    try:
        yield timed(lambda: verselens(analysis, study, "--run", "bench", *options))[0], ["--run", "bench"]
    finally:
        shutil.rmtree(Path(study, "runs/bench"), ignore_errors=True)


def stage(name: str, values: Any, number: int) -> tuple[float, Any]:
    """The time and the result of one of our building blocks; see stages.cpp."""
    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "in.npy"), Path(folder, "out.npy")
        np.save(source, np.ascontiguousarray(values, np.float32))
        return float(subprocess.check_output([BUILD / "stages", name, source, target, str(number)])), np.load(target)


def show(name: str, **figures: float) -> None:
    print(f"{name:28}", "  ".join(f"{key} {value:.6g}" for key, value in figures.items()), flush=True)
