"""Topics beside BERTopic, from the vectors of a study's own default topics.

Usage: topics.py STUDY. It adds runs named bench-* to the study.
"""

import json
import shutil
import sys
import tempfile
from itertools import combinations
from pathlib import Path
from typing import Any

import fast_hdbscan
import numpy as np
import pandas as pd
from bertopic import BERTopic
from bertopic.vectorizers import ClassTfidfTransformer
from harness import show, stage, timed, verselens
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

import hdbscan
import umap

STUDY = Path(sys.argv[1])


def result(run: str, table: str) -> Any:
    return pd.read_parquet(STUDY / f"runs/bench-{run}/results/topics/topics.{table}.parquet")


def run_topics(run: str, *options: object) -> float:
    shutil.rmtree(STUDY / f"runs/bench-{run}", ignore_errors=True)
    return timed(lambda: verselens("topics", STUDY, "--run", f"bench-{run}", *options))[0]


def quality(texts: list[str], topic_words: list[list[str]]) -> dict[str, float]:
    """NPMI over whole songs, and the share of distinct words."""
    vocabulary = {word: i for i, word in enumerate(sorted({word for words in topic_words for word in words}))}
    present = CountVectorizer(vocabulary=vocabulary, binary=True).fit_transform(texts)
    together = (present.T @ present).toarray() / len(texts)

    def npmi(a: str, b: str) -> float:
        i, j = vocabulary[a], vocabulary[b]
        return (
            float(np.log(together[i, j] / together[i, i] / together[j, j]) / -np.log(together[i, j]))
            if together[i, j]
            else -1
        )

    coherence = np.mean(
        [np.mean([npmi(a, b) for a, b in combinations(words, 2)]) for words in topic_words if len(words) > 1]
    )
    return {"npmi": float(coherence), "diversity": len(vocabulary) / sum(map(len, topic_words))}


def check_default(texts: list[str]) -> None:
    seconds = min(run_topics(str(seed), "--seed", seed) for seed in (0, 1))
    topics = result("0", "topics")
    agreement = adjusted_mutual_info_score(result("0", "songs").topic, result("1", "songs").topic)
    scores = quality(texts, [words.split(", ") for words in topics.words])
    show("default", seconds=seconds, topics=len(topics), largest=topics.share.max(), agreement=agreement, **scores)


def check_terms(songs: Any) -> None:
    classes = songs.merge(result("paper", "songs")[["id", "topic"]]).groupby("topic").lyrics.agg(" ".join)
    counter = CountVectorizer(stop_words="english", ngram_range=(1, 2))
    scores = ClassTfidfTransformer().fit_transform(counter.fit_transform(classes)).tocsr()
    differences = [
        abs(scores[classes.index.get_loc(term.topic), counter.vocabulary_[term.word]] - term.score)
        for term in result("paper", "words").itertuples()
    ]
    show("c-TF-IDF", terms=len(differences), largest_difference=max(differences))


def check_clusters() -> None:
    points = np.load(STUDY / "runs/bench-paper/results/topics/reduced.npy")[:20000]
    exact = hdbscan.HDBSCAN(min_cluster_size=10, approx_min_span_tree=False)
    theirs = exact.fit_predict(points.astype(float))
    # Ties in mutual reachability make the package's own result depend on the order of its rows.
    itself = adjusted_rand_score(theirs, exact.fit_predict(points[::-1].astype(float))[::-1])
    ours = adjusted_rand_score(theirs, stage("hdbscan", points, 10)[1][:, 0])
    show("HDBSCAN", clusters=theirs.max() + 1, adjusted_rand=ours, with_itself_reversed=itself)


def time_bertopic(texts: list[str], vectors: Any, fast: bool) -> float:
    def model() -> Any:
        reducer = umap.UMAP(n_neighbors=15, n_components=5, min_dist=0, metric="cosine")
        clusterer = fast_hdbscan.HDBSCAN(min_cluster_size=10) if fast else None
        return BERTopic(
            umap_model=reducer, hdbscan_model=clusterer, vectorizer_model=CountVectorizer(stop_words="english")
        )

    model().fit(texts[:5000], vectors[:5000])  # Compiles it.
    return timed(lambda: model().fit(texts, vectors))[0]


def main(folder: Path) -> None:
    songs = pd.read_parquet(STUDY / "corpus/songs.parquet", columns=["id", "status", "lyrics"]).query("status == 'ok'")
    texts = songs.lyrics.tolist()
    check_default(texts)
    digest = json.loads((STUDY / "runs/bench-0/results/topics/manifest.json").read_text())["model"]["digest"]
    cached = next(v for v in map(np.load, (STUDY / "cache/vectors" / digest).glob("*.npy")) if len(v) == len(songs))
    vectors = cached[np.argsort(np.argsort(songs.id.to_numpy()))]  # The cache is in order of id.
    np.save(folder / "vectors.npy", vectors)
    show("as published", seconds=run_topics("paper", "--as-published", "--vectors", folder / "vectors.npy"))
    show(
        "BERTopic",
        seconds=time_bertopic(texts, vectors, fast=False),
        with_fast_hdbscan=time_bertopic(texts, vectors, fast=True),
    )
    check_terms(songs)
    check_clusters()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
