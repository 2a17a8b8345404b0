import random

import numpy as np
import pytest
from product import EXAMPLE, column, example_songs, refused, rows, run, table, write_csv
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import f1_score, roc_auc_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import LinearSVC


def invented(count, shuffled=False):
    """Explicit songs favour the low-numbered words, and a fifth have the word zorp, which no lexicon knows."""
    rng = random.Random(2)
    songs = []
    for n in range(count):
        flagged = rng.random() < 0.35
        words = [f"w{int(300 * rng.random() ** (1.6 if flagged else 1))}x" for _ in range(60)] + ["zorp"] * (
            flagged and n % 5 == 0
        )
        label = rng.random() < 0.35 if shuffled else flagged
        songs.append(
            {
                "id": f"{n:04}",
                "title": n,
                "artist": n // 3,
                "language": "und",
                "explicit": label,
                "lyrics": " ".join(words),
            }
        )
    return songs


def trained(folder, songs, *options):
    run("import", write_csv(folder / "songs.csv", songs), "-o", folder / "s")
    run("explicit", folder / "s", *options)
    return folder / "s"


def test_the_papers_models_agree_with_scikit_learn_on_the_same_folds(tmp_path):
    songs = invented(600)
    study = trained(tmp_path, songs)
    tested = sorted(table(study, "explicit.songs"), key=lambda row: row["id"])
    texts, labels, folds = (
        np.array(values) for values in (column(songs, "lyrics"), column(tested, "explicit"), column(tested, "fold"))
    )
    assert all(len(set(folds[n : n + 3])) == 1 for n in range(0, 600, 3)), "An artist stays in one fold."
    metrics = {
        row["model"]: row
        for row in table(study, "explicit.metrics")
        if row["balancing"] == "none" and not row["two_stage"]
    }
    models = {
        "naive_bayes": (MultinomialNB(), 1e-4),
        "svm": (LinearSVC(loss="hinge", max_iter=9999), 0.01),
        "random_forest": (RandomForestClassifier(random_state=0), 0.04),
    }
    for name, (model, tolerance) in models.items():
        scores = np.zeros(len(labels))
        for fold in range(5):
            words = TfidfVectorizer().fit(texts[folds != fold])
            model.fit(words.transform(texts[folds != fold]), labels[folds != fold])
            features = words.transform(texts[folds == fold])
            scores[folds == fold] = (
                model.decision_function(features) if name == "svm" else model.predict_proba(features)[:, 1] - 0.5
            )
        assert metrics[name]["roc_auc"] == pytest.approx(roc_auc_score(labels, scores), abs=tolerance)
        assert metrics[name]["f1"] == pytest.approx(f1_score(labels, scores > 0), abs=2 * tolerance)
    assert metrics["default"]["roc_auc"] == pytest.approx(roc_auc_score(labels, column(tested, "probability")))


@pytest.mark.parametrize("options", [[], ["--validation", "holdout"]])
def test_shuffled_labels_stay_at_chance_even_with_duplicates(tmp_path, options):
    songs = invented(500, shuffled=True)
    copies = [song | {"id": "c" + song["id"], "artist": "Cover " + song["id"]} for song in songs]
    study = trained(tmp_path, songs + copies, "--trees", 10, *options)
    assert max(column(table(study, "explicit.metrics"), "roc_auc")) < (0.66 if options else 0.58)


def test_screen_uses_the_model_but_the_policy_outranks_it(tmp_path):
    songs = [song | {"language": "en"} for song in example_songs()]
    for number, song in enumerate(songs):
        if number % 4 == 0:
            song |= {"explicit": "true", "lyrics": song["lyrics"] + "\nzorp it all, you zorping zorper"}
    study = trained(tmp_path, songs, "--trees", 5)
    clean = next(song["lyrics"] for song in songs if song["explicit"] == "false")
    new = write_csv(
        tmp_path / "new.csv",
        [{"title": "a", "lyrics": clean + "\nzorp it all, you zorping zorper"}, {"title": "b", "lyrics": clean}],
    )
    found = rows("screen", new, "--study", study)
    assert [(row["verdict"], row["decided_by"]) for row in found] == [("explicit", "model"), ("clean", None)]
    assert "zorp" in found[0]["evidence"]
    assert rows("screen", new)[0]["verdict"] == "clean"
    (tmp_path / "p.toml").write_text('allow = ["zorp*"]')
    assert rows("screen", new, "--study", study, "--policy", tmp_path / "p.toml")[0]["verdict"] == "clean"


@pytest.mark.parametrize(("flagged", "message"), [(0, "has 0 and 60"), (5, "has 5 and 55")])
def test_too_few_of_a_class_is_refused(tmp_path, flagged, message):
    songs = [song | {"explicit": number < flagged} for number, song in enumerate(invented(60))]
    run("import", write_csv(tmp_path / "songs.csv", songs), "-o", tmp_path / "s")
    assert message in refused("explicit", tmp_path / "s")


def test_the_lexicon_finds_the_examples_swearing():
    assert [row["verdict"] == "explicit" for row in rows("screen", EXAMPLE)] == [
        song["explicit"] == "true" for song in example_songs()
    ]
