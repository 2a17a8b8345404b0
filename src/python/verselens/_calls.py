"""Calls into the extension: options go in as text, and progress and warnings come out."""

import contextlib
import importlib
import json
import numbers
import os
import sys
import time
import warnings
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

core: Any = importlib.import_module("._core", __package__)
Error: type[RuntimeError] = core.Error
InputError: type[ValueError] = core.InputError
INTERFACE: dict[str, Any] = json.loads(core.interface())

FilePath = str | os.PathLike[str]
Values = str | Iterable[Any] | Mapping[Any, Any]
Options = Mapping[str, Any]


class Summary(str):
    """What a command has to say. It shows as plain text."""

    def __repr__(self) -> str:
        return self.strip()


def _texts(value: Any) -> list[str]:
    if isinstance(value, Mapping):
        return [f"{key}={item}" for key, item in value.items()]
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [str(value).lower() if isinstance(value, bool) else str(value)]
    items = list(value)
    texts = [",".join(_texts(item)) for item in items]
    return [",".join(texts)] if items and all(isinstance(item, numbers.Number) for item in items) else texts


def settings(options: Options) -> dict[str, list[str]]:
    """As they would be typed. A dictionary under an analysis's name holds that analysis's options."""
    typed: dict[str, list[str]] = {}
    for name, value in options.items():
        if name in INTERFACE["commands"] and isinstance(value, Mapping):
            typed |= {f"{name}.{key}": texts for key, texts in settings(value).items()}
        elif value is not None:
            typed[name] = _texts(value)
    return typed


class Watch:
    """Shows progress on one line in a terminal or a notebook, once the work has taken a second."""

    def __init__(self, shows: bool) -> None:
        self.shows = shows and (sys.stderr.isatty() or "ipykernel" in sys.modules)
        self.began = time.monotonic()
        self.first = ("", 0, self.began)
        self.width = 0
        self.warnings: list[str] = []

    def __call__(self, task: str, done: int, total: int, messages: list[str]) -> None:
        self.warnings, now = messages, time.monotonic()
        if task != self.first[0] or done < self.first[1]:
            self.first = (task, done, now)
        line = f"{task}: {done:,} of {total:,}" if done < total else "Working"
        if self.first[1] < done < total and now - self.first[2] > 2:
            left = (now - self.first[2]) * (total - done) / (done - self.first[1])
            line += f", {left:.0f} s left" if left < 90 else f", {left / 60:.0f} min left"
        if self.shows and now - self.began > 1:
            self.show(line)

    def show(self, line: str) -> None:
        print(f"\r{line:{self.width}}\r", end="", file=sys.stderr, flush=True)
        self.width = len(line)


@contextlib.contextmanager
def watching(shows: bool = True) -> Iterator[Watch]:
    watch = Watch(shows)
    try:
        yield watch
    finally:
        if watch.width:
            watch.show("")
    for message in watch.warnings:
        warnings.warn(message, skip_file_prefixes=(str(Path(__file__).parent), contextlib.__file__[:-3]), stacklevel=2)


def call(command: str, operands: Iterable[FilePath], options: Options, defaults: Options) -> tuple[Summary, Any]:
    """What the command says, and its table as a pyarrow.Table if it gives one."""
    options = dict(options)
    delegate, threads = None, 0
    if (client := options.pop("client", None)) is not None:
        from .cluster import embedding_on

        delegate, threads = embedding_on(client)
    with watching() as watch:
        text, table = core.run(
            command,
            [os.fspath(one) for one in operands],
            settings(options),
            settings(defaults),
            watch,
            delegate,
            threads,
        )
    if table is not None:
        import pyarrow as pa

        table = pa.RecordBatchReader.from_stream(table).read_all()
    return Summary(text.decode(errors="replace")), table
