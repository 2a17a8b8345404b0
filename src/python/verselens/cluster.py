"""Spreads embedding and screening over a Dask cluster. Dask runs a lost worker's tasks again elsewhere."""

import threading
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from ._calls import Error, Options, call
from .encoder import Encoder

# A task is a few seconds' work, and each thread has several between two saves to the cache.
TASK_CHARACTERS = 75_000
TASKS_PER_THREAD = 8
SONGS_PER_PART = 16_384
_loading = threading.Lock()


def _threads(client: Any) -> int:
    client.wait_for_workers(1)
    return int(sum(client.nthreads().values()))


@lru_cache(maxsize=2)
def _encoder(model: str, precision: str, prefix: str) -> Encoder:
    return Encoder(model, precision=precision, prefix=prefix, threads=1)


def _encode(texts: list[str], model: str, precision: str, prefix: str, digest: str) -> Any:
    with _loading:
        encoder = _encoder(model, precision, prefix)
    if encoder.digest != digest:
        raise Error(f"a worker has other files or another verselens for {model}. Give all the same.")
    return encoder.encode(texts, show_progress_bar=False)


def embedding_on(client: Any) -> tuple[Callable[..., Any], int]:
    """What encodes in place of the local encoder, and how many threads' worth it should be given at once."""

    def encode(model: str, precision: str, prefix: str, digest: str, texts: list[str]) -> Any:
        count = max(1, min(len(texts), max(_threads(client), sum(map(len, texts)) // TASK_CHARACTERS)))
        parts = [texts[len(texts) * i // count : len(texts) * (i + 1) // count] for i in range(count)]
        return np.vstack(
            client.gather(
                [client.submit(_encode, part, model, precision, prefix, digest, pure=False) for part in parts]
            )
        )

    return encode, TASKS_PER_THREAD * _threads(client)


def _screen(options: Options, shared: Options) -> Any:
    return call("screen", [], options, shared)[1]


def screen_on(client: Any, tables: Any, options: Options, shared: Options) -> Any:
    """Workers read the study's folder, so they must see it at the same path. `tables` is the list of its tables."""
    import pyarrow as pa

    songs = next(table["rows"] for table in tables.to_pylist() if table["name"] == "songs")
    count = max(_threads(client), songs // SONGS_PER_PART)
    parts = [{**options, "part": f"{number + 1}/{count}", "threads": 1} for number in range(count)]
    return pa.concat_tables(client.gather([client.submit(_screen, part, shared, pure=False) for part in parts]))
