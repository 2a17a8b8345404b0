"""What must hold for every analysis, found by asking the program for them."""

import json
import re
import shutil

import pyarrow.parquet as pq
import pytest
from product import EXAMPLE, QUICK, ROOT, contents, example_songs, refused, run, table, write_csv

ANALYSES = re.search(r"The analyses are (.*)\.", run("analyze", "x", "-o", "y", "--only", "?", status=2).stderr)[
    1
].split(", ")
REFERENCE = run("reference").stdout


def results(study):
    return contents(study / "results", "*.parquet")


def options_of(study, name):
    return json.loads((study / "results" / name / "manifest.json").read_text())["options"]


def test_the_reference_is_current():
    assert (ROOT / "docs/reference.md").read_text(encoding="utf-8") == REFERENCE, (
        "Run: ./verselens reference > docs/reference.md"
    )


@pytest.mark.parametrize("name", ANALYSES)
def test_every_declared_table_is_written_and_filled(analysed, name):
    declared = re.findall(rf"### `({name}\.\w+)`\n\n.*\n\n((?:\|.*\n)+)", REFERENCE)
    assert declared
    for table_name, columns in declared:
        written = pq.ParquetFile(analysed / "results" / name / f"{table_name}.parquet")
        assert written.schema_arrow.names == re.findall(r"^\| `(\w+)`", columns, re.MULTILINE)
        assert written.metadata.num_rows > 0


@pytest.mark.parametrize("name", ANALYSES)
def test_bad_values_are_refused_by_name(analysed, name):
    for flag in re.findall(r"^ +(--[a-z-]+) +(?:N|X|X,X|[a-z\d]+\|\S+)\s", run(name, "--help").stdout, re.MULTILINE):
        assert flag in refused(name, analysed, flag, "wrong")


@pytest.mark.parametrize("name", ANALYSES)
def test_the_papers_settings_run(study, tiny, name):
    run(name, study, "--as-published", "--model", tiny.folder, "--run", "paper")
    assert options_of(study / "runs/paper", name)["as_published"] == "true"


def test_threads_and_row_order_change_nothing(analysed, tiny, tmp_path):
    backwards = write_csv(tmp_path / "backwards.csv", example_songs()[::-1])
    run("analyze", backwards, "-o", tmp_path / "s", "--model", tiny.folder, "--threads", 1, "--config", QUICK)
    assert results(tmp_path / "s") == results(analysed)


def test_a_warm_cache_changes_nothing(analysed, study, tiny):
    assert run("analyze", EXAMPLE, "-o", study, "--model", tiny.folder, "--config", QUICK).stdout.count(
        "(unchanged)"
    ) == len(ANALYSES)
    shutil.rmtree(study / "results")
    run("analyze", EXAMPLE, "-o", study, "--model", tiny.folder, "--config", QUICK)
    assert contents(study) == contents(analysed)


def test_the_command_line_overrides_the_config_file_and_that_the_paper(study, tiny, tmp_path):
    config = tmp_path / "c.toml"
    config.write_text(
        f'model = "{tiny.folder}"\nas-published = true\nseed = 4\n'
        "[communities]\nneighbors = 9\ncount = 5\nquantiles = [0.8]\n"
    )
    run(
        "analyze",
        EXAMPLE,
        "-o",
        study,
        "--only",
        "communities",
        "--config",
        config,
        "--communities.count",
        6,
        "--no-guided-map",
        "--seeds",
        2,
    )
    options = options_of(study, "communities")
    assert [options[name] for name in ("seed", "neighbors", "count", "method", "guided_map", "seeds")] == [
        "4",
        "9",
        "6",
        "louvain",
        "false",
        "2",
    ]
    assert len(table(study, "communities.thresholds")) == 6
    config.write_text("[communities]\nneighbours = 9\n")
    assert "Did you mean neighbors?" in refused("communities", study, "--config", config)
