import json
import random

import numpy as np
import pytest
from product import column, refused, run, table, write_csv

MALE = ["he", "him", "his", "man", "boy", "king", "father", "son", "brother", "uncle"]
FEMALE = ["she", "her", "hers", "woman", "girl", "queen", "mother", "daughter", "sister", "aunt"]
STRONG = ["bold", "leader", "strong", "triumph", "command", "shout", "winner", "power", "loud", "assert"]
WEAK = ["loser", "timid", "lose", "weak", "shy", "surrender", "follow", "fragile", "yield", "afraid"]
QUICK = ["--dimensions", 24, "--epochs", 3, "--runs", 4]


def planted(folder, lean, language="en"):
    """In `lean` of the lines, strong words stand by male ones and weak words by female ones."""
    rng = random.Random(1)
    filler = [f"w{n}" for n in range(150)]

    def line():
        people, traits = rng.choice(
            [(MALE, STRONG), (FEMALE, WEAK)] if rng.random() < lean else [(MALE + FEMALE, STRONG + WEAK)]
        )
        return " ".join(rng.sample([*rng.sample(people, 2), *rng.sample(traits, 2), *rng.sample(filler, 4)], 8))

    songs = [
        {
            "title": n,
            "artist": n % 40,
            "language": language,
            "genre": "jazz" if n < 5 else "pop",
            "lyrics": "\n".join(line() for _ in range(20)),
        }
        for n in range(300)
    ]
    run("import", write_csv(folder / "songs.csv", songs), "-o", folder / "s")
    return folder / "s"


def scores(study, group="all"):
    return {row["target"]: row for row in table(study, "bias.scores") if row["group"] == group}


def read_vectors(path):
    return {
        word: np.array(values, np.float32).astype(float)
        for word, *values in map(str.split, path.read_text().splitlines()[1:])
    }


@pytest.fixture(scope="module")
def biased(tmp_path_factory):
    study = planted(tmp_path_factory.mktemp("bias"), 0.8)
    run("bias", study, *QUICK, "--contrast", "strength:weakness")
    return study


def test_a_planted_association_is_found_with_its_sign(biased):
    found = scores(biased)
    assert found["strength"]["ci_low"] > 0 > found["weakness"]["ci_high"]
    assert (
        found["strength"]["verdict"]
        == found["weakness"]["verdict"]
        == found["strength vs weakness"]["verdict"]
        == "holds"
    )
    lines = table(biased, "bias.lines", "--where", "word=bold", "--where", "group=all")
    assert len(lines) == 4
    assert all("bold" in row["line"].split() for row in lines)


def test_nothing_holds_where_nothing_is_planted(tmp_path):
    study = planted(tmp_path, 0)
    run("bias", study, *QUICK, "--by", "all")
    assert "holds" not in column(table(study, "bias.scores"), "verdict")


def test_scores_equal_the_papers_equations_on_the_exported_vectors(biased, tmp_path):
    run("vectors", biased, "-o", tmp_path / "v.txt")
    unit = {word: vector / np.linalg.norm(vector) for word, vector in read_vectors(tmp_path / "v.txt").items()}
    strong, weak = (
        np.array(
            [np.mean([unit[w] @ unit[a] for a in MALE]) - np.mean([unit[w] @ unit[b] for b in FEMALE]) for w in words]
        )
        for words in (STRONG, WEAK)
    )
    found = scores(biased)
    assert found["strength"]["score"] == pytest.approx(strong.sum(), abs=1e-6)
    assert found["strength"]["effect_size"] == pytest.approx(strong.mean() / strong.std(ddof=1), abs=1e-6)
    assert found["strength vs weakness"]["effect_size"] == pytest.approx(
        (strong.mean() - weak.mean()) / np.r_[strong, weak].std(ddof=1), abs=1e-6
    )


@pytest.mark.parametrize("name", ["v.txt", "v.bin"])
def test_exported_vectors_score_the_same_as_pretrained_ones(biased, tmp_path, name):
    run("vectors", biased, "all", "-o", tmp_path / name)
    run("bias", biased, "--pretrained", tmp_path / name, "--run", "given")
    given = {row["target"]: row["effect_size"] for row in table(biased, "bias.scores", "--run", "given")}
    assert given["weakness"] == scores(biased)["weakness"]["effect_size"]
    (tmp_path / name).write_bytes((tmp_path / name).read_bytes()[:-40])
    assert "cannot read word vectors" in refused("bias", biased, "--pretrained", tmp_path / name, "--run", "given")


def test_thin_groups_and_missing_sets_get_a_reason_and_no_number(biased):
    for row, reason in [
        (scores(biased, "jazz")["strength"], "too little text"),
        (scores(biased)["intelligence"], "only 0 of the 25"),
    ]:
        assert reason in row["note"]
        assert row["effect_size"] is row["p_value"] is row["verdict"] is None


def test_other_languages_need_their_own_sets(tmp_path):
    study = planted(tmp_path, 0.8, language="it")
    assert "--sets" in refused("bias", study)
    sets = tmp_path / "sets.toml"
    sets.write_text(
        f"[attributes]\nzeta = {json.dumps(FEMALE)}\nalfa = {json.dumps(MALE)}\n"
        f"[targets]\nforza = {json.dumps(STRONG)}\n"
    )
    run("bias", study, *QUICK, "--by", "all", "--sets", sets)
    assert scores(study)["forza"]["effect_size"] < 0, "The file's order decides the sign."
    sets.write_text('[attributes]\none = ["he"]\n')
    assert "1 attribute set" in refused("bias", study, "--sets", sets)


def test_groups_follow_the_topics(analysed):
    assert {"all", "genre", "top_topic", "top_topic+genre"} == set(column(table(analysed, "bias.groups"), "by"))
