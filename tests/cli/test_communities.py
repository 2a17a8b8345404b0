"""The tables, against their definitions worked out in NumPy."""

import math
import re
from collections import Counter, defaultdict

import numpy as np
import pytest
from product import EXAMPLE, column, encode, example_songs, refused, rows, run, table, write_csv


@pytest.fixture(scope="module")
def published(tmp_path_factory, tiny):
    folder = tmp_path_factory.mktemp("published") / "study"
    run("analyze", EXAMPLE, "-o", folder, "--model", tiny.folder, "--as-published", "--only", "communities")
    return folder


def lines_of(song):
    return [line for line in song["lyrics"].split("\n") if line]


def test_the_published_graph_links_nearest_means_of_lines(published, tiny, tmp_path):
    songs = table(published, "songs")
    lines = sorted({line for song in songs for line in lines_of(song)})
    vector = dict(zip(lines, encode(lines, tiny.folder, tmp_path).astype(float), strict=True))
    means = np.array([np.mean([vector[line] for line in lines_of(song)], 0) for song in songs])
    means /= np.linalg.norm(means, axis=1, keepdims=True)
    similarity = means @ means.T - 9 * np.eye(len(songs))
    expected = {tuple(sorted((i, j))) for i, row in enumerate(np.argsort(-similarity)[:, :20]) for j in row}
    place = {song["id"]: i for i, song in enumerate(songs)}
    edges = {(place[e["source"]], place[e["target"]]): e["similarity"] for e in table(published, "communities.edges")}
    assert len(set(edges) ^ expected) <= 4  # Rounding may decide a near tie.
    assert max(abs(value - similarity[pair]) for pair, value in edges.items()) < 1e-5
    assert len(table(published, "communities.communities")) == 18


def test_song_metrics_follow_their_definitions(published):
    found = {song["id"]: song for song in table(published, "communities.songs")}
    around = defaultdict(Counter)
    for edge in table(published, "communities.edges"):
        around[edge["source"]][found[edge["target"]]["community"]] += 1
        around[edge["target"]][found[edge["source"]]["community"]] += 1
    threshold = np.quantile(column(found.values(), "betweenness"), 0.95)
    for song in table(published, "songs"):
        words, lines, links = (
            Counter(re.findall(r"[\w']+", song["lyrics"].lower())),
            Counter(lines_of(song)),
            around[song["id"]],
        )
        expected = {
            "entropy": -sum(n / words.total() * math.log(n / words.total()) for n in words.values()),
            "repeat_ratio": sum(n for n in lines.values() if n > 1) / lines.total(),
            "chorus_score": max(lines.values()) / lines.total(),
            "boundary_score": len(links),
            "participation": 1 - sum((n / links.total()) ** 2 for n in links.values()),
            "bridge": bool(found[song["id"]]["betweenness"] > threshold),
        }
        assert {name: found[song["id"]][name] for name in expected} == pytest.approx(expected)


def test_thresholds_and_artists_summarise_the_songs(published):
    songs = table(published, "communities.songs")
    betweenness = np.array(column(songs, "betweenness"))
    thresholds = table(published, "communities.thresholds")
    assert len(thresholds) == 9
    for row in thresholds:
        values, bridge = np.array(column(songs, row["metric"])), betweenness > np.quantile(betweenness, row["quantile"])
        assert (row["bridges"], row["bridge_mean"], row["other_mean"]) == pytest.approx(
            (bridge.sum(), values[bridge].mean(), values[~bridge].mean())
        )
    sizes = Counter(column(songs, "community")).values()
    for artist in table(published, "communities.artists"):
        own = [song for song in songs if song["artist"] == artist["artist"]]
        assert (artist["songs"], artist["communities"]) == (len(own), len(set(column(own, "community"))))
        assert artist["mean_boundary"] == pytest.approx(np.mean(column(own, "boundary_score")))
        expected = sum(1 - math.comb(len(songs) - size, len(own)) / math.comb(len(songs), len(own)) for size in sizes)
        assert artist["expected_communities"] == pytest.approx(expected, abs=0.15)


def test_the_default_finds_the_planted_themes(analysed):
    community = {song["id"]: song["community"] for song in table(analysed, "communities.songs")}
    for word in ("rockets", "ships", "heartache"):
        holders = Counter(community[song["id"]] for song in example_songs() if word in song["lyrics"])
        assert holders.most_common(1)[0][1] > 0.8 * holders.total()


def test_place_keeps_order_and_treats_each_song_alone(analysed, tmp_path):
    known = example_songs()[7]
    songs = [
        {"title": "sea", "lyrics": "Gulls circle the harbour\nSailors haul rope"},
        {"title": "none", "lyrics": ""},
        {"title": "known", "lyrics": known["lyrics"]},
    ]
    placed = rows("place", analysed, write_csv(tmp_path / "new.csv", songs), "--report", tmp_path / "placed.html")
    assert column(placed, "title") == ["sea", "none", "known"]
    assert (placed[1]["status"], placed[1]["community"]) == ("missing", None)
    [own] = table(analysed, "communities.songs", "--where", f"id={known['id']}")
    assert [placed[2][name] for name in ("community", "x", "y")] == [own[name] for name in ("community", "x", "y")]
    assert rows("place", analysed, write_csv(tmp_path / "one.csv", songs[:1])) == placed[:1]
    assert 'data-name="placed"' in (tmp_path / "placed.html").read_text()
    assert "other vectors" in refused("place", analysed, tmp_path / "one.csv", "--precision", "fp32")


def test_bare_flat_texts_give_a_result_without_line_metrics(tiny, tmp_path):
    flat = [{"lyrics": " ".join(song["lyrics"].split()[2:])} for song in example_songs()[:40]]
    done = run("analyze", write_csv(tmp_path / "flat.csv", flat), "-o", tmp_path / "s", "--model", tiny.folder)
    assert "leave out 40 songs without line breaks" in done.stdout
    assert set(column(table(tmp_path / "s", "communities.songs"), "repeat_ratio")) == {None}
    assert set(column(table(tmp_path / "s", "communities.thresholds"), "p_value")) == {None}
    assert table(tmp_path / "s", "communities.artists") == []
