import inspect
import os
import pickle
import signal
import sys
import threading
import types

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from product import BINARY, EXAMPLE, QUICK, ROOT, encode, example_songs, rows, table

vl = pytest.importorskip("verselens", reason="this build has no Python module")


def test_python_gives_the_command_lines_tables(analysed, tiny, tmp_path):
    study = vl.Study(tmp_path / "s", model=tiny.folder)
    assert "480 songs" in study.add(pd.read_csv(EXAMPLE))
    study.analyze(config=QUICK)
    for name in ("topics.songs", "communities.songs", "bias.scores", "explicit.metrics", "drift.trend"):
        assert study.table(name).to_pylist() == table(analysed, name)
    assert study.search("the open sea").to_pylist() == rows("search", analysed, "the open sea")
    assert study.place(EXAMPLE).to_pylist() == rows("place", analysed, EXAMPLE)
    assert vl.screen(EXAMPLE).to_pylist() == rows("screen", EXAMPLE)
    assert study.report(share=True).exists()


@pytest.mark.parametrize(
    "make", [pd.DataFrame, pl.DataFrame, pa.Table.from_pylist, list, lambda songs: pd.DataFrame(songs).set_index("id")]
)
def test_any_kind_of_table_goes_in(tmp_path, make):
    songs = example_songs()[:5]
    study = vl.Study(tmp_path / "s")
    study.add(make(songs))
    assert pl.from_arrow(study.table("songs", columns=["id", "title"])).rows() == [
        (song["id"], song["title"]) for song in songs
    ]


def test_mixed_and_missing_values_survive(tmp_path):
    study = vl.Study(tmp_path / "s")
    study.add(
        pd.DataFrame({"title": ["One", 1999], "year": [1990, np.nan], "words": ["la di da", "some other words"]}),
        column={"lyrics": "words"},
    )
    assert study.table("songs", columns="title,year").to_pydict() == {"title": ["One", "1999"], "year": [1990, None]}


def test_results_keep_their_tables_and_draw_their_figures(study, tiny):
    opened = vl.Study(study, model=tiny.folder)
    first = opened.result("topics")
    renamed = opened.topics(rename={0: "<b>Ours</b>"}, merge=[1, 2])
    assert renamed["topics"].to_pandas().label.tolist().count("<b>Ours</b>") == 1
    assert len(first["topics"]) == len(renamed["topics"]) + 1
    assert "<b>Ours" not in renamed._repr_html_()
    for name in ("overview", "communities", "topics", "bias", "explicit", "drift"):
        result = opened.result(name)
        assert all(result.figure(figure).to_json() for figure in result.figures)


def test_errors_warnings_and_signatures(study, tmp_path):
    opened = vl.Study(study)
    with pytest.raises(vl.InputError, match="--neighbors cannot be"):
        opened.topics(neighbors=0)
    with pytest.raises(TypeError):
        opened.topics(neighbours=9)
    with pytest.raises(ValueError, match="there is no study"):
        vl.Study(tmp_path / "none").table("songs")
    with pytest.warns(UserWarning, match="could not be read"):
        opened.add({"title": ["New"], "year": ["soon"], "lyrics": ["some new words"]})
    with pytest.raises(vl.InputError, match="outdated"):
        opened.result("topics")
    assert "min_size" in inspect.signature(opened.topics).parameters
    assert "The fewest songs in a topic" in opened.topics.__doc__


def test_ctrl_c_stops_the_work_and_other_threads_run_meanwhile(study):
    opened = vl.Study(study)
    before = opened.table("bias.scores")
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job starts with it ignored.
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    with pytest.raises(KeyboardInterrupt):
        opened.bias(epochs=1000, runs=1000)
    assert opened.table("bias.scores") == before


