import csv

import pytest
from product import column, refused, rows, run, table, write_csv

VERSE = "We walked along the river and the night was long\n{}\nAnd all of the lights in the town went out"


def screened(folder, texts, *options):
    songs = [{"title": f"song {number}", "lyrics": text} for number, text in enumerate(texts)]
    return rows("screen", write_csv(folder / "songs.csv", songs), *options)


def verdicts(folder, lines, *options):
    return dict(zip(lines, column(screened(folder, map(VERSE.format, lines), *options), "verdict"), strict=True))


def test_innocent_words_are_clean(tmp_path):
    lines = [
        "Scunthorpe",
        "Dickens",
        "a cocktail",
        "classic bass passes",
        "shiitake and a Shiite",
        "rapping",
        "Moby Dick",
        "pussy-cat",
        "Niger",
        "assess",
        "*sigh*",
        "t-t-turn it up",
        "s-h-i-n-e",
        "ho ho ho",
        "co-op",
        "he's hit",
        "push it",
        "A$AP",
        "1,000 or 455",
        "aishiteru",
        "a b c d e",
        "doo-wop",
        "R&B",
        "s e r i o u s",
        "C-I-S",
        "*got you",
        "hand...I",
        "N°5",
        "damn",
    ]
    assert verdicts(tmp_path, lines) == dict.fromkeys(lines, "clean")
    assert (
        column(
            screened(tmp_path, ["Scunthorpe Dickens cocktail", "I read Dickens in Scunthorpe over a cocktail"]),
            "verdict",
        )
        == ["clean"] * 2
    )


def test_masked_and_stretched_spellings_are_caught(tmp_path):
    lines = [
        "f**k",
        "f***ing",
        "F*CK!",
        "motherf***er",
        "sh!t",
        "sh1t",
        "$hit",
        "b!tch",
        "b****",
        "s***",
        "fuuuuuck",
        "shiiiit",
        "biiitch",
        "f-ck",
        "f--- you",
        "f.u.c.k.",
        "F U C K",
        "f_ck",
        "f@ck",
        "f#%k",
        "n*gga",
        "a$$hole",
        "@sshole",
        "fuckin'",
        "bull-shit",
        "“shit”",
        "*fuck*",
        "_shit_",
        "f*k",
        "oh…shit",
        "[fuck you]",
    ]
    assert verdicts(tmp_path, lines) == dict.fromkeys(lines, "explicit")
    assert set(verdicts(tmp_path, ["you ****", "my ass", "a**", "cocaine"]).values()) == {"review"}


def test_languages(tmp_path):
    texts = {
        "Non me ne frega un cazzo di quello che dice la gente della città": "explicit",
        "Esta noche no me importa una mierda lo que diga la gente": "explicit",
        "오늘 밤은 씨발놈아 집에 가고 싶지 않아": "explicit",
        "오늘 날씨가 좋아서 새끼손가락을 걸었어": "clean",
        "Il mare canta piano e la luna non dorme mai sopra le case": "clean",
        "Ich gehe heute Nacht allein durch die Straßen und denke an dich": "review",
        VERSE.format("Я иду по улице и думаю о тебе"): "review",
        "": "no_lyrics",
        "[Instrumental]": "no_lyrics",
    }
    assert column(screened(tmp_path, texts), "verdict") == list(texts.values())


def test_evidence_gives_line_span_category_severity_and_time(tmp_path):
    (tmp_path / "a.lrc").write_text("[00:05.00]We walked along the river\n[01:02.50]Café, oh shit, it is the rain\n")
    assert (
        rows("screen", tmp_path / "a.lrc")[0]["evidence"]
        == "“shit” (profanity, strong) in line 2 at 01:02.50, characters 10-13: Café, oh shit, it is the rain"
    )
    (match,) = rows("screen", tmp_path / "a.lrc", "--matches")
    assert (match["line"][match["start"] : match["end"]], match["time"]) == ("shit", 62.5)


def test_a_policy_changes_verdicts(tmp_path):
    policy = tmp_path / "policy.toml"
    policy.write_text(
        'block = ["drugs"]\nreview = ["slur:strong", "mild"]\npass = ["sexual"]\n'
        'allow = ["shit"]\n[add.en.brands]\nstrong = ["acme cola"]\nmoderate = ["bullshit"]\n'
    )
    expected = {
        "weed": "explicit",
        "faggot": "review",
        "damn": "review",
        "pussy": "clean",
        "shit": "clean",
        "fuck": "explicit",
        "Acme Cola": "explicit",
        "acme": "clean",
        "bullshit": "review",
    }
    assert verdicts(tmp_path, list(expected), "--policy", policy) == expected
    for text, message in [
        ('block = ["drug"]', "Did you mean drugs?"),
        ("blok = []", 'sets "blok"'),
        ('allow = ["*"]', "Spell its words out"),
    ]:
        policy.write_text(text)
        assert message in refused("screen", tmp_path / "songs.csv", "--policy", policy)


@pytest.fixture
def station(tmp_path):
    songs = [
        {"id": "a", "title": "=1+1", "lyrics": VERSE.format("shit")},
        {"id": "b", "title": "Edit", "lyrics": VERSE.format("shoot")},
        {"id": "c", "title": "Lost", "lyrics": ""},
    ]
    run("import", write_csv(tmp_path / "songs.csv", songs), "-o", tmp_path / "s")
    return tmp_path / "s"


def test_a_decision_outranks_the_policy_until_the_text_changes(station, tmp_path):
    assert column(rows("screen", "--study", station), "verdict") == ["explicit", "clean", "no_lyrics"]
    run("decide", station, "a", "clean", "--comment", "bleeped")
    for found in (rows("screen", "--study", station), rows("screen", tmp_path / "songs.csv", "--study", station)):
        assert [(row["verdict"], row["decided_by"]) for row in found[:2]] == [("clean", "moderator"), ("clean", None)]
    assert column(table(station, "decisions"), "comment") == ["bleeped"]
    write_csv(station / "corrections.csv", [{"id": "a", "lyrics": VERSE.format("more shit")}])
    assert rows("screen", "--study", station)[0]["verdict"] == "explicit"
    assert "no song has the id" in refused("decide", station, "z", "clean")


def test_the_spreadsheet_keeps_text_as_text_and_parts_add_up(station, tmp_path):
    run("screen", "--study", station, "-o", tmp_path / "verdicts.csv")
    assert (
        next(csv.DictReader((tmp_path / "verdicts.csv").read_text(encoding="utf-8-sig").splitlines()))["title"]
        == "'=1+1"
    )
    assert [row for part in range(1, 6) for row in rows("screen", station, "--part", f"{part}/5")] == rows(
        "screen", station
    )
