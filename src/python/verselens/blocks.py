"""The analyses' building blocks, on NumPy arrays. The same input and seed always give the same result."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._calls import InputError, core, settings

MOST_EXACT = 20_000


class Neighbors(NamedTuple):
    """For each row, its nearest others, the nearest first."""

    indices: NDArray[np.int32]
    similarities: NDArray[np.float32]


class WordVectors(NamedTuple):
    """The commonest word first. `outputs` are the vectors of the words as they are predicted."""

    words: list[str]
    vectors: NDArray[np.float32]
    counts: NDArray[np.uint64]
    outputs: NDArray[np.float32]

    def of(self, words: Iterable[str]) -> NDArray[np.float32]:
        """The vectors of those of the words that have one."""
        rows = {word: row for row, word in enumerate(self.words)}
        return self.vectors[[rows[word] for word in words if word in rows]]


class Association(NamedTuple):
    score: float
    effect_size: float
    p_value: float
    by_word: NDArray[np.float64]


def _require(holds: object, message: str) -> None:
    if not holds:
        raise InputError(message)


def _rows(values: ArrayLike, name: str, fewest: int) -> NDArray[np.float32]:
    array = np.ascontiguousarray(values, np.float32)
    _require(
        array.ndim == 2 and len(array) >= fewest and array.size,
        f"{name} must be a matrix of at least {fewest} rows, not of shape {array.shape}.",
    )
    _require(np.isfinite(array).all(), f"{name} must all be finite.")
    return array


def _graph(edges: ArrayLike | Neighbors, weights: ArrayLike | None, nodes: int | None) -> tuple[Any, Any, int]:
    if isinstance(edges, Neighbors):
        rows, each = edges.indices.shape
        weights = edges.similarities.ravel() if weights is None else weights
        edges = np.column_stack([np.arange(rows).repeat(each), edges.indices.ravel()])
    ends = np.asarray(edges)
    _require(
        ends.ndim == 2 and ends.shape[1] == 2 and ends.size and ends.dtype.kind in "iu",
        "edges must be pairs of whole numbers, or what `neighbors` returns.",
    )
    nodes = int(ends.max()) + 1 if nodes is None else nodes
    _require(ends.min() >= 0 and ends.max() < nodes < 2**31, f"edges must join nodes from 0 to {nodes - 1}.")
    values = np.ones(len(ends), np.float32) if weights is None else np.ascontiguousarray(weights, np.float32)
    _require(
        values.shape == (len(ends),) and np.isfinite(values).all(), "there must be one finite weight for each edge."
    )
    return np.ascontiguousarray(ends, np.int32), values, nodes


def neighbors(vectors: ArrayLike, k: int = 15, *, approximate: bool = False, seed: int = 0) -> Neighbors:
    """Each row's `k` nearest others by cosine. `approximate` takes near-linear time, and misses a few."""
    array = _rows(vectors, "vectors", 2)
    _require(0 < k < len(array), f"k must be from 1 to {len(array) - 1}.")
    return Neighbors(*core.neighbors(array, k, approximate, seed))


def umap(
    vectors: ArrayLike,
    dimensions: int = 2,
    *,
    neighbors: int = 15,
    min_distance: float = 0.1,
    epochs: int = 0,
    seed: int = 0,
) -> NDArray[np.float32]:
    """A layout by cosine distance. Beyond 20,000 rows, their neighbours are approximate."""
    array = _rows(vectors, "vectors", 4)
    _require(
        1 <= dimensions <= 64 and neighbors >= 2 and epochs >= 0 and 0 <= min_distance <= 1,
        "give 1 to 64 dimensions, 2 neighbors or more, and a min_distance from 0 to 1.",
    )
    return np.asarray(
        core.umap(array, dimensions, min(neighbors, len(array)), min_distance, epochs, len(array) > MOST_EXACT, seed)
    )


def hdbscan(
    points: ArrayLike, min_cluster_size: int = 10, *, min_samples: int | None = None, leaves: bool = False
) -> NDArray[np.int32]:
    """Each point's cluster by Euclidean distance, where 0 is the largest and -1 is noise. It suits few dimensions."""
    samples = min_cluster_size if min_samples is None else min_samples
    _require(min_cluster_size >= 2 and samples >= 1, "min_cluster_size must be at least 2, and min_samples at least 1.")
    return np.asarray(core.hdbscan(_rows(points, "points", samples + 1), min_cluster_size, samples, leaves))


def louvain(
    edges: ArrayLike | Neighbors,
    weights: ArrayLike | None = None,
    *,
    nodes: int | None = None,
    resolution: float = 1,
    leiden: bool = False,
    seed: int = 0,
) -> NDArray[np.int32]:
    """Each node's community, where 0 is the largest. Edges have no direction, and a repeated one counts once."""
    _require(0 < resolution < np.inf, "resolution must be above 0.")
    return np.asarray(core.louvain(*_graph(edges, weights, nodes), resolution, leiden, seed))


def betweenness(
    edges: ArrayLike | Neighbors, *, nodes: int | None = None, sources: int | None = None, seed: int = 0
) -> NDArray[np.float64]:
    """Each node's normalised betweenness, with every edge of length one. `sources` samples where paths start."""
    _require(sources is None or sources > 0, "sources must be above 0.")
    graph = _graph(edges, None, nodes)
    return np.asarray(core.betweenness(*graph, sources or graph[2], seed))


def word2vec(
    texts: Iterable[str | Sequence[str]],
    *,
    architecture: Literal["skip-gram", "cbow"] | None = None,
    dimensions: int | None = None,
    window: int | None = None,
    negatives: int | None = None,
    min_count: int | None = None,
    epochs: int | None = None,
    sample: float | None = None,
    alpha: float | None = None,
    seed: int = 0,
) -> WordVectors:
    """Trains on strings or lists of words, with the options of `Study.bias`. It uses one core, without the GIL."""
    options = {name: value for name, value in locals().items() if name not in ("texts", "seed")}
    _require(not isinstance(texts, str), "texts must be a list of texts, not one string.")
    return WordVectors(*core.word2vec(list(texts), settings(options), seed))


def sc_weat(
    targets: ArrayLike, first: ArrayLike, second: ArrayLike, *, permutations: int = 9999, seed: int = 0
) -> Association:
    """How far the targets' vectors lean to the first attribute set's rather than to the second's."""
    sets = [_rows(targets, "targets", 2), _rows(first, "first", 1), _rows(second, "second", 1)]
    _require(len({one.shape[1] for one in sets}) == 1, "the three sets' vectors must be equally long.")
    return Association(*core.sc_weat(np.vstack(sets), len(sets[0]), len(sets[1]), permutations, seed))
