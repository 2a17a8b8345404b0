import json
import random
from collections import Counter, defaultdict

import numpy as np
import pytest
from models import TinyModel
from product import EXAMPLE, column, contents, encode, example_songs, refused, run, table, write_csv
from servers import serving

MEASURES = ["full", "portion", "topic", "word", "combined"]


def imported(folder, songs):
    run("import", write_csv(folder / "songs.csv", songs), "-o", folder / "s")
    return folder / "s"


@pytest.fixture
def few(tmp_path):
    return imported(tmp_path, [song | {"year": 2000 + number % 4} for number, song in enumerate(example_songs()[::12])])


def matrices(study):
    found = defaultdict(list)
    for row in table(study, "drift.matrix"):
        found[row["measure"], row["model"] or row["variant"], row["statistic"]].append((row["value"], row["scaled"]))
    return {key: np.array(cells, float).T for key, cells in found.items()}


def texts_of(study):
    found = defaultdict(lambda: defaultdict(list))
    for row in table(study, "drift.texts"):
        found[row["kind"]][row["id"]].append(row["text"])
    return found


def statistics(songs, similarity):
    pairs = np.array([[similarity(a["id"], b["id"]) if a is not b else np.nan for b in songs] for a in songs], float)
    threshold = np.quantile(pairs[np.triu_indices(len(songs), 1)], 0.75)
    years = np.array(column(songs, "year"))
    cells = [pairs[np.ix_(years == a, years == b)] for a in np.unique(years) for b in np.unique(years)]
    cells = [cell[~np.isnan(cell)] for cell in cells]
    return {
        "mean": [cell.mean() for cell in cells],
        "median": [np.median(cell) for cell in cells],
        "share": [(cell > threshold).mean() for cell in cells],
    }


def scaled(values):
    return (values - np.min(values)) / np.ptp(values)


def top_three(values):
    return np.sort(np.ravel(values))[-3:].sum()


def test_published_matrices_equal_numpy(few, tiny, tmp_path):
    other = TinyModel(tmp_path / "other", EXAMPLE.read_text(encoding="utf-8"), roberta=True)
    run("drift", few, "--as-published", "--models", f"{tiny.folder},{other.folder}", "--precision", "fp32")
    songs, texts, found = table(few, "songs"), texts_of(few), matrices(few)
    expected = {}
    for model in (tiny, other):
        for measure, by_song in [
            ("full", {song["id"]: [song["lyrics"]] for song in songs}),
            ("portion", texts["portion"]),
            ("topic", texts["themes"]),
        ]:
            distinct = sorted({text for some in by_song.values() for text in some})
            vectors = encode(distinct, model.folder, tmp_path, "--precision", "fp32").astype(float)
            units = {
                song: (vectors / np.linalg.norm(vectors, axis=1, keepdims=True))[
                    [distinct.index(text) for text in some]
                ]
                for song, some in by_song.items()
            }
            expected[measure, model.folder.name] = statistics(
                songs, lambda a, b, units=units: top_three(units[a] @ units[b].T)
            )
    words = [row for row in table(few, "words") if row["content"]]
    for variant, key in [("written", "word"), ("lemmas", "lemma")]:
        bags = {song["id"]: Counter(row[key] for row in words if row["id"] == song["id"]) for song in songs}
        expected["word", variant] = statistics(songs, lambda a, b, bags=bags: (bags[a] & bags[b]).total())
        expected["word", variant + "_distinct"] = statistics(songs, lambda a, b, bags=bags: len(bags[a] & bags[b]))
    for statistic in ("mean", "median", "share"):
        for (measure, part), values in expected.items():
            np.testing.assert_allclose(found[measure, part, statistic][0], values[statistic], atol=1e-5)
    total = sum(scaled(np.array(values["mean"])) for values in expected.values())
    np.testing.assert_allclose(found["combined", None, "mean"][1], scaled(total), atol=1e-3)


