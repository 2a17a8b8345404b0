import math
import re
from collections import Counter, defaultdict
from itertools import pairwise

import numpy as np
import pytest
from product import EXAMPLE, ROOT, column, example_songs, refused, rows, run, table, write_csv


def topic_of(study, *options):
    return {song["id"]: song["topic"] for song in table(study, "topics.songs", *options)}


@pytest.fixture
def topics(study, tiny):
    return lambda *options: run("topics", study, "--model", tiny.folder, *options)


def test_the_default_finds_the_planted_themes(analysed):
    found = table(analysed, "topics.topics")
    assert len(found) == 10
    for theme in ({"sea", "waves", "ships"}, {"heaven", "faith", "mercy"}):
        assert sum(len(theme & set(topic["words"].split(", "))) >= 2 for topic in found) == 1
    songs = table(analysed, "topics.songs")
    assert np.mean([song["topics"].split(";")[0] == str(song["topic"]) for song in songs]) > 0.85


def test_shares_count_the_songs(analysed):
    topic = topic_of(analysed)
    cells = defaultdict(Counter)
    for song in example_songs():
        for genre in (None, song["genre"]):
            cells[genre, int(song["year"]) // 10 * 10][topic[song["id"]]] += 1
    shares = table(analysed, "topics.over_time")
    assert len(shares) == 10 * len(cells)
    for row in shares:
        cell = cells[row["genre"], row["period"]]
        assert (row["songs"], row["share"]) == pytest.approx((cell[row["topic"]], cell[row["topic"]] / cell.total()))
        assert 0 <= row["ci_low"] <= row["share"] <= row["ci_high"] <= 1


def test_published_terms_follow_the_formula(study, topics):
    topics("--as-published", "--per-genre", 80)
    stops = set((ROOT / "src/text/data/stop_words.txt").read_text(encoding="utf-8").splitlines()[-1].split()[1:])
    topic, tokens = topic_of(study), defaultdict(list)
    for song in table(study, "songs"):
        tokens[topic[song["id"]]] += [
            word for word in re.findall(r"\w\w+", song["lyrics"].lower()) if word not in stops
        ]
    counts = {t: Counter(words + [" ".join(pair) for pair in pairwise(words)]) for t, words in tokens.items()}
    overall = sum(counts.values(), Counter())
    assert len(counts) >= 8
    for t, terms in counts.items():
        scores = {
            term: n / terms.total() * math.log(1 + overall.total() // len(counts) / overall[term])
            for term, n in terms.items()
        }
        found = table(study, "topics.words", "--where", f"topic={t}")
        assert column(found, "score") == pytest.approx(sorted(scores.values(), reverse=True)[:10], abs=1e-12)
        assert column(found, "score") == pytest.approx([scores[word] for word in column(found, "word")], abs=1e-12)


@pytest.mark.parametrize("options", [(), ("--as-published", "--per-genre", 80)], ids=["default", "published"])
def test_a_saved_model_assigns_as_it_did(study, topics, options):
    topics(*options)
    assert {song["id"]: song["topic"] for song in rows("place", study, EXAMPLE)} == topic_of(study)


def test_edits_accumulate_and_added_songs_renumber_nothing(study, topics, tiny, tmp_path):
    before = topic_of(study)
    topics("--merge", "7,3", "--rename", "5=My <name>")
    topics("--merge", "8,9")
    expected = {song: {7: 3, 9: 8}.get(topic, topic) for song, topic in before.items()}
    assert topic_of(study) == expected
    assert "there is none" in refused("topics", study, "--model", tiny.folder, "--merge", "7,1")

    copy, *others = example_songs()[:60]
    more = [
        {"id": "copy", "lyrics": copy["lyrics"]},
        *({"id": f"+{s['id']}", "lyrics": s["lyrics"][:200]} for s in others),
    ]
    run("analyze", write_csv(tmp_path / "more.csv", more), "-o", study, "--model", tiny.folder, "--only", "topics")
    after = topic_of(study)
    assert {song: after[song] for song in expected} == expected
    assert after["copy"] == after[copy["id"]]
    assert column(table(study, "topics.topics", "--where", "renamed=true"), "label") == ["My <name>"]

    steps = table(study, "topics.hierarchy")
    topics("--reduce", 6)
    assert set(topic_of(study).values()) == set(after.values()) - set(column(steps[:2], "absorbs"))
    assert "no longer apply" in topics("--refit").stderr


def test_excluding_a_topics_songs_keeps_the_other_numbers(study, topics):
    before = topic_of(study)
    write_csv(study / "corrections.csv", [{"id": s, "exclude": "yes"} for s, t in before.items() if t in (2, 9)])
    topics()
    assert topic_of(study) == {song: topic for song, topic in before.items() if topic not in (2, 9)}


def test_own_vectors_need_no_model(tmp_path):
    songs = example_songs()[::-1]
    run("import", write_csv(tmp_path / "in.csv", songs), "-o", tmp_path / "s")
    genres = ["pop", "rock", "rap", "country"]
    vectors = np.eye(32)[[genres.index(song["genre"]) for song in songs]] + np.random.default_rng(0).normal(
        0, 0.05, (480, 32)
    )
    np.save(tmp_path / "v.npy", vectors)
    run("topics", tmp_path / "s", "--vectors", tmp_path / "v.npy")
    assert set(column(table(tmp_path / "s", "topics.genres"), "share_of_topic")) == {1}
    np.save(tmp_path / "v.npy", vectors[1:])
    assert "479 by 32" in refused("topics", tmp_path / "s", "--vectors", tmp_path / "v.npy")


@pytest.mark.parametrize("options", [(), ("--as-published",)], ids=["default", "published"])
def test_small_and_bare_corpora(tiny, tmp_path, options):
    songs = [{"lyrics": song["lyrics"]} for song in example_songs()[:20]]
    analyze = ("analyze", "-o", tmp_path / "s", "--model", tiny.folder, *options)
    repeated = [{"id": i} | songs[0] for i in range(50)]
    assert "versions count once" in refused(*analyze, write_csv(tmp_path / "same.csv", repeated))
    printed = run(*analyze, write_csv(tmp_path / "few.csv", songs)).stdout
    assert "Skipped communities: too few songs" in printed
    assert "no years" in printed
    assert ("collapsed" in printed) == bool(options)


def test_slurs_are_masked_in_the_report_unless_asked(study, topics):
    topics("--rename", "0=whores and whorls")
    assert "w***** and whorls" in (study / "report.html").read_text()
    assert "whores" not in (study / "report.html").read_text()
    assert table(study, "topics.topics")[0]["label"] == "whores and whorls"
    run("report", study, "--show-slurs")
    assert "whores and whorls" in (study / "report.html").read_text()
