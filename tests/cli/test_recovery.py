"""Whatever stops a command, the study opens afterwards and the next run gives the same tables."""

import resource
import shutil
import signal
import subprocess
import time

import pytest
from product import BINARY, EXAMPLE, contents, example_songs, refused, rows, run, table, write_csv

ONLY = ["--only", "overview,topics"]


def start(*words, **options):
    return subprocess.Popen(
        [BINARY, *map(str, words)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, **options
    )


def assert_completes(folder, analysed, tiny):
    if (folder / "corpus").exists():
        for listed in table_list(folder):
            assert listed["rows"] is None or len(table(folder, listed["name"])) == listed["rows"]
    run("analyze", EXAMPLE, "-o", folder, "--model", tiny.folder, *ONLY)
    assert contents(folder / "results/topics") == contents(analysed / "results/topics")
    assert not list(folder.glob(".staging*"))


def table_list(folder):
    return [row for row in rows("table", folder) if row["name"] in ("songs", "topics.songs", "topics.topics")]


@pytest.mark.parametrize(
    "sign",
    [
        ".staging*/new",
        "study.json",
        "corpus",
        "cache/vectors/*/*",
        "results/overview",
        ".staging*/new/topics.*",
        "results/topics",
    ],
)
def test_a_kill(analysed, tiny, tmp_path, sign):
    """The command is killed as soon as this file appears."""
    with start("analyze", EXAMPLE, "-o", tmp_path / "s", "--model", tiny.folder, *ONLY) as process:
        while process.poll() is None and not any((tmp_path / "s").glob(sign)):
            time.sleep(0.0005)
        process.kill()
    assert_completes(tmp_path / "s", analysed, tiny)


@pytest.mark.parametrize("room", [10, 20_000, 200_000, 2_000_000])
def test_a_full_disk(analysed, tiny, tmp_path, room):
    def limit_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    with start(
        "analyze", EXAMPLE, "-o", tmp_path / "s", "--model", tiny.folder, *ONLY, preexec_fn=limit_files
    ) as process:
        assert "disk" in process.stderr.read()
    assert process.returncode == 1
    assert_completes(tmp_path / "s", analysed, tiny)


def test_truncated_files_are_made_again(study, analysed, tiny):
    for path in [*study.glob("cache/vectors/*/*"), study / "results/topics/topics.songs.parquet"]:
        path.write_bytes(path.read_bytes()[:-100])
    assert "cut short" in refused("table", study, "topics.songs")
    assert "damaged" in run("topics", study, "--model", tiny.folder).stderr
    assert_completes(study, analysed, tiny)


def test_a_truncated_model_is_refused_and_changes_nothing(study, tiny, tmp_path):
    model = shutil.copytree(tiny.folder, tmp_path / "model")
    (model / "model.safetensors").write_bytes((model / "model.safetensors").read_bytes()[:-100])
    before = contents(study)
    assert "model.safetensors" in refused("topics", study, "--model", model)
    assert contents(study) == before


def test_commands_at_once(analysed, tiny, tmp_path):
    processes = [start("analyze", EXAMPLE, "-o", tmp_path / "s", "--model", tiny.folder, *ONLY) for _ in range(3)]
    assert [(process.communicate()[1], process.returncode) for process in processes] == [("", 0)] * 3
    assert_completes(tmp_path / "s", analysed, tiny)


def test_imports_and_decisions_at_once_are_all_kept(tmp_path):
    files = [write_csv(tmp_path / f"{n}.csv", example_songs()[n:40:4]) for n in range(4)]
    for commands in (
        [("import", file, "-o", tmp_path / "s") for file in files],
        [("decide", tmp_path / "s", f"00-0{n}", "clean") for n in range(4)],
    ):
        assert [process.communicate()[1] for process in [start(*words) for words in commands]] == [""] * 4
    assert (len(table(tmp_path / "s", "songs")), len(table(tmp_path / "s", "decisions"))) == (40, 4)
