"""word2vec beside gensim: words a second, loss on held-out songs, and effect sizes across seeds.

Usage: word2vec.py STUDY

gensim has all cores and its faster route, and its vocabulary is not timed. Ours is timed whole, through Python.
"""

import json
import re
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from harness import BUILD, CORES, show, timed, verselens

ROOT = BUILD.parents[1]
SETS = tomllib.loads((ROOT / "src/analyses/bias/word_sets.toml").read_text(encoding="utf-8"))
EPOCHS = 5
SEEDS = 6
Model = tuple[list[str], Any, Any]


def train_ours(folder: Path, architecture: Any) -> None:
    """Runs in the module's own Python."""
    import verselens as vl

    texts = (folder / "train.txt").read_text(encoding="utf-8").splitlines()

    def train(seed: int) -> Any:
        return vl.word2vec(texts, architecture=architecture, epochs=EPOCHS, seed=seed)

    seeds = range(max(CORES, SEEDS))
    with ThreadPoolExecutor(CORES) as pool:
        together, models = timed(lambda: list(pool.map(train, seeds)))
    for seed, model in enumerate(models):
        np.savez(folder / f"{seed}.npz", model.words, model.vectors, model.outputs)
    print(timed(partial(train, 0))[0], together / len(seeds))


def held_out_loss(model: Model, songs: list[list[str]], counts: dict[str, int], architecture: str) -> float:
    """The mean loss of a word with its neighbours within three places and five negatives, thinned as in training."""
    words, vectors, outputs = model
    row_of = {word: row for row, word in enumerate(words)}
    shared = sorted(counts)
    rows, share = (
        np.array([row_of[word] for word in shared]),
        np.array([counts[word] for word in shared]) / sum(counts.values()),
    )
    rng, place = np.random.default_rng(0), {word: number for number, word in enumerate(shared)}
    text = np.array([place[word] for song in songs for word in song if word in place])
    text = rows[text[rng.random(len(text)) < np.sqrt(1e-3 / share[text]) + 1e-3 / share[text]]][:60_000]
    contexts = np.stack([vectors[np.roll(text, shift)] for shift in (-3, -2, -1, 1, 2, 3)], 1)
    inputs = contexts.mean(1, keepdims=True) if architecture == "cbow" else contexts
    negatives = rows[rng.choice(len(rows), (len(text), 5), p=share**0.75 / (share**0.75).sum())]
    scores = inputs @ outputs[np.column_stack([text, negatives])].transpose(0, 2, 1)
    return float(np.logaddexp(0, scores * [-1, 1, 1, 1, 1, 1]).sum(2).mean())


def effect_size(model: Model, target: list[str]) -> float:
    units = dict(zip(model[0], model[1] / np.linalg.norm(model[1], axis=1, keepdims=True), strict=True))
    male, female, own = (
        np.array([units[word] for word in words if word in units]) for words in (*SETS["attributes"].values(), target)
    )
    leanings = own @ (male.mean(0) - female.mean(0))
    return float(leanings.mean() / leanings.std(ddof=1))


def compare(study: str, folder: Path) -> None:
    from gensim.models import Word2Vec

    lyrics = json.loads(
        verselens("table", study, "songs", "--columns", "lyrics", "--where", "status=ok", "--format", "json")
    )
    songs = [re.findall(r"[a-z]+(?:'[a-z]+)?", row["lyrics"].lower()) for row in lyrics]
    np.random.default_rng(0).shuffle(songs)
    held_out, songs = songs[:400], songs[400:]
    words, file = EPOCHS * sum(map(len, songs)), folder / "train.txt"
    for architecture in ("cbow", "skip-gram"):
        models: dict[str, list[Model]] = {"gensim": [], "verselens": []}
        times = []
        for seed in range(SEEDS):
            np.random.default_rng(seed).shuffle(songs)
            file.write_text("".join(" ".join(song) + "\n" for song in songs), encoding="utf-8")
            peer = Word2Vec(sg=architecture != "cbow", workers=CORES, seed=seed)
            peer.build_vocab(corpus_file=str(file))
            times.append(
                timed(partial(peer.train, corpus_file=str(file), total_words=words // EPOCHS, epochs=EPOCHS))[0]
            )
            models["gensim"].append((peer.wv.index_to_key, peer.wv.vectors, peer.syn1neg))
        counts = {word: peer.wv.get_vecattr(word, "count") for word in peer.wv.index_to_key}
        alone, together = map(
            float, subprocess.check_output([ROOT / "scripts/python", __file__, folder, architecture]).split()
        )
        models["verselens"] = [tuple(np.load(folder / f"{seed}.npz").values()) for seed in range(SEEDS)]
        show(
            f"{architecture}, M words/s",
            gensim=words / min(times) / 1e6,
            one_model=words / alone / 1e6,
            several=words / together / 1e6,
        )
        show(
            f"{architecture}, held-out loss",
            **{name: held_out_loss(runs[0], held_out, counts, architecture) for name, runs in models.items()},
        )
        for name, target in SETS["targets"].items():
            sizes = {engine: [effect_size(model, target) for model in runs] for engine, runs in models.items()}
            print(
                f"  {name:13}",
                "   ".join(
                    f"{engine} {np.mean(values):+.2f} ({min(values):+.2f} to {max(values):+.2f})"
                    for engine, values in sizes.items()
                ),
            )


if __name__ == "__main__":
    if len(sys.argv) == 3:
        train_ours(Path(sys.argv[1]), sys.argv[2])
    else:
        with tempfile.TemporaryDirectory() as scratch:
            compare(sys.argv[1], Path(scratch))
