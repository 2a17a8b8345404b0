"""What an analysis found."""

import json
import mmap
from collections.abc import Iterator, Mapping
from html import escape
from pathlib import Path
from typing import Any

from ._calls import core


class Result(Mapping[str, Any]):
    """An analysis's findings, figures and tables. `result["songs"]` is a pyarrow.Table.

    It stays as it is when the analysis is run again.
    """

    def __init__(self, study: Path, run: str, analysis: str) -> None:
        saved = json.loads(core.result(str(study), run, analysis))
        self.analysis = analysis
        self.title: str = saved["title"]
        self.findings: list[str] = saved["findings"]
        self.methods: list[str] = saved["methods"]
        self.options: dict[str, str] = saved["options"]
        self._figures = {figure["name"]: figure for figure in saved["figures"]}
        self._tables = {table["name"].split(".")[1]: table for table in saved["tables"]}
        folder = (study / "runs" / run if run else study) / "results" / analysis
        for table in self._tables.values():
            # A mapping outlives its file.
            with (folder / f"{table['name']}.parquet").open("rb") as file:
                table["bytes"] = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)

    def __getitem__(self, name: str) -> Any:
        import pyarrow as pa
        import pyarrow.parquet as pq

        if (table := self._tables.get(name.removeprefix(f"{self.analysis}."))) is None:
            raise KeyError(f"there is no table {name}. The tables are {', '.join(self)}.")
        return pq.ParquetFile(pa.BufferReader(table["bytes"])).read()

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)

    @property
    def figures(self) -> list[str]:
        """The names that `figure` takes."""
        return list(self._figures)

    def figure(self, name: str) -> Any:
        """A plotly.graph_objects.Figure."""
        import plotly.graph_objects as go

        if name not in self._figures:
            raise KeyError(f"there is no figure {name}. The figures are {', '.join(self._figures)}.")
        plot = json.loads(self._figures[name]["plot"])
        plot["layout"].pop("meta", None)  # What the report's own scripts need.
        plot["layout"]["template"] = "none"
        return go.Figure(plot)

    def __repr__(self) -> str:
        return "\n".join(
            [
                self.title,
                *(f"  - {finding}" for finding in self.findings),
                f"Tables: {', '.join(self)}",
                f"Figures: {', '.join(self._figures)}",
            ]
        )

    def _repr_html_(self) -> str:
        def items(texts: list[str]) -> str:
            return "<ul>" + "".join(f"<li>{text}</li>" for text in texts) + "</ul>"

        tables = [
            f"<code>[{name!r}]</code> {escape(table['help'])} ({table['rows']:,})"
            for name, table in self._tables.items()
        ]
        figures = [
            f"<code>.figure({escape(repr(name))})</code> {escape(figure['title'])}"
            for name, figure in self._figures.items()
        ]
        return (
            f"<h3>{escape(self.title)}</h3>{items([escape(finding) for finding in self.findings])}"
            f"<details><summary>Tables and figures</summary>{items(tables + figures)}</details>"
        )
