"""Betweenness beside igraph and UMAP beside umap-learn, on a study's own graph and vectors.

Usage: communities.py STUDY
"""

import sys
from pathlib import Path
from typing import Any

import igraph
import numpy as np
import pandas as pd
from harness import show, stage, timed
from sklearn.manifold import trustworthiness

import umap


def compare_umap(vectors: Any, dimensions: int) -> None:
    sample = np.random.default_rng(0).permutation(len(vectors))[:8000]
    settings = {"metric": "cosine", "n_components": dimensions, "min_dist": 0.1 if dimensions == 2 else 0}
    umap.UMAP(**settings).fit(vectors[:5000])  # Compiles it. Without a seed it uses every core.
    runs = {
        "umap-learn": timed(lambda: umap.UMAP(**settings).fit_transform(vectors), 2),
        "verselens": stage("umap", vectors, dimensions),
    }
    for name, (seconds, layout) in runs.items():
        show(
            f"UMAP, {name}",
            seconds=seconds,
            trustworthiness=trustworthiness(vectors[sample], layout[sample], n_neighbors=15, metric="cosine"),
        )


def main() -> None:
    result = Path(sys.argv[1], "results/communities")
    ids = pd.Index(pd.read_parquet(result / "communities.songs.parquet")["id"])
    links = pd.read_parquet(result / "communities.edges.parquet")
    edges = np.column_stack([ids.get_indexer(links["source"]), ids.get_indexer(links["target"])])
    their_time, theirs = timed(igraph.Graph(len(ids), edges).betweenness)
    our_time, ours = stage("betweenness", edges, len(ids))
    show("betweenness, igraph", seconds=their_time)
    show(
        "betweenness, verselens",
        seconds=our_time,
        largest_difference=np.abs(ours[:, 0] - 2 * np.array(theirs) / (len(ids) - 1) / (len(ids) - 2)).max(),
    )
    compare_umap(np.load(result / "vectors.npy"), 2)


if __name__ == "__main__":
    main()