def test_colbert_uses_each_songs_adapters_and_symmetric_maxsim(tmp_path):
    model = TinyModel(tmp_path / "colbert", EXAMPLE.read_text(encoding="utf-8"), roberta=True, colbert=True)
    songs = [
        song | {"year": number % 2 + 2000, "language": ["en", "it", "zz"][number % 3]}
        for number, song in enumerate(example_songs()[::60])
    ]
    study = imported(tmp_path, songs)
    run("drift", study, "--as-published", "--model", model.folder, "--precision", "fp32")
    songs, portions = table(study, "songs"), texts_of(study)["portion"]
    tokens = {
        song["id"]: [
            model.token_vectors(text, "it_IT" if song["language"] == "it" else "en_XX") for text in portions[song["id"]]
        ]
        for song in songs
    }

    def similarity(a, b):
        return top_three([((p @ q.T).max(0).sum() + (p @ q.T).max(1).sum()) / 2 for p in tokens[a] for q in tokens[b]])

    np.testing.assert_allclose(
        matrices(study)["portion", "colbert", "mean"][0], statistics(songs, similarity)["mean"], rtol=1e-4
    )
    assert "--models" in refused("encode", write_lines(tmp_path), "-o", tmp_path / "v.npy", "--model", model.folder)


def write_lines(folder):
    (folder / "t.jsonl").write_text('"la"\n')
    return folder / "t.jsonl"


