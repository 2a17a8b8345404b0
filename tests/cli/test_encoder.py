import json
import random
import shutil

import numpy as np
import pytest
from models import PACKAGE, TinyModel
from product import encode, example_songs, refused

LYRICS = [song["lyrics"] for song in example_songs()[:20]]
AWKWARD = [
    "",
    " ",
    "Café  NAÏVE\tΟΔΟΣ",
    "a[SEP]b </s> <pad> c",
    "中文 사랑해 😀😀",
    "x" * 150,
    "zero\u200bwidth\x00\x7f",
    " a  b ",
]
TEXTS = AWKWARD + LYRICS + LYRICS[0].splitlines()


def cosines(a, b):
    return (a * b).sum(1) / np.linalg.norm(a, axis=1) / np.linalg.norm(b, axis=1)


@pytest.fixture(
    params=[{}, {"pooling": "max"}, {"roberta": True, "prompt": "query: "}, {"roberta": True, "pooling": "cls"}],
    ids=str,
)
def model(request, tmp_path):
    return TinyModel(tmp_path / "model", " ".join(LYRICS), **request.param)


def test_tokens_equal_hugging_faces(model, tmp_path):
    rng = random.Random(1)
    pieces = [*"abtheing ,'\n▁中사랑É😀", "  ", "the", "[CLS]", "<s>", "e\u0301", "\u00a0", "\u200d", "—"]
    texts = TEXTS + ["".join(rng.choices(pieces, k=rng.randrange(30))) for _ in range(1000)]
    assert encode(texts, model.folder, tmp_path, "--tokens") == [model.ids(text) for text in texts]


def test_vectors_equal_numpys(model, tmp_path):
    expected = np.array([model.vector(text) for text in TEXTS])
    np.testing.assert_allclose(encode(TEXTS, model.folder, tmp_path, "--precision", "fp32"), expected, atol=1e-4)
    assert cosines(encode(TEXTS, model.folder, tmp_path, "--precision", "bf16"), expected).min() > 0.9999
    assert cosines(encode(TEXTS, model.folder, tmp_path), expected).min() > 0.999


@pytest.mark.parametrize("precision", ["fp32", "bf16", "int8"])
def test_a_vector_depends_on_nothing_but_its_text(tiny, tmp_path, precision):
    forward = encode(TEXTS, tiny.folder, tmp_path, "--precision", precision, "--threads", 1)
    backward = encode(TEXTS[::-1], tiny.folder, tmp_path, "--precision", precision, "--threads", 3)
    assert forward.tobytes() == backward[::-1].tobytes()
    assert encode(TEXTS[10:11], tiny.folder, tmp_path, "--precision", precision).tobytes() == forward[10].tobytes()


@pytest.mark.parametrize(
    ("file", "change", "named"),
    [
        ("config.json", lambda c: c | {"model_type": "mpnet"}, "mpnet"),
        ("config.json", lambda c: c | {"hidden_act": "relu"}, "relu"),
        ("config.json", lambda c: c | {"position_embedding_type": "relative_key"}, "relative_key"),
        ("config.json", lambda c: c | {"intermediate_size": 256}, "shape"),
        ("config.json", lambda c: [], "cannot be read"),
        ("modules.json", lambda m: [*m[:2], {"type": PACKAGE + "Dense", "path": "2_Dense"}], "Dense"),
        ("1_Pooling/config.json", lambda c: {"pooling_mode": "lasttoken"}, "lasttoken"),
        ("tokenizer.json", lambda t: t | {"pre_tokenizer": {"type": "ByteLevel"}}, "ByteLevel"),
        ("tokenizer.json", lambda t: t | {"model": {"type": "BPE", "vocab": {}}}, "BPE"),
    ],
)
def test_an_unsupported_model_is_refused_by_name(tiny, tmp_path, file, change, named):
    folder = shutil.copytree(tiny.folder, tmp_path / "odd")
    (folder / file).write_text(json.dumps(change(json.loads((folder / file).read_text()))))
    (tmp_path / "texts").write_text('"a"\n')
    assert named in refused("encode", tmp_path / "texts", "-o", tmp_path / "v.npy", "--model", folder)
    assert not (tmp_path / "v.npy").exists()


def test_damaged_weights_and_texts_are_refused(tiny, tmp_path):
    folder = shutil.copytree(tiny.folder, tmp_path / "cut")
    (folder / "model.safetensors").write_bytes((folder / "model.safetensors").read_bytes()[:-9])
    (tmp_path / "texts").write_text('"a"\n')
    assert "cut short" in refused("encode", tmp_path / "texts", "-o", tmp_path / "v.npy", "--model", folder)
    assert "it is the input" in refused("encode", tmp_path / "texts", "-o", tmp_path / "texts", "--model", tiny.folder)
    (tmp_path / "texts").write_text('"a"\nb\n')
    assert "line 2" in refused("encode", tmp_path / "texts", "-o", tmp_path / "v.npy", "--model", tiny.folder)
