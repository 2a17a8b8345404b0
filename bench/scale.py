"""Every stage's time and peak memory on synthetic corpora, recombined from a study's stanzas.

Usage: scripts/python bench/scale.py STUDY FOLDER SONGS [STAGE...]

A synthetic song takes its stanzas from a real one and from others by the same artist, and keeps that one's genre and
year. The stand-in encoder is all-MiniLM-L6-v2 without its layers: the mean of its word embeddings, which are as wide.
"""

import json
import shutil
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import verselens as vl
from harness import BUILD, measured, show

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
STAGES = ["import", "embed", "overview", "communities", "topics", "explicit", "bias", "drift", "screen", "report"]


def write_corpus(study: str, file: Path, size: int) -> None:
    real = vl.Study(study).table("songs", where="status=ok", columns="artist,year,genre,lyrics").to_pandas()
    real["explicit"] = vl.screen(real).to_pandas().verdict.to_numpy() == "explicit"
    # Where a text has no stanzas, four lines make one.
    lines = [[line for line in text.split("\n") if line] for text in real.lyrics]
    stanzas = [
        text.split("\n\n") if "\n\n" in text else ["\n".join(own[i : i + 4]) for i in range(0, len(own), 4)]
        for text, own in zip(real.lyrics, lines, strict=True)
    ]
    order, rng = np.argsort(real.artist.fillna("").to_numpy(), kind="stable"), np.random.default_rng(0)
    places = rng.integers(len(real), size=size)

    def text(place: int) -> str:
        donors = order[(place + rng.integers(-20, 21, len(stanzas[order[place]]) + 1)) % len(order)]
        return (
            "\n\n".join(stanzas[donor][rng.integers(len(stanzas[donor]))] for donor in [order[place], *donors[2:]])
            + f"\nTake {rng.integers(10**9)}"
        )

    songs = real.iloc[order[places]].assign(
        title=[f"Song {number}" for number in range(size)], lyrics=[text(place) for place in places]
    )
    songs["artist"] += [f" {number}" for number in rng.integers(1 + size // len(real), size=size)]
    pq.write_table(pa.Table.from_pandas(songs, preserve_index=False), file, row_group_size=8192)


def write_stand_in(folder: Path) -> None:
    vl.Encoder(MODEL)  # Downloads it.
    snapshot = next(
        (Path.home() / ".cache/huggingface/hub" / f"models--{MODEL.replace('/', '--')}/snapshots").iterdir()
    )
    shutil.copytree(snapshot, folder)
    config = folder / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | {"num_hidden_layers": 0}))


def main(source: str, folder: Path, size: int, stages: list[str]) -> None:
    corpus, study, model = folder / f"{size}.parquet", folder / str(size), folder / "stand-in"
    folder.mkdir(exist_ok=True)
    if not corpus.exists():
        write_corpus(source, corpus, size)
    if not model.exists():
        write_stand_in(model)
    special = {
        "import": [corpus, "-o", study],
        "embed": [study, "--only", "topics"],
        "screen": [study, "-o", folder / "verdicts.csv"],
    }
    for stage in stages:
        name, *options = stage.split()
        seconds, megabytes = measured(
            [BUILD / "verselens", name, *special.get(name, [study]), "--model", model, *options]
        )
        show(f"{size} {stage}", seconds=seconds, megabytes=megabytes)
    if "report" in stages:
        show(f"{size} report.html", megabytes=(study / "report.html").stat().st_size / 1e6)


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]), sys.argv[4:] or STAGES)
