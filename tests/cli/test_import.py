import datetime
import gzip
import json

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from product import column, contents, refused, run, table, write_csv

SONGS = [
    {"title": "Kettle", "artist": "Herons", "year": 1999, "lyrics": 'The kettle sings, "good day"\nand so do I'},
    {"title": "Café", "artist": "Herons", "year": 2004, "lyrics": "We met in the café; it rained\n\nall of the night"},
]
PLAIN = 'title,artist,year,lyrics\nKettle,Herons,1999,"The kettle sings, ""good day""\nand so do I"\n'
PLAIN += 'Café,Herons,2004,"We met in the café; it rained\n\nall of the night"\n'
BY_COLUMN = {name: column(SONGS, name) for name in SONGS[0]}


def without(song, *names):
    return {name: value for name, value in song.items() if name not in names}


def genius(song):
    return {
        "title": song["title"],
        "release_date": f"{song['year']}-05-01",
        "lyrics": f"{song['title']} Lyrics{song['lyrics']}7Embed",
    }


FILES = {
    "plain.csv": PLAIN,
    "windows.csv": "\ufeff" + PLAIN.replace("\n", "\r\n"),
    "titled.csv": "My songs\n\n"
    + PLAIN.replace("title,artist,year,lyrics", "Song Name, ARTIST ,Release_Date,Lyrics")
    + ",,,\n\n",
    "semicolons.csv": "song;artist;year;LyricsStatus;text\n"
    'Kettle;Herons;1.5.1999;ok;The kettle sings, "good day"|and so do I\n'
    'Café;Herons;2004;ok;"We met in the café; it rained||all of the night"',
    "unescaped.csv": PLAIN.replace('""', '"'),
    "tabs.txt": "title\tartist\tyear\tlyrics\n"
    + "".join("\t".join(map(str, s.values())).replace("\n", "\\n") + "\n" for s in SONGS),
    "array.json": json.dumps(SONGS),
    "lines.jsonl": "".join(json.dumps(song) + "\n" for song in SONGS),
    "wrapped.json": json.dumps({"source": "made up for a test", "songs": SONGS}, indent=1),
    "by_year.json": json.dumps({song["year"]: [without(song, "year")] for song in SONGS}),
    "by_title.json": json.dumps({song["title"]: without(song, "title") for song in SONGS}),
    "by_artist.json": json.dumps({"Herons": [without(song, "artist") for song in SONGS]}),
    "frame.json": json.dumps({name: dict(enumerate(values)) for name, values in BY_COLUMN.items()}),
    "split.json": json.dumps({"columns": list(BY_COLUMN), "data": [list(song.values()) for song in SONGS]}),
    "artist.json": json.dumps({"name": "Herons", "id": 5, "songs": [genius(song) for song in SONGS]}),
    "album.json": json.dumps(
        {"name": "A", "artist": {"name": "Herons"}, "tracks": [{"number": 1, "song": genius(s)} for s in SONGS]}
    ),
    "melon.json": json.dumps(
        [
            without(s, "year") | {"info": [{"year": s["year"]}, ""], "lyrics": {"lines": s["lyrics"].split("\n")}}
            for s in SONGS
        ]
    ),
    "edited.json": json.dumps(SONGS).replace("\\n", "\n").replace("}]", "},]"),
}


class Importer:
    def __init__(self, folder):
        self.folder, self.study = folder, folder / "study"

    def file(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, list):
            return write_csv(path, content)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def __call__(self, *words, stdin=""):
        self.warnings = run("import", *words, "-o", self.study, stdin=stdin).stderr
        songs, self.notes = table(self.study, "songs"), table(self.study, "import.notes")
        lost = sum(note["action"] != "altered" for note in self.notes)
        assert len(table(self.study, "import.rows")) == len(songs) + lost
        return songs

    def refused(self, *words):
        return refused("import", *words, "-o", self.study)


@pytest.fixture
def add(tmp_path):
    return Importer(tmp_path)


def essentials(songs):
    return [{name: song[name] for name in SONGS[0]} for song in songs]


@pytest.mark.parametrize("name", FILES)
def test_every_layout_gives_the_same_songs(add, name):
    assert essentials(add(add.file(name, FILES[name]))) == SONGS


