"""Tiny seeded sentence encoders, and a NumPy implementation of them to check the product's against."""

import json
import math
import re
import string
import struct
from collections import Counter

import numpy as np
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors

HIDDEN, FEED_FORWARD, HEADS, LAYERS, POSITIONS = 64, 128, 4, 2, 130
LANGUAGES = ["it_IT", "en_XX"]
PACKAGE = "sentence_transformers.models."


def word_piece(words):
    letters = "abcdefghijklmnopqrstuvwxyz"
    pieces = [
        "[PAD]",
        "[UNK]",
        "[CLS]",
        "[SEP]",
        *letters,
        *(f"##{c}" for c in letters),
        "##ing",
        ",",
        "'",
        "中",
        *words,
    ]
    vocabulary = {piece: i for i, piece in enumerate(dict.fromkeys(pieces))}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.add_special_tokens(pieces[:4])
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.TemplateProcessing(
        "[CLS] $A [SEP]", special_tokens=[("[CLS]", 2), ("[SEP]", 3)]
    )
    return tokenizer


def unigram(words):
    specials = ["<s>", "<pad>", "</s>", "<unk>"]
    pieces = dict.fromkeys(
        ["▁", *"abcdefghijklmnopqrstuvwxyz사랑", "ing", "th", "사랑", *(f"▁{word}" for word in words)]
    )
    scores = -np.random.default_rng(0).uniform(2, 9, len(pieces))
    tokenizer = Tokenizer(
        models.Unigram([(s, 0.0) for s in specials] + list(zip(pieces, scores, strict=True)), unk_id=3)
    )
    tokenizer.add_special_tokens(specials)
    tokenizer.normalizer = normalizers.Sequence([normalizers.NFC(), normalizers.Strip(left=False)])
    tokenizer.pre_tokenizer = pre_tokenizers.Metaspace()
    tokenizer.post_processor = processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    return tokenizer