def synthetic(stanzas, shared):
    """Over 20 years, each song has `stanzas(time)` stanzas, and `shared(time)` of its words are from one small set."""
    rng = random.Random(3)
    vocabulary = sorted(
        {
            word
            for song in example_songs()
            for word in song["lyrics"].lower().split()
            if word.isalpha() and len(word) > 3
        }
    )
    rng.shuffle(vocabulary)
    songs = []
    for n in range(400):
        time, theme = n // 20 / 19, rng.sample(vocabulary, 60)
        pools = [
            rng.choices([vocabulary[:30], theme, vocabulary], [shared(time), 0.5, 0.5], k=24)
            for _ in range(stanzas(time, rng))
        ]
        text = "\n\n".join(
            "\n".join(" ".join(map(rng.choice, pool[i : i + 6])) for i in range(0, 24, 6)) for pool in pools
        )
        songs.append(
            {"title": n, "artist": rng.randrange(200), "year": 1990 + n // 20, "language": "en", "lyrics": text}
        )
    return songs


@pytest.mark.parametrize("spread", [0, 3])
def test_growing_longer_is_no_trend_unless_as_published(tiny, tmp_path, spread):
    study = imported(tmp_path, synthetic(lambda time, rng: 2 + round(7 * time) + rng.randint(0, spread), lambda _: 0.1))
    run("drift", study, "--model", tiny.folder)
    trends = table(study, "drift.trend")
    assert column(trends, "measure") == MEASURES
    assert all(row["p_value"] > 0.05 and row["verdict"] == "no trend" for row in trends), trends
    run("drift", study, "--model", tiny.folder, "--as-published")
    assert table(study, "drift.trend")[3]["verdict"] == "more alike"


def test_planted_convergence_is_found_even_as_songs_grow_longer(tiny, tmp_path):
    study = imported(tmp_path, synthetic(lambda time, rng: 2 + round(2 * time) + rng.randint(0, 4), lambda time: time))
    run("drift", study, "--model", tiny.folder)
    verdicts = dict(zip(MEASURES, column(table(study, "drift.trend"), "verdict"), strict=True))
    del verdicts["topic"]  # The tiny model ranks its planted theme words first in every song.
    assert set(verdicts.values()) == {"more alike"}


def test_missing_years_and_gaps(tiny, tmp_path):
    songs = example_songs()[::12]
    study = imported(
        tmp_path, [song | {"year": "", "one": 7, "odd": min(number, 3)} for number, song in enumerate(songs)]
    )
    assert "no song has a year" in refused("drift", study, "--model", tiny.folder)
    assert "every song has the same one" in refused("drift", study, "--model", tiny.folder, "--by", "one")
    assert (
        "3 groups have a single song"
        in run("drift", study, "--model", tiny.folder, "--by", "odd", "--as-published").stdout
    )
    assert [cell is None for cell in column(table(study, "drift.groups", "--where", "measure=full"), "within")] == [
        True,
        True,
        True,
        False,
    ]
    assert "have no order" in run("drift", study, "--model", tiny.folder, "--by", "genre", "--min-songs", 5).stdout


def test_a_sample_states_an_error_that_holds(study, tiny):
    def means(*options):
        run("drift", study, "--model", tiny.folder, "--by", "decade", *options)
        return table(study, "drift.matrix", "--where", "variant=lemmas", "--where", "statistic=mean")

    gaps = [
        abs(part["value"] - whole["value"]) / part["error"]
        for whole, part in zip(means(), means("--most-songs", 160), strict=True)
    ]
    assert 0.1 < np.mean(gaps) < 1.6


def test_an_embedding_endpoint(few, monkeypatch):
    monkeypatch.setenv("VERSELENS_EMBEDDING_KEY", "sesame")
    faults = [(503, {}, {"retry-after-ms": 1})]

    def vector(text):
        return np.bincount([ord(letter) % 16 for letter in text], minlength=16).tolist()

    def answer(request):
        texts = json.loads(request.body)["input"]
        assert (request.path, request.headers["Authorization"]) == ("/v1/embeddings", "Bearer sesame")
        assert all(texts)
        data = [
            {"embedding": vector(text)} | ({"index": number} if number else {}) for number, text in enumerate(texts)
        ]
        return faults.pop() if faults else {"data": data[::-1]}

    with serving(answer) as (url, _):
        options = ["--as-published", "--embedding-url", url + "/v1/", "--embedding-model", "letters"]
        run("drift", few, *options)
    run("drift", few, *options, "--seed", 1)  # The server is gone, and all is cached.
    songs = table(few, "songs")
    units = {song["id"]: vector(song["lyrics"]) / np.linalg.norm(vector(song["lyrics"])) for song in songs}
    np.testing.assert_allclose(
        matrices(few)["full", "letters", "mean"][0],
        statistics(songs, lambda a, b: units[a] @ units[b])["mean"],
        atol=1e-6,
    )
    run("report", few)
    assert url not in (few / "report.html").read_text(encoding="utf-8")
    assert not any(content and b"sesame" in content for content in contents(few).values())


def test_a_language_models_refusals_are_recorded(few, tiny):
    songs = table(few, "songs")
    said = {
        songs[0]["lyrics"]: {"choices": [{"finish_reason": "stop", "message": {"content": None, "refusal": "No."}}]},
        songs[1]["lyrics"]: {"choices": [{"finish_reason": "content_filter: RECITATION", "message": {}}]},
        songs[2]["lyrics"]: {
            "choices": [{"finish_reason": "stop", "message": {"content": "I cannot help with that."}}]
        },
        songs[3]["lyrics"]: {"choices": [{"finish_reason": "stop", "message": {"content": '{"themes": []}'}}]},
    }
    replies = {"starts": [1, 3], "themes": ["the sea", "loss"], "words": [{"number": 2, "lemma": "Sail"}]}

    def answer(request):
        body = json.loads(request.body)
        if "temperature" in body:
            return 400, [{"error": {"message": "Unsupported parameter"}}]
        name = body["response_format"]["json_schema"]["name"]
        fenced = {
            "choices": [
                {"finish_reason": "stop", "message": {"content": f"```json\n{json.dumps({name: replies[name]})}\n```"}}
            ]
        }
        return said.get(body["messages"][1]["content"], fenced)

    with serving(answer) as (url, seen):
        options = ["--model", tiny.folder, "--llm-url", url, "--llm-model", "any", "--min-songs", 5]
        assert "nothing usable for 4 songs" in run("drift", few, *options).stdout
        asked = len(seen)
        run("drift", few, *options, "--seed", 1)
        assert len(seen) == asked
    refusals = {row["id"]: row["refusal"] for row in table(few, "drift.songs") if row["refusal"]}
    assert list(map(refusals.get, column(songs[:2], "id"))) == [
        "themes: the model refused",
        "themes: the reply was blocked (content_filter: RECITATION)",
    ]
    texts = texts_of(few)
    assert not refusals.keys() & texts["themes"].keys()
    assert texts["themes"][songs[4]["id"]] == ["the sea, loss"]
    assert texts["portion"][songs[4]["id"]][0] == "\n".join(songs[4]["lyrics"].split("\n")[:2])


def test_endpoints_fail_clearly(few, tiny, monkeypatch):
    monkeypatch.setenv("VERSELENS_LLM_KEY", "sesame")
    assert "go together" in refused("drift", few, "--llm-url", "http://localhost")
    assert "sesame" not in refused("drift", few, "--llm-url", "http://localhost/?key=sesame", "--llm-model", "any")
    for reply, status, message in [
        ((401, {"error": {"message": "sesa***"}}), 2, "refused the key"),
        ((429, {"error": {"code": "insufficient_quota", "message": "sesame is spent"}}), 1, "[key] is spent"),
    ]:
        with serving(lambda _, reply=reply: reply) as (url, seen):
            assert message in refused(
                "drift",
                few,
                "--model",
                tiny.folder,
                "--llm-url",
                url,
                "--llm-model",
                "any",
                "--min-songs",
                5,
                "--threads",
                1,
                status=status,
            )
        assert len(seen) == 1