@pytest.mark.parametrize("name", ["plain.csv", "array.json", "lines.jsonl"])
def test_standard_input(add, name):
    assert essentials(add("-", stdin=FILES[name])) == SONGS


@pytest.mark.parametrize("kind", ["csv.gz", "csv.zst", "parquet", "xlsx"])
def test_binary_files(add, kind):
    path = add.file(
        f"songs.{kind}",
        gzip.compress(PLAIN.encode()) if kind == "csv.gz" else pa.compress(PLAIN.encode(), "zstd", asbytes=True),
    )
    if kind == "parquet":
        pq.write_table(pa.table(BY_COLUMN | {"lyrics": [text.split("\n") for text in BY_COLUMN["lyrics"]]}), path)
    if kind == "xlsx":
        book = openpyxl.Workbook()
        book.active.append(["Notes come first"])
        sheet = book.create_sheet("songs")
        for row in [
            ["My songs"],
            [],
            list(BY_COLUMN),
            *((s | {"year": datetime.date(s["year"], 2, 3)}).values() for s in SONGS),
        ]:
            sheet.append([None, *row])
        book.save(path)
    assert essentials(add(path)) == SONGS
    assert "cannot read" in add.refused(add.file(f"cut.{kind}", path.read_bytes()[:-30]))


def test_a_folder_of_songs(add):
    add.file("in/Herons/01 Kettle.txt", "sing along")
    add.file("in/Orchards - Pear.txt", "pears fall")
    add.file("in/x.lrc", "[ti:Clock]\n[ar:Kettles]\n[00:01.50]tick\n[00:03.00]tock")
    for name in ("README.txt", ".hidden.txt", "cover.jpg", "broken.json"):
        add.file(f"in/{name}", "{")
    songs = add(add.folder / "in")
    assert [(song["artist"], song["title"]) for song in songs] == [
        ("Herons", "Kettle"),
        ("Orchards", "Pear"),
        ("Kettles", "Clock"),
    ]
    assert column(add.notes, "action") == ["set_aside"]
    assert "cover.jpg" in add.warnings and "broken.json" in add.warnings
    assert column(table(add.study, "lines", "--where", "title=clock"), "time") == [1.5, 3]


@pytest.mark.parametrize("encoding", ["windows-1252", "utf-16"])
def test_another_encoding_must_be_named(add, encoding):
    path = add.file("old.csv", PLAIN.encode(encoding))
    assert f"--encoding {encoding}" in add.refused(path)
    assert not add.study.exists()
    assert essentials(add(path, "--encoding", encoding)) == SONGS


def test_an_unusual_lyrics_column_must_be_named(add):
    path = add.file(
        "odd.csv",
        [{"title": "T", "artist": "A", "body": "one\ntwo\nthree\nfour", "status": "x", "plays": "7", "code": "007"}],
    )
    assert "--column lyrics=body" in add.refused(path)
    assert "nothing" in add.refused(path, "--column", "lyrics=body", "--column", "year=nothing")
    [song] = add(path, "--column", "lyrics=body")
    assert [song[name] for name in ("status", "source_status", "plays", "code")] == ["ok", "x", 7, "007"]


def test_damaged_rows_are_set_aside_and_shift_nothing(add):
    songs = add(
        add.file("bad.csv", 'title,artist,lyrics\nA,X,"never closed\nB,X,"fine"\nC, comma,X,words\nD,X,last\nTotal,,\n')
    )
    assert [(song["title"], song["lyrics"]) for song in songs] == [("B", "fine"), ("D", "last")]
    assert [(note["row"], note["action"]) for note in add.notes] == [
        (1, "set_aside"),
        (3, "set_aside"),
        (5, "set_aside"),
    ]


def test_limits_are_refused(add):
    assert "64 levels" in add.refused(add.file("deep.json", "[" * 100 + "]" * 100))
    assert "4 MB" in add.refused(add.file("long.csv", 'title,lyrics\nA,"' + "word " * 1000000))
    assert "no songs" in add.refused(add.file("empty.csv", ""))


