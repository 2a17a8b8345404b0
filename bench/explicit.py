"""The paper's grid beside scikit-learn and imbalanced-learn, on the same folds.

Usage: explicit.py STUDY

The peer is given lemmas ready made, and all cores. Ours is the whole command, with the default model and the figures.
"""

import re
import sys
from functools import partial
from typing import Any

import numpy as np
from harness import CORES, fresh_run, show, table, timed
from imblearn.over_sampling import SMOTE
from joblib import Parallel, delayed
from scipy.sparse import hstack
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer
from sklearn.metrics import f1_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC

MODELS = {
    "random_forest": partial(RandomForestClassifier, random_state=0),
    "svm": partial(LinearSVC, loss="hinge", max_iter=5000),
    "naive_bayes": MultinomialNB,
}
FOUR_WORDS = re.compile(r"fuck|\bshit|\bnigga|\bbitch", re.IGNORECASE)


def test_fold(songs: Any, fold: int) -> dict[tuple[str, str, str], Any]:
    training, tested = songs[songs.fold != fold], songs[songs.fold == fold]
    blocks = []
    for column, pattern in [("lemmas", r"\b\w\w+\b"), ("genres", "[^;]+")]:
        words = TfidfVectorizer(token_pattern=pattern)
        blocks.append((words.fit_transform(training[column]), words.transform(tested[column])))
    predicted: dict[tuple[str, str, str], Any] = {}
    for count, features in enumerate(["lyrics", "lyrics+genre"], 1):
        known, queries = (hstack(side).tocsr() for side in zip(*blocks[:count], strict=True))
        for balancing, examples in [
            ("none", (known, training.explicit)),
            ("smote", SMOTE(random_state=0).fit_resample(known, training.explicit)),
        ]:
            predicted |= {
                (name, features, balancing): make().fit(*examples).predict(queries) for name, make in MODELS.items()
            }
    return predicted


def main(study: str) -> None:
    with fresh_run(study, "explicit") as (seconds, run):
        songs, metrics = table(study, "explicit.songs", *run), table(study, "explicit.metrics", *run)
    words = table(study, "words")
    words = words[~words.word.isin(ENGLISH_STOP_WORDS) & ~words.lemma.isin(ENGLISH_STOP_WORDS)]
    songs = (
        songs.merge(table(study, "songs")[["id", "genres", "lyrics"]])
        .sort_values("fold", kind="stable")
        .fillna({"genres": ""})
    )
    songs["lemmas"] = songs.id.map(words.groupby("id").lemma.agg(" ".join)).fillna("")
    with Parallel(CORES, prefer="threads") as pool:
        peer_seconds, folds = timed(lambda: pool(delayed(test_fold)(songs, fold) for fold in songs.fold.unique()))
    ours = metrics[~metrics.two_stage].set_index(["model", "features", "balancing"]).f1
    for key in folds[0]:
        show(
            " ".join(key),
            verselens=ours[key],
            scikit_learn=f1_score(songs.explicit, np.concatenate([fold[key] for fold in folds])),
        )
    show(
        "F1",
        default=metrics.f1[0],
        lexicon=metrics.f1[1],
        best_of_grid=metrics.f1[3:].max(),
        four_words=f1_score(songs.explicit, songs.lyrics.str.contains(FOUR_WORDS)),
    )
    show("seconds", verselens=seconds, scikit_learn=peer_seconds)


if __name__ == "__main__":
    main(sys.argv[1])
