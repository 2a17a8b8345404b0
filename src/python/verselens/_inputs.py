"""Turns tables in memory into files, so that they are imported exactly as files are."""

import os
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ._calls import FilePath, InputError

Songs = Any
"""A path or a list of paths; a pandas, Polars or Arrow table; a dictionary of columns; or a list of dictionaries."""


def _column(values: Any) -> Any:
    import pyarrow as pa

    try:
        return pa.array(values, from_pandas=True)
    except (pa.ArrowInvalid, pa.ArrowTypeError):  # Mixed types, such as a title that was read as a number.
        return pa.array([None if value is None or value != value else str(value) for value in values], pa.string())


def _table(songs: Songs) -> Any:
    import pyarrow as pa

    if hasattr(songs, "iloc") and hasattr(songs, "columns"):
        frame = (
            songs.reset_index() if all(songs.index.names) and not set(songs.index.names) & set(songs.columns) else songs
        )
        return pa.table([_column(values) for _, values in frame.items()], [str(name) for name in frame.columns])
    if hasattr(songs, "__arrow_c_stream__") and hasattr(songs, "schema"):
        return pa.table(songs.to_arrow() if hasattr(songs, "to_arrow") else songs)
    if isinstance(songs, list | tuple) and songs and all(isinstance(row, Mapping) for row in songs):
        songs = {name: [row.get(name) for row in songs] for name in dict.fromkeys(key for row in songs for key in row)}
    if isinstance(songs, Mapping):
        return pa.table(
            {str(name): _column([values] if isinstance(values, str) else values) for name, values in songs.items()}
        )
    raise InputError(f"songs cannot be given as a {type(songs).__name__}. Give paths, or a table with a lyrics column.")


@contextmanager
def as_files(inputs: Iterable[Songs]) -> Iterator[list[FilePath]]:
    with tempfile.TemporaryDirectory(prefix="verselens-") as folder:
        files: list[FilePath] = []
        for songs in inputs:
            listed = list(songs) if isinstance(songs, Iterator) else songs
            if isinstance(listed, str | os.PathLike):
                files.append(listed)
            elif (
                isinstance(listed, list | tuple)
                and listed
                and all(isinstance(one, str | os.PathLike) for one in listed)
            ):
                files += listed
            else:
                import pyarrow.parquet as pq

                files.append(Path(folder, f"table-{len(files) + 1}.parquet"))
                pq.write_table(_table(listed), files[-1], compression="none", use_dictionary=False, row_group_size=8192)
        yield files
