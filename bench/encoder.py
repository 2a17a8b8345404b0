"""The encoder beside its peers, text in to vectors out: speed, fidelity, peak memory and share of the CPU's limit.

Usage: encoder.py CORPUS songs|lines COUNT MODEL [ENGINE...]

CORPUS is anything that verselens imports. An engine is a peer of encoder_peers.py or one of our precisions, of which
fp16 is CUDA's. The engines take turns, since a machine's speed drifts, and each has its median time. Loading is not
counted: ours is a whole process less one that encodes one word. A peer's memory includes converting its model.
"""

import json
import random
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from harness import BUILD, measured, peak_megabytes, show, table, timed, verselens

PEERS = ["sentence_transformers", "openvino", "ctranslate2"]
ROUNDS = 11
# An engine sits out once it has had this long.
ENOUGH_SECONDS = 45


def sample(corpus: str, unit: str, count: int, folder: Path) -> list[str]:
    verselens("import", corpus, "-o", folder / "study")
    songs = table(str(folder / "study"), "songs", "--columns", "lyrics", "--where", "status=ok").lyrics
    texts = sorted({text for song in songs for text in (song.split("\n") if unit == "lines" else [song]) if text})
    return random.Random(0).sample(texts, min(count, len(texts)))


class Peer:
    def __init__(self, engine: str, source: Path, model: str) -> None:
        self.name, self.output = engine, source.with_name(f"{engine}.npy")
        self.process = subprocess.Popen(
            [sys.executable, Path(__file__).with_name("encoder_peers.py"), source, model, engine, self.output],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        self.workload = self.answer()

    def answer(self) -> Any:
        assert self.process.stdout
        return json.loads(self.process.stdout.readline())

    def run(self) -> tuple[float, float]:
        print(file=self.process.stdin, flush=True)
        return self.answer(), peak_megabytes(self.process.pid)


class Ours:
    def __init__(self, precision: str, source: Path, model: str) -> None:
        self.name, self.source, self.output = f"verselens {precision}", source, source.with_name(f"{precision}.npy")
        self.options = ["-o", self.output, "--model", model, "--precision", precision]
        word = source.with_name("word.jsonl")
        word.write_text('"la"')
        self.load = partial(verselens, "encode", word, *self.options)

    def run(self) -> tuple[float, float]:
        loading, _ = timed(self.load, 3)
        seconds, megabytes = measured([BUILD / "verselens", "encode", self.source, *self.options])
        return seconds - loading, megabytes


def unit_rows(file: Path) -> Any:
    vectors = np.load(file)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def compare(texts: list[str], model: str, names: list[str], folder: Path) -> None:
    source = folder / "texts.jsonl"
    source.write_text("".join(json.dumps(text) + "\n" for text in texts))
    reference = Peer(PEERS[0], source, model)
    engines: list[Peer | Ours] = [reference]
    engines += [Peer(name, source, model) if name in PEERS else Ours(name, source, model) for name in names]
    runs: list[list[tuple[float, float]]] = [[] for _ in engines]
    limits = []
    for _ in range(ROUNDS):
        for engine, own in zip(engines, runs, strict=True):
            if sum(seconds for seconds, _ in own) < ENOUGH_SECONDS:
                own.append(engine.run())
        limits.append(list(map(float, subprocess.check_output([BUILD / "limit"]).split())))
    bytes_rate, floats_rate = np.median(limits, axis=0)
    # With the linear layers in 8 bits and attention in 16, and nothing else taking any time.
    work = reference.workload
    least = (work["linear"] + 2 * work["attention"]) / bytes_rate if bytes_rate else np.nan
    for engine, own in zip(engines, runs, strict=True):
        seconds, megabytes = np.median(own, axis=0)
        show(
            engine.name,
            per_second=len(texts) / seconds,
            fidelity=(unit_rows(engine.output) * unit_rows(reference.output)).sum(1).mean(),
            megabytes=megabytes,
            of_limit=least / seconds,
        )
        if isinstance(engine, Peer):
            engine.process.communicate()
    show("limit, G multiply-adds/s", int8=bytes_rate / 1e9, fp32=floats_rate / 1e9)
    output = folder / "vectors.npy"
    ours = ["encode", source, "-o", output, "--model", model]
    verselens(*ours, "--tokens")
    found = map(json.loads, output.read_text().splitlines())
    show("token ids", different=sum(ids != expected for ids, expected in zip(found, work["ids"], strict=True)))
    source.write_text(json.dumps(texts[0]))
    show("one text from start", seconds=timed(lambda: verselens(*ours), 3)[0])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        chosen = sample(sys.argv[1], sys.argv[2], int(sys.argv[3]), Path(scratch))
        compare(chosen, sys.argv[4], sys.argv[5:] or [*PEERS[1:], "fp32", "int8"], Path(scratch))
