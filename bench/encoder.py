"""The encoder beside its peers, text in to vectors out: speed, fidelity, peak memory and share of the CPU's limit.

Usage: encoder.py CORPUS songs|lines COUNT MODEL [ENGINE...]

CORPUS is anything that verselens imports. An engine is a peer of encoder_peers.py or one of our precisions, of which
fp16 is CUDA's. Loading is not counted: ours is a whole process less one that encodes one word. A peer's memory
includes converting its model.
"""

import json
import random
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from harness import BUILD, measured, show, table, timed, verselens

PEERS = ["sentence_transformers", "openvino", "ctranslate2"]


def sample(corpus: str, unit: str, count: int, folder: Path) -> list[str]:
    verselens("import", corpus, "-o", folder / "study")
    songs = table(str(folder / "study"), "songs", "--columns", "lyrics", "--where", "status=ok").lyrics
    texts = sorted({text for song in songs for text in (song.split("\n") if unit == "lines" else [song]) if text})
    return random.Random(0).sample(texts, min(count, len(texts)))


def compare(texts: list[str], model: str, engines: list[str], folder: Path) -> None:
    source, output = folder / "texts.jsonl", folder / "vectors.npy"
    source.write_text("".join(json.dumps(text) + "\n" for text in texts))
    word = folder / "word.jsonl"
    word.write_text('"la"')
    options = ["-o", output, "--model", model]
    ours = ["encode", source, *options]
    bytes_rate, floats_rate = map(float, subprocess.check_output([BUILD / "limit"]).split())
    expected = None
    for engine in [PEERS[0], *engines]:
        if engine in PEERS:
            _, megabytes, printed = measured(
                [sys.executable, Path(__file__).with_name("encoder_peers.py"), source, model, engine, output]
            )
            peer = json.loads(printed.splitlines()[-1])
            seconds = peer["seconds"]
        else:
            loading, _ = timed(partial(verselens, "encode", word, *options, "--precision", engine), 3)
            seconds, megabytes, _ = measured([BUILD / "verselens", *ours, "--precision", engine])
            seconds -= loading
        vectors = np.load(output)
        units = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        expected = units if expected is None else expected
        # With the linear layers in 8 bits and attention in 16, and nothing else taking any time.
        least = (peer["linear"] + 2 * peer["attention"]) / bytes_rate if bytes_rate else np.nan
        show(
            engine if engine in PEERS else f"verselens {engine}",
            per_second=len(texts) / seconds,
            fidelity=(units * expected).sum(1).mean(),
            megabytes=megabytes,
            of_limit=least / seconds,
        )
    show("limit, G multiply-adds/s", int8=bytes_rate / 1e9, fp32=floats_rate / 1e9)
    verselens(*ours, "--tokens")
    show(
        "token ids",
        different=sum(
            json.loads(line) != ids for line, ids in zip(output.read_text().splitlines(), peer["ids"], strict=True)
        ),
    )
    source.write_text(json.dumps(texts[0]))
    show("one text from start", seconds=timed(lambda: verselens(*ours), 3)[0])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        chosen = sample(sys.argv[1], sys.argv[2], int(sys.argv[3]), Path(scratch))
        compare(chosen, sys.argv[4], sys.argv[5:] or [*PEERS[1:], "fp32", "int8"], Path(scratch))
