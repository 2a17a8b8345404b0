"""The published matrices beside NumPy and SciPy, from the same vectors.

Usage: drift.py STUDY MODEL

Both are given vectors and words ready made, and timed at their best of three. The matrices that are checked are
those of the whole command, which also tags the words, tests the trends and writes the figures.
"""

import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from harness import CORES, fresh_run, show, stage, table, timed, verselens
from scipy import sparse
from threadpoolctl import threadpool_limits


def cached_vectors(study: str, texts: list[str]) -> Any:
    """Reads the shards that docs/study-format.md describes. The study must have one model's."""
    import xxhash

    (folder,) = Path(study, "cache/vectors").iterdir()
    width = np.load(next(folder.glob("*.npy")), mmap_mode="r").shape[1]
    known: dict[tuple[int, ...], Any] = {}
    for shard in folder.glob("*.vectors"):
        count = shard.stat().st_size // (16 + 4 * width)
        keys = np.fromfile(shard, np.uint64, 2 * count).reshape(-1, 2).tolist()
        known |= dict(
            zip(map(tuple, keys), np.fromfile(shard, np.float32, offset=16 * count).reshape(-1, width), strict=True)
        )
    vectors = np.array([known[divmod(xxhash.xxh3_128_intdigest(text.encode()), 2**64)] for text in texts])
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def top_three(vectors: Any, owners: Any) -> Any:
    """Songs with as many portions are compared in blocks, without padding, and each pair once."""
    counts = np.bincount(owners)
    starts = np.cumsum(counts) - counts
    blocks = [
        (part, count)
        for count in np.unique(counts)
        for part in np.array_split(np.flatnonzero(counts == count), 1 + (counts == count).sum() * count // 1500)
    ]
    rows = [vectors[(starts[part, None] + np.arange(count)).ravel()] for part, count in blocks]
    pairs = np.empty((len(counts), len(counts)), np.float32)

    def fill(i: int) -> None:
        for j in range(i + 1):
            (a, p), (b, q) = blocks[i], blocks[j]
            cosines = (
                (rows[i] @ rows[j].T).reshape(len(a), p, len(b), q).transpose(0, 2, 1, 3).reshape(len(a), len(b), -1)
            )
            best = (np.partition(cosines, -3)[..., -3:] if p * q > 3 else cosines).sum(2)
            pairs[np.ix_(a, b)], pairs[np.ix_(b, a)] = best, best.T

    with threadpool_limits(1), ThreadPoolExecutor(CORES) as pool:
        list(pool.map(fill, range(len(blocks))))
    return pairs


def shared_marks(marks: Any) -> Any:
    """Common words go through a dense product, which is quicker for them."""
    common = marks.sum(0) > marks.shape[0] / 50
    dense, rare = marks[:, common].toarray(), marks[:, ~common]
    return dense @ dense.T + (rare @ rare.T).toarray()


def statistics(pairs: Any, edges: Any) -> Iterator[list[float]]:
    threshold = np.quantile(np.concatenate([row[:i] for i, row in enumerate(pairs)]), 0.75)
    for a in range(len(edges) - 1):
        for b in range(a + 1):
            cell = pairs[edges[a] : edges[a + 1], edges[b] : edges[b + 1]]
            cell = cell[np.triu_indices(len(cell), 1)] if a == b else cell
            yield [cell.mean(dtype=float), np.median(cell), (cell > threshold).mean()] if cell.size else [np.nan] * 3


def main(study: str, model: str) -> None:
    options = ["--as-published", "--model", model]
    verselens("embed", study, "--only", "drift", *options)
    with fresh_run(study, "drift", *options) as (seconds, run):
        songs, texts, ours = (table(study, f"drift.{name}", *run) for name in ("songs", "texts", "matrix"))
    place = pd.Series(np.arange(len(songs)), songs.id)
    edges = np.r_[np.flatnonzero(songs.group != songs.group.shift()), len(songs)]
    portions, themes = texts[texts.kind == "portion"], texts[texts.kind == "themes"]
    lyrics = table(study, "songs").set_index("id").lyrics[songs.id]
    full, topic, portion = (cached_vectors(study, list(some)) for some in (lyrics, themes.text, portions.text))
    measures: dict[tuple[str, str], Any] = {
        ("full", ""): lambda: full @ full.T,
        ("topic", ""): lambda: topic @ topic.T,
        ("portion", ""): lambda: top_three(portion, place[portions.id].to_numpy()),
    }
    group = np.repeat(np.arange(len(edges) - 1), np.diff(edges))
    inputs: dict[tuple[str, str], Any] = {
        ("full", ""): (place.to_numpy(), full),
        ("topic", ""): (place.to_numpy(), topic),
        ("portion", ""): (place[portions.id].to_numpy(), portion),
    }
    words = table(study, "words")
    words = words[words.content & words.id.isin(songs.id)].sort_values("id", key=lambda ids: ids.map(place))
    for variant, key in [("written", "word"), ("lemmas", "lemma")]:
        uses = words.assign(use=words.groupby(["id", key]).cumcount())
        for ending, kept in [("", uses), ("_distinct", uses[uses.use == 0])]:
            marks = sparse.csc_array(
                (np.ones(len(kept), np.float32), (place[kept.id], kept.groupby([key, "use"]).ngroup()))
            )
            measures["word", variant + ending] = lambda marks=marks: shared_marks(marks)
            inputs["word", variant + ending] = (place[words.id].to_numpy(), pd.factorize(words[key])[0])
    total, own_total, groups = 0.0, 0.0, len(edges) - 1
    for (measure, variant), make in measures.items():
        taken, expected = timed(lambda make=make: np.array(list(statistics(make(), edges))), 3)  # type: ignore[misc]
        owners, values = inputs[measure, variant]
        own_seconds, _ = stage("matrices", np.c_[owners, group[owners], values], int("distinct" not in variant))
        own = ours[(ours.measure == measure) & ((ours.variant == variant) if variant else ours.model.notna())]
        gaps = {
            name: np.nanmax(
                abs(
                    own[own.statistic == name].value.to_numpy().reshape(groups, -1)[np.tril_indices(groups)]
                    - expected[:, i]
                )
            )
            for i, name in enumerate(["mean", "median", "share"])
        }
        show(f"{measure} {variant}", numpy=taken, verselens=own_seconds, **gaps)
        total, own_total = total + taken, own_total + own_seconds
    show("seconds", numpy=total, verselens=own_total, whole_command=seconds)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
