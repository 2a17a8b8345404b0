import json
import re
import shutil
import subprocess

import pyarrow.parquet as pq
import pytest
from product import BINARY, EXAMPLE, ROOT, column, contents, example_songs, refused, rows, run, table, write_csv


def shards(study):
    return sorted((study / "cache").rglob("*.vectors"))


@pytest.mark.parametrize("exists", [True, False])
def test_a_refusal_names_the_remedy_and_leaves_the_study_as_it_was(study, tiny, tmp_path, exists):
    target = study if exists else tmp_path / "new"
    (tmp_path / "numbers.csv").write_text("a,b\n1,2\n")
    (tmp_path / "tracks.csv").write_text("title,artist\nA,B\n")
    few = write_csv(
        tmp_path / "few.csv", [song | {"id": "new" + song["id"], "genre": "new"} for song in example_songs()[:5]]
    )
    before = contents(tmp_path)
    analyze = ("analyze", "-o", target, "--model", tiny.folder)
    assert "no file or folder" in refused(*analyze, tmp_path / "absent.csv")
    assert "--column lyrics=NAME" in refused(*analyze, tmp_path / "numbers.csv")
    assert "--column lyrics=NAME" in refused(*analyze, tmp_path / "tracks.csv")
    assert "too few songs" in refused(*analyze, few, "--where", "genre=new")
    assert "Did you mean --neighbors?" in refused(*analyze, EXAMPLE, "--neighbours", 5)
    assert "Did you mean genre?" in refused(*analyze, EXAMPLE, "--where", "genr=pop")
    assert "--run" in refused(*analyze, EXAMPLE, "--run", "../out")
    assert "HF_HUB_OFFLINE" in refused("analyze", few, EXAMPLE, "-o", target, status=1)
    assert contents(tmp_path) == before


def test_other_folders_and_later_formats_are_left_alone(study, tmp_path):
    (study / "study.json").write_text('{"format": 99, "verselens": "9"}')
    before = contents(tmp_path)
    assert "Update verselens" in refused("import", EXAMPLE, "-o", study)
    assert "is not a study" in refused("import", EXAMPLE, "-o", tmp_path)
    assert "there is no study" in refused("table", tmp_path)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("archive", sorted((ROOT / "tests/cli/studies").glob("*.tar.gz")), ids=lambda path: path.name)
def test_a_study_of_a_released_format_opens_whole(archive, tmp_path):
    shutil.unpack_archive(archive, tmp_path, filter="data")
    study = tmp_path / "study"
    for path in study.rglob("*.parquet"):
        saved = pq.read_table(path)
        assert table(study, path.stem, "--columns", ",".join(saved.column_names)) == saved.to_pylist()
    run("report", study)
    assert "A name of my own" in (study / "report.html").read_text()
    ids = column(table(study, "songs"), "id")
    run("import", write_csv(tmp_path / "one.csv", [{"lyrics": "one more song"}]), "-o", study)
    assert column(table(study, "songs"), "id")[:-1] == ids


def test_a_run_killed_while_embedding_resumes(tiny, tmp_path):
    songs = example_songs()
    corpus = write_csv(
        tmp_path / "many.csv", [{"lyrics": f"take {i}\n" + songs[i % 480]["lyrics"]} for i in range(2400)]
    )
    killed, whole = tmp_path / "killed", tmp_path / "whole"
    run("import", corpus, "-o", killed)
    shutil.copytree(killed, whole)
    embed = ("--model", tiny.folder, "--threads", "1")
    with subprocess.Popen([BINARY, "embed", killed, *embed]) as process:
        while not shards(killed):
            assert process.poll() is None
        process.kill()
    resumed, total = (
        int(re.search(r"embedded ([\d,]+)", run("embed", s, *embed).stdout)[1].replace(",", ""))
        for s in (killed, whole)
    )
    assert resumed < total
    assert list(contents(killed, "*.npy").values()) == list(contents(whole, "*.npy").values())


def test_damaged_files_are_made_again(analysed, study, tiny):
    for path in [
        shards(study)[0],
        *(study / "cache").rglob("*.npy"),
        study / "results/communities/communities.songs.parquet",
    ]:
        path.write_bytes(path.read_bytes()[:-100])
    assert "cannot read" in refused("table", study, "communities.songs")
    assert "is damaged" in run("communities", study, "--model", tiny.folder).stderr
    assert contents(study / "results") == contents(analysed / "results")


def test_a_swap_that_died_halfway_is_undone(analysed, study):
    (study / ".staging-0/new").mkdir(parents=True)
    (study / ".staging-0/target").write_text("corpus")
    (study / "corpus").rename(study / ".staging-0/old")
    assert len(table(study, "songs")) == 480
    assert contents(study) == contents(analysed)


def test_outdated_results_are_never_shown(study, tmp_path):
    run("import", write_csv(tmp_path / "one.csv", [{"lyrics": "one more song"}]), "-o", study)
    assert "outdated" in refused("table", study, "communities.songs")
    assert "outdated" in refused("place", study, tmp_path / "one.csv")
    assert "communities.songs" not in column(rows("table", study), "name")
    report = (study / "report.html").read_text()
    assert "Left out, since the songs have changed" in report
    assert 'data-name="communities.map"' not in report


def test_where_and_run_keep_a_subset_beside_the_whole(study, tiny):
    wanted = [song["id"] for song in example_songs() if song["genre"] != "rap" and int(song["year"]) >= 2000]
    conditions = ("--where", "genre!=RAP", "--where", "year>=2000")
    run("communities", study, "--model", tiny.folder, "--run", "late", *conditions)
    assert column(table(study, "communities.songs", "--run", "late"), "id") == wanted
    assert column(table(study, "communities.songs", *conditions), "id") == wanted
    assert len(table(study, "communities.songs")) == 480
    assert run("report", study, "--run", "late").stdout.strip().endswith("runs/late/report.html")
    assert "no run" in refused("table", study, "--run", "early")


def test_search_by_words_and_by_meaning(study):
    lines = [line for song in table(study, "songs") for line in song["lyrics"].split("\n")]
    hits = rows("search", study, "SAIL*", "--exact")
    assert len(hits) == sum(len(re.findall(r"\bsail\w*", line, re.IGNORECASE)) for line in lines) > 0
    assert all(" ".join(filter(None, [hit["left"], hit["match"], hit["right"]])) == hit["line"] for hit in hits)
    assert rows("search", study, "ail", "--exact") == []
    assert "astronaut" in rows("search", study, "an astronaut waves from the rocket", "--limit", 3)[0]["line"]


def test_users_text_stays_text_in_the_report(tiny, tmp_path):
    hostile = '</script><img src=x onerror="alert(1)">'
    songs = [
        song | {"title": hostile, "artist": hostile + song["artist"], "genre": "<b>" + song["genre"]}
        for song in example_songs()[:120]
    ]
    run("analyze", write_csv(tmp_path / "in.csv", songs), "-o", tmp_path / "s", "--model", tiny.folder)
    report = (tmp_path / "s/report.html").read_text()
    assert "<img src=x" not in report
    assert str(tmp_path.parent) not in report
    for block in re.findall(r'<figure.*?application/json">(.*?)</script>', report):
        plot = json.loads(block)
        for trace in plot["data"]:
            trace.pop("customdata", None)  # Plotly never draws it.
        plot["layout"].pop("meta", None)  # Nor this.
        assert not re.search("<img|<b>pop", json.dumps(plot))