def seeded_weights(vocabulary_size, colbert):
    rng = np.random.default_rng(1)
    weights = {
        "embeddings.word_embeddings.weight": rng.normal(0, 1, (vocabulary_size, HIDDEN)),
        "embeddings.position_embeddings.weight": rng.normal(0, 0.2, (POSITIONS, HIDDEN)),
        "embeddings.token_type_embeddings.weight": rng.normal(0, 0.2, (2, HIDDEN)),
    }
    norms = ["embeddings"]
    for layer in (f"encoder.layer.{i}" for i in range(LAYERS)):
        shapes = {f"attention.self.{part}": (HIDDEN, HIDDEN) for part in ("query", "key", "value")}
        shapes |= {
            "attention.output.dense": (HIDDEN, HIDDEN),
            "intermediate.dense": (FEED_FORWARD, HIDDEN),
            "output.dense": (HIDDEN, FEED_FORWARD),
        }
        for language in LANGUAGES * colbert:
            adapter = f"output.adapter_modules.{language}"
            shapes |= {f"{adapter}.dense1": (HIDDEN // 2, HIDDEN), f"{adapter}.dense2": (HIDDEN, HIDDEN // 2)}
        for name, shape in shapes.items():
            weights[f"{layer}.{name}.weight"] = rng.normal(0, 0.08, shape)
            weights[f"{layer}.{name}.bias"] = rng.normal(0, 0.05, shape[0])
        norms += [f"{layer}.attention.output", f"{layer}.output"]
    for owner in norms:
        weights[f"{owner}.LayerNorm.weight"] = rng.normal(1, 0.1, HIDDEN)
        weights[f"{owner}.LayerNorm.bias"] = rng.normal(0, 0.1, HIDDEN)
    return weights | ({"linear.weight": rng.normal(0, 0.1, (32, HIDDEN))} if colbert else {})


def safetensors(weights, root):
    header, data = {}, b""
    for name, values in weights.items():
        kind = {"float32": "F32", "float16": "F16"}[values.dtype.name]
        header[name if name == "linear.weight" else root + name] = {
            "dtype": kind,
            "shape": values.shape,
            "data_offsets": [len(data), len(data) + values.nbytes],
        }
        data += values.tobytes()
    text = json.dumps(header).encode()
    return struct.pack("<Q", len(text)) + text + data


class TinyModel:
    def __init__(self, folder, text, roberta=False, pooling="mean", prompt=None, themes=(), colbert=False):
        """The words of each of `themes` get like embeddings, as training would give them."""
        words = [word for word, _ in Counter(re.findall("[a-z]+", text.lower())).most_common(900)]
        self.folder, self.roberta, self.pooling, self.prompt = folder, roberta, pooling, prompt or ""
        self.tokenizer = unigram(words) if roberta else word_piece(words)
        seeded = seeded_weights(self.tokenizer.get_vocab_size(), colbert)
        for number, theme in enumerate(themes):
            known = [self.tokenizer.token_to_id(word) for word in theme if word in words]
            seeded["embeddings.word_embeddings.weight"][known, number] += 30
        stored = {k: v.astype(np.float16 if roberta else np.float32) for k, v in seeded.items()}
        self.weights = {name: values.astype(np.float64) for name, values in stored.items()}
        modules = [("Transformer", ""), ("Pooling", "1_Pooling")] + ([] if roberta else [("Normalize", "2_Normalize")])
        files = {
            "config.json": {
                "model_type": "xlm-roberta" if roberta else "bert",
                "hidden_size": HIDDEN,
                "intermediate_size": FEED_FORWARD,
                "num_attention_heads": HEADS,
                "num_hidden_layers": LAYERS,
                "max_position_embeddings": POSITIONS,
                "layer_norm_eps": 1e-5,
            },
            "modules.json": [{"type": PACKAGE + kind, "path": path} for kind, path in modules],
            "sentence_bert_config.json": {"max_seq_length": 128},
            "config_sentence_transformers.json": {"prompts": {"q": prompt}, "default_prompt_name": prompt and "q"},
            "1_Pooling/config.json": {"pooling_mode": pooling} if roberta else {f"pooling_mode_{pooling}_tokens": True},
        }
        if colbert:
            files["config.json"] |= {"model_type": "xmod", "architectures": ["HF_ColBERT"], "languages": LANGUAGES}
            files["artifact.metadata"] = {"doc_maxlen": 128}
        (folder / "1_Pooling").mkdir(parents=True)
        for name, content in files.items():
            (folder / name).write_text(json.dumps(content))
        (folder / "model.safetensors").write_bytes(safetensors(stored, "roberta." if roberta else ""))
        self.tokenizer.save(str(folder / "tokenizer.json"))
        self.tokenizer.enable_truncation(128)

    def ids(self, text):
        return self.tokenizer.encode(self.prompt + text).ids

    def _linear(self, name, x):
        return x @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _norm(self, owner, x):
        standard = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + 1e-5)
        return standard * self.weights[f"{owner}.LayerNorm.weight"] + self.weights[f"{owner}.LayerNorm.bias"]

    def _feed_forward(self, first, second, x):
        wide = self._linear(first, x)
        return self._linear(second, wide * (1 + np.vectorize(math.erf)(wide / math.sqrt(2))) / 2)

    def _states(self, ids, language=None):
        positions = np.cumsum(ids != 1) * (ids != 1) + 1 if self.roberta else np.arange(len(ids))
        word, position, kind = (
            self.weights[f"embeddings.{k}_embeddings.weight"] for k in ("word", "position", "token_type")
        )
        x = self._norm("embeddings", word[ids] + position[positions] + kind[0])
        for layer in (f"encoder.layer.{i}" for i in range(LAYERS)):
            q, k, v = (
                self._linear(f"{layer}.attention.self.{part}", x).reshape(len(x), HEADS, -1)
                for part in ("query", "key", "value")
            )
            attention = np.exp(np.einsum("ihd,jhd->hij", q, k) / math.sqrt(HIDDEN / HEADS))
            mixed = np.einsum("hij,jhd->ihd", attention / attention.sum(2, keepdims=True), v).reshape(len(x), -1)
            x = self._norm(f"{layer}.attention.output", x + self._linear(f"{layer}.attention.output.dense", mixed))
            x = self._norm(
                f"{layer}.output", x + self._feed_forward(f"{layer}.intermediate.dense", f"{layer}.output.dense", x)
            )
            if language:
                adapter = f"{layer}.output.adapter_modules.{language}"
                x = self._norm(f"{layer}.output", x + self._feed_forward(f"{adapter}.dense1", f"{adapter}.dense2", x))
        return x

    def vector(self, text):
        x = self._states(np.array(self.ids(text)))
        pooled = {"mean": x.mean(0), "cls": x[0], "max": x.max(0)}[self.pooling]
        return pooled if self.roberta else pooled / np.linalg.norm(pooled)

    def token_vectors(self, text, language):
        """As ColBERT encodes a document. The marker is the unknown token."""
        ids = np.insert(self.ids(text), 1, 3)
        vectors = self._states(ids, language) @ self.weights["linear.weight"].T
        kept = vectors[~np.isin(ids, [self.ids(mark)[1] for mark in string.punctuation])]
        return kept / np.linalg.norm(kept, axis=1, keepdims=True)
