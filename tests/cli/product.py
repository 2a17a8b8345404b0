"""Runs the built program as a user would."""

import csv
import json
import os
import subprocess
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("VERSELENS_BUILD", ROOT / "build/release")) / "verselens"
EXAMPLE = ROOT / "examples/songs.csv"
QUICK = ROOT / "tests/cli/quick.toml"


def run(*words, status=0, stdin=""):
    done = subprocess.run([BINARY, *map(str, words)], capture_output=True, text=True, input=stdin, check=False)
    assert done.returncode == status, done.stderr
    return done


def refused(*words, status=2):
    """The one message of a command that must fail."""
    done = run(*words, status=status)
    assert done.stdout == ""
    assert done.stderr.count("verselens: ") == 1, done.stderr
    return done.stderr


def rows(*words):
    return json.loads(run(*words, "--format", "json").stdout)


def table(study, name, *options):
    return rows("table", study, name, *options)


def column(records, name):
    return [record[name] for record in records]


def encode(texts, model, folder, *options):
    source, output = folder / "texts.jsonl", folder / "output"
    source.write_text("".join(json.dumps(text) + "\n" for text in texts))
    run("encode", source, "-o", output, "--model", model, *options)
    return [json.loads(line) for line in output.read_text().splitlines()] if "--tokens" in options else np.load(output)


def contents(folder, pattern="*"):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob(pattern)}


def example_songs():
    with EXAMPLE.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write_csv(path, records):
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, list(records[0]))
        writer.writeheader()
        writer.writerows(records)
    return path
