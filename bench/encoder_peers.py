"""Loads one of the encoder's peers and prints the texts' workload. For each line of input, it then times them all.

Usage: encoder_peers.py TEXTS.jsonl MODEL ENGINE VECTORS.npy

The peers get the fast tokenizer, length-sorted batches and a worker a core, and their loading is not timed.
"""

import json
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from harness import CORES, timed
from sentence_transformers import SentenceTransformer
from tokenizers import Tokenizer

BATCH_TOKENS = 1024
Encode = Callable[[list[str]], Any]


class Peers:
    def __init__(self, name: str, texts: list[str], folder: Path) -> None:
        self.name, self.texts, self.folder = name, texts, folder
        self.reference = SentenceTransformer(name, device="cpu")
        self.tokenizer = Tokenizer.from_str(self.reference.tokenizer.backend_tokenizer.to_str())
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(self.reference.max_seq_length)

    def workload(self) -> dict[str, object]:
        """The token ids, and the multiply-adds that they need."""
        ids = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(self.texts)]
        shape, lengths = self.reference[0].auto_model.config, np.array(list(map(len, ids)))
        width = shape.num_hidden_layers * shape.hidden_size
        linear = width * (4 * shape.hidden_size + 2 * shape.intermediate_size) * lengths.sum()
        return {"ids": ids, "linear": int(linear), "attention": int(2 * width * (lengths**2).sum())}

    def batches(self, texts: list[str]) -> Iterator[tuple[list[int], Any, Any]]:
        rows = [encoding.ids for encoding in self.tokenizer.encode_batch_fast(texts)]
        order = sorted(range(len(rows)), key=lambda i: -len(rows[i]))
        while order:
            width = len(rows[order[0]])
            size = max(1, BATCH_TOKENS // width)
            chosen, order = order[:size], order[size:]
            mask = np.arange(width) < np.array([[len(rows[i])] for i in chosen])
            ids = np.zeros(mask.shape, np.int64)
            ids[mask] = np.concatenate([rows[i] for i in chosen])
            yield chosen, ids, mask.astype(np.int64)

    def pooled(self, forward: Callable[[Any, Any], Any]) -> Encode:
        def one(batch: tuple[list[int], Any, Any]) -> tuple[list[int], Any]:
            chosen, ids, mask = batch
            return chosen, ((mask / mask.sum(1, keepdims=True)).astype(np.float32)[:, None] @ forward(ids, mask))[:, 0]

        def encode(texts: list[str]) -> Any:
            vectors = np.empty((len(texts), self.reference[0].auto_model.config.hidden_size), np.float32)
            with ThreadPoolExecutor(CORES) as pool:
                for chosen, values in pool.map(one, self.batches(texts)):
                    vectors[chosen] = values
            return vectors

        return encode

    def sentence_transformers(self) -> Encode:
        return partial(self.reference.encode, show_progress_bar=False)

    def ctranslate2(self) -> Encode:
        import ctranslate2

        ctranslate2.converters.TransformersConverter(self.name).convert(str(self.folder / "ct2"), quantization="int8")
        encoder = ctranslate2.Encoder(
            str(self.folder / "ct2"), compute_type="int8", inter_threads=CORES, intra_threads=1
        )
        return self.pooled(
            lambda ids, mask: np.array(
                encoder.forward_batch(
                    [row[keep > 0].tolist() for row, keep in zip(ids, mask, strict=True)]
                ).last_hidden_state
            )
        )

    def openvino(self) -> Encode:
        import nncf
        import openvino
        import torch
        from transformers import AutoModel

        class Bare(torch.nn.Module):  # type: ignore[misc]
            def __init__(self, inner: Any) -> None:
                super().__init__()
                self.inner = inner

            def forward(self, ids: Any, mask: Any) -> Any:
                hidden = self.inner.embeddings(input_ids=ids, token_type_ids=torch.zeros_like(ids))
                return self.inner.encoder(
                    hidden, attention_mask=(1.0 - mask[:, None, None, :].to(hidden.dtype)) * -10000.0
                )[0]

        network = Bare(AutoModel.from_pretrained(self.name, attn_implementation="sdpa")).eval()
        converted = openvino.convert_model(
            network,
            example_input=tuple(torch.ones(2, 8, dtype=torch.long) for _ in range(2)),
            input=[[-1, -1], [-1, -1]],
        )
        calibration = [(ids, mask) for text in self.texts[:300] for _, ids, mask in self.batches([text])]
        quantized = nncf.quantize(converted, nncf.Dataset(calibration), model_type=nncf.ModelType.TRANSFORMER)
        compiled = openvino.Core().compile_model(quantized, "CPU", {"NUM_STREAMS": CORES})
        local = threading.local()

        def forward(ids: Any, mask: Any) -> Any:
            if not hasattr(local, "request"):
                local.request = compiled.create_infer_request()
            return local.request.infer([ids, mask], share_outputs=True)[0]

        forward(*np.ones((2, 1, 4), np.int64))  # The binding can deadlock when its first call comes from two threads.
        return self.pooled(forward)


def main(source: Path, model: str, engine: str, output: Path) -> None:
    texts = [json.loads(line) for line in source.read_text(encoding="utf-8").split("\n") if line]
    with tempfile.TemporaryDirectory() as folder:
        with redirect_stdout(sys.stderr):
            peers = Peers(model, texts, Path(folder))
            encode = getattr(peers, engine)()
            encode(texts[: len(texts) // 10 + 1])
        print(json.dumps(peers.workload()), flush=True)
        for _ in sys.stdin:
            seconds, vectors = timed(partial(encode, texts))
            np.save(output, vectors)
            print(seconds, flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3], Path(sys.argv[4]))
