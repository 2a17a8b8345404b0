import base64

import pytest
from product import column, contents, example_songs, refused, rows, run, table, write_csv
from servers import serving

TRACKS = [
    {"artist": "The Kettles", "title": "Rain", "duration": "3:20"},
    {"artist": "The Kettles", "title": "Rain (Radio Edit)", "duration": "2:50"},
    {"artist": "Héron feat. Orchard", "title": "Snow & Sleet", "duration": ""},
    {"artist": "Nobody", "title": "Nothing", "duration": "100"},
    {"artist": "The Kettles", "title": "Interlude", "duration": "61000"},
]
NOT_FOUND = (404, {"message": "Failed to find specified track", "name": "TrackNotFound", "statusCode": 404})


@pytest.fixture
def listed(tmp_path):
    run("import", write_csv(tmp_path / "list.csv", TRACKS), "-o", tmp_path / "s")
    return tmp_path / "s"


def enrich(study, service, url, *options, status=0):
    return run("enrich", study, "--from", service, "--url", url, "--pause", 0, *options, status=status)


def record(title, artist, seconds, plain=None, synced=None, instrumental=False):
    return {
        "trackName": title,
        "artistName": artist,
        "duration": seconds,
        "plainLyrics": plain,
        "syncedLyrics": synced,
        "instrumental": instrumental,
    }


def lrclib(request):
    album = record(
        "Rain",
        "The Kettles",
        201.0,
        "x",
        "[00:10.00] The rain is on the roof again\n[00:20.00] \n[01:00.00] And I don't give a shit",
    )
    known = {
        "Rain": album,
        "Rain (Radio Edit)": album,
        "Interlude": record("Interlude", "Kettles", 61, instrumental=True),
    }
    if request.path == "/api/get":
        return known.get(request.query["track_name"], NOT_FOUND)
    return [
        album,
        record("Snow and Sleet", "Heron", 90),
        record("Snow and Sleet", "Heron", None, "The snow is on the hill and in the lane"),
    ]


def test_a_stations_route(listed):
    with serving(lrclib) as (url, seen):
        assert "3 of 5" in enrich(listed, "lrclib", url).stdout
        asked = len(seen)
        enrich(listed, "lrclib", url)
    assert len(seen) == asked, "Replies are cached."
    assert seen[0].query["duration"] == "200"
    assert seen[0].headers["User-Agent"].startswith("verselens/")
    found = rows("screen", "--study", listed)
    assert column(found, "verdict") == ["explicit", "no_lyrics", "clean", "no_lyrics", "no_lyrics"], (
        "A radio edit does not get the album's lyrics."
    )
    assert "at 01:00.00" in found[0]["evidence"]
    assert (found[0]["source"], found[4]["evidence"]) == ("lrclib", "instrumental")


def test_imported_lyrics_outrank_fetched_ones(listed, tmp_path):
    with serving(lrclib) as (url, _):
        enrich(listed, "lrclib", url)
    run("import", write_csv(tmp_path / "own.csv", [TRACKS[0] | {"lyrics": "Our own words for the rain"}]), "-o", listed)
    assert [(row["lyrics"], row["lyrics_source"]) for row in table(listed, "songs", "--where", "title=Rain")] == [
        ("Our own words for the rain", "input")
    ]


def test_lastfm(listed, monkeypatch):
    assert "LASTFM_API_KEY" in refused("enrich", listed, "--from", "lastfm")
    monkeypatch.setenv("LASTFM_API_KEY", "sesame")
    limited = [{"error": 29, "message": "Rate limit"}]

    def answer(request):
        artist, track = request.query["artist"], request.query.get("track")
        if request.query["api_key"] != "sesame":
            return {"error": 10, "message": f"Invalid key {request.query['api_key']}"}
        if limited or artist == "Nobody":
            return limited.pop() if limited else {"error": 6, "message": "Not found"}
        tags = {
            "Rain": [
                {"name": "seen live", "count": 100},
                {"name": "Hip-Hop", "count": "80"},
                {"name": "jazz", "count": 1},
            ],
            None: {"name": "Indie Rock", "count": 100},
        }
        return {
            "toptags": {"tag": tags.get(track, []), "@attr": {"artist": artist} | ({"track": track} if track else {})}
        }

    with serving(answer) as (url, _):
        enrich(listed, "lastfm", url)
        monkeypatch.setenv("LASTFM_API_KEY", "wrongkey")
        message = enrich(listed, "lastfm", url, "--refresh", status=2).stderr
    assert "refused the key" in message
    assert "wrongkey" not in message
    assert column(table(listed, "songs"), "genre") == ["rap", "rock", "rock", None, "rock"]
    assert not any(content and b"sesame" in content for content in contents(listed).values())


def spotify(flags, faults):
    """`faults` are replies that come first, by the number of the search."""
    searches = []

    def answer(request):
        if request.path == "/api/token":
            assert request.headers["Authorization"] == "Basic " + base64.b64encode(b"id:hush").decode()
            assert request.body == "grant_type=client_credentials"
            return {"access_token": "token", "expires_in": 3600}
        searches.append(request)
        assert (request.headers["Authorization"], request.query["limit"]) == ("Bearer token", "10")
        items = [
            {"name": name, "artists": [{"name": artist}], "duration_ms": ms, "explicit": flag}
            for name, artist, ms, flag in flags
        ]
        return faults.pop(len(searches), {"tracks": {"items": items}})

    return answer


@pytest.fixture
def spotify_keys(monkeypatch):
    monkeypatch.setenv("SPOTIFY_CLIENT_ID", "id")
    monkeypatch.setenv("SPOTIFY_CLIENT_SECRET", "hush")


def test_spotify_waits_signs_in_again_and_resumes(listed, spotify_keys):
    flags = [
        ("Rain", "The Kettles", 200400, True),
        ("Rain - Radio Edit", "The Kettles", 170000, False),
        ("Snow & Sleet", "Heron", 1, True),
        ("Snow & Sleet", "Heron", 1, False),
    ]
    quota = (429, {"error": {"status": 429, "reason": "QUOTA_EXCEEDED"}}, {"Retry-After": 60})
    with serving(spotify(flags, {1: (429, {}, {"Retry-After": 0}), 3: (401, {}), 5: quota})) as (url, seen):
        assert "in 60 seconds" in enrich(listed, "spotify", url, status=1).stderr
        assert column(table(listed, "songs"), "explicit_source") == ["spotify", "spotify", None, None, None]
        assert "both an explicit and a clean version" in enrich(listed, "spotify", url).stdout
    assert [request.path for request in seen].count("/v1/search") == 8
    assert column(table(listed, "songs"), "explicit") == [True, False, None, None, None]


def test_spotifys_labels_train_only_on_request(tmp_path, spotify_keys):
    songs = [song | {"title": song["id"]} for song in example_songs()[:160]]
    run("import", write_csv(tmp_path / "s.csv", songs), "-o", tmp_path / "s", "--column", "explicit=")
    with serving(spotify([(song["title"], song["artist"], 1, song["explicit"] == "true") for song in songs], {})) as (
        url,
        _,
    ):
        enrich(tmp_path / "s", "spotify", url)
    assert "--spotify-labels" in refused("explicit", tmp_path / "s")
    run("explicit", tmp_path / "s", "--spotify-labels", "--trees", 2)
    assert set(column(table(tmp_path / "s", "explicit.songs"), "label_source")) == {"spotify"}