def test_the_encoder(tiny, tmp_path, monkeypatch):
    encoder, texts = vl.Encoder(tiny.folder), ["the open sea", "", "snow on the road"]
    assert np.array_equal(
        pickle.loads(pickle.dumps(encoder)).encode(pd.Series(texts)), encode(texts, tiny.folder, tmp_path)
    )
    assert encoder.encode("the open sea").shape == (64,)
    with pytest.raises(vl.InputError, match="text 1 is a float"):
        encoder.encode(["a", np.nan])
    backend = types.SimpleNamespace(BaseEmbedder=type("BaseEmbedder", (), {}))
    monkeypatch.setitem(sys.modules, "bertopic.backend._base", backend)
    assert isinstance(encoder, backend.BaseEmbedder)
    for vectors in (encoder.embed_words(words=["sea"]), encoder.embed_documents(document=["sea"])):
        np.testing.assert_array_equal(vectors, encoder.encode(["sea"]))


def test_the_building_blocks():
    rng = np.random.default_rng(0)
    truth = np.arange(300) % 3
    vectors = rng.normal(size=(3, 16))[truth] + rng.normal(0, 0.2, (300, 16))
    units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    near = vl.neighbors(vectors, 10)
    np.testing.assert_allclose(near.similarities, -np.sort(-units @ units.T)[:, 1:11], atol=1e-5)
    for labels in (vl.louvain(near, resolution=0.2), vl.hdbscan(vl.umap(vectors), 40)):
        assert len(set(zip(labels, truth, strict=True))) == len(set(labels)) == 3
    np.testing.assert_allclose(vl.betweenness([[0, 1], [1, 2], [2, 3]]), [0, 2 / 3, 2 / 3, 0])
    model = vl.word2vec([song["lyrics"] for song in example_songs()], dimensions=24, epochs=10)
    leaning = vl.sc_weat(
        model.of(["strong", "bold", "wise", "smart"]), model.of(["he", "him", "man"]), model.of(["she", "her", "woman"])
    )
    assert leaning.effect_size == pytest.approx(leaning.by_word.mean() / leaning.by_word.std(ddof=1))
    assert leaning.effect_size > 0
    for call in (
        lambda: vl.umap([[np.nan] * 3] * 9),
        lambda: vl.neighbors(vectors, 300),
        lambda: vl.louvain([[0, -1]]),
        lambda: vl.word2vec([]),
    ):
        with pytest.raises(vl.InputError):
            call()


def test_about_one_test_in_twenty_rejects_where_nothing_is_planted():
    words = np.array([f"w{number}" for number in range(120)])
    p_values = []
    for seed in range(200):
        rng = np.random.default_rng(seed)
        model = vl.word2vec(rng.choice(words, (100, 40)).tolist(), dimensions=16, epochs=2, sample=0, seed=seed)
        p_values += [
            vl.sc_weat(
                model.of(words[n : n + 10]),
                model.of(words[n + 10 : n + 25]),
                model.of(words[n + 25 : n + 40]),
                permutations=199,
            ).p_value
            for n in (0, 40, 80)
        ]
    assert 0.025 < np.mean(np.array(p_values) <= 0.05) < 0.08


def test_the_tutorial_runs(tiny, tmp_path, monkeypatch):
    nbclient, nbformat = pytest.importorskip("nbclient"), pytest.importorskip("nbformat")
    notebook = nbformat.read(ROOT / "examples/tutorial.ipynb", as_version=4)
    for cell in notebook.cells:
        cell.source = cell.source.replace("sentence-transformers/all-MiniLM-L6-v2", str(tiny.folder))
    (tmp_path / "songs.csv").symlink_to(EXAMPLE)
    monkeypatch.setenv("PYTHONPATH", str(BINARY.with_name("python")))
    nbclient.execute(notebook, cwd=tmp_path)
    shown = {kind for cell in notebook.cells for output in cell.get("outputs", []) for kind in output.get("data", {})}
    assert {"text/html", "application/vnd.plotly.v1+json"} <= shown