def test_rows_merge_by_id_or_content_and_versions_form_a_family(add):
    text = " ".join(f"word{i}" for i in range(60))
    first = [
        ("1", "A", 2005, text),
        ("1", "A", 2001, text),
        ("2", "A (Live)", 2006, text + " thank you"),
        ("", "B", 1990, "b c"),
        ("", "b", 1980, "b  c"),
    ]
    songs = add(add.file("1.csv", [dict(zip(["id", "title", "year", "lyrics"], row, strict=True)) for row in first]))
    assert [(s["year"], s["appearances"], s["family"]) for s in songs] == [
        (2001, 2, "1"),
        (2006, 1, "1"),
        (1980, 2, songs[2]["id"]),
    ]
    more = add(add.file("2.csv", [{"id": "1", "title": "Another song", "lyrics": "whose id is a row number"}]))
    assert more[:3] == songs
    assert more[3]["id"].startswith("1~")


def test_importing_again_adds_only_what_is_new(add):
    path = add.file("songs.csv", SONGS)
    add(path)
    before = contents(add.study)
    add(path, add.file("copy.csv", SONGS))
    assert contents(add.study) == before
    fixed = SONGS[0] | {"lyrics": "a better transcription"}
    assert essentials(add(add.file("songs.csv", [fixed]))) == [SONGS[1], fixed]
    assert "keeps 1 row" in add.warnings


def test_metadata_joins_and_a_track_list_imports(add):
    add(add.file("songs.csv", SONGS))
    tracks = [
        {
            "Track URI": f"x:{t}",
            "Track Name": t,
            "Artist Name(s)": "HERONS",
            "Explicit": "Yes",
            "Genres": "['pop rap', 'Hip-Hop', 'pop']",
        }
        for t in ("kettle", "New")
    ]
    songs = add(add.file("tracks.csv", tracks))
    assert [(s["title"], s["status"], s["explicit"], s["genre"]) for s in songs] == [
        ("Kettle", "ok", True, "rap"),
        ("Café", "ok", None, None),
        ("New", "missing", True, "rap"),
    ]
    assert songs[0]["genres"] == "pop rap;rap;pop"
    assert add(add.file("by_id.csv", [{"id": songs[1]["id"], "mood": "wet"}]))[1]["mood"] == "wet"


def test_edits_apply_at_once_and_survive_imports(add):
    first, second = column(add(add.file("songs.csv", [song | {"genre": "Shoegaze"} for song in SONGS])), "id")
    add.file("study/corrections.csv", f"id;exclude;year\r\n{first};yes;\r\n{second};;1950\r\n")
    add.file("study/genres.csv", "spelling,genre\nshoegaze,rock\n")
    expected = [("excluded", 1999, "rock"), ("ok", 1950, "rock")]
    for songs in (table(add.study, "songs"), add(add.file("more.csv", [{"lyrics": "more words", "genre": "ska"}]))):
        assert [(song["status"], song["year"], song["genre"]) for song in songs[:2]] == expected
    add.file("study/corrections.csv", f"id,year\n{first},soon\n")
    assert "year cannot be" in refused("table", add.study, "songs")


def test_a_users_tagging_replaces_ours(add):
    add(add.file("songs.csv", [{"id": "s1", "lyrics": "I saw the leaves"}]))
    assert column(table(add.study, "words", "--where", "content=true"), "word") == ["saw", "leaves"]
    tokens = [("I", "I", "PRON"), ("saw", "saw", "VERB"), (".", ".", "PUNCT")]
    lines = "".join(f"{i + 1}\t" + "\t".join(token) + "\t_" * 6 + "\n" for i, token in enumerate(tokens))
    assert len(add(add.file("tags.conllu", "# newdoc id = s1\n" + lines))) == 1
    assert [(word["lemma"], word["class"]) for word in table(add.study, "words")] == [("i", "other"), ("saw", "verb")]


def test_csv_keeps_formulas_as_text(add):
    add(add.file("songs.csv", [{"title": "=1+1", "artist": "@home", "lyrics": "a b", "change": "-3"}]))
    assert run("table", add.study, "songs", "--format", "csv", "--columns", "title,artist,change").stdout.endswith(
        "'=1+1,'@home,-3\n"
    )
