import pytest
from product import EXAMPLE, QUICK, refused, table
from webapp import served


def test_http_gives_the_command_lines_tables(analysed, tiny, tmp_path):
    with served(tmp_path / "s", "--model", tiny.folder, "--config", QUICK) as app:
        assert app.ask("/api/upload?name=songs.csv", EXAMPLE.read_bytes()) == (200, {"upload": "songs.csv"})
        assert app.ask("/api/preview?upload=songs.csv")[1]["roles"]["lyrics"] == "lyrics"
        assert app.run(command="analyze", upload="songs.csv")["failure"] == ""
        for name in ("songs", "topics.songs", "communities.songs", "bias.scores", "explicit.metrics", "drift.trend"):
            assert app.ask(f"/api/tables/{name}") == (200, table(analysed, name))
        assert app.ask("/api/songs?query=the+sea&by=meaning&songs=genre%3Drock")[1]["rows"] == 40


def test_a_job_can_be_cancelled_and_loses_nothing(study):
    before = table(study, "bias.scores")
    with served(study) as app:
        assert app.ask("/api/job", {"command": "bias", "options": {"epochs": 1000, "runs": 1000}})[1]["running"]
        assert "still running" in app.ask("/api/job", {"command": "overview"})[1]["error"]
        assert app.ask("/api/tables/bias.scores")[1] == before
        app.ask("/api/job/cancel", {})
        assert app.finish()["failure"].startswith("cancelled")
    assert table(study, "bias.scores") == before


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "example.test"},
        {"Host": "127.0.0.1.example.test"},
        {"Origin": "http://example.test"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec_Fetch_Site": "cross-site"},
    ],
)
def test_other_sites_are_refused(analysed, headers):
    with served(analysed) as app:
        assert app.ask("/api/study", **headers)[0] == app.ask("/api/screen", {"lyrics": "la"}, **headers)[0] == 403
        assert app.ask("/api/study", Origin=app.url)[0] == 200


def test_nothing_outside_the_study_is_reached(study, tmp_path):
    (tmp_path / "secret.csv").write_text("title,lyrics\nhush,hush now\n")
    with served(study) as app:
        for path in (
            "/../secret.csv",
            "/study.json",
            "/api/tables/..%2Fsecret",
            "/api/preview?upload=../../secret.csv",
            "/api/results/..",
            "/api/tables/topics.songs?run=../..",
        ):
            assert app.ask(path)[0] in (400, 404)
        assert app.ask("/api/upload?name=../x.csv", b"")[0] == 400
        assert app.ask("/api/upload?name=x.csv", b"", Content_Length=str(2**31))[0] == 413
        assert app.ask("/api/job", b"{")[0] == app.ask("/api/job", {"command": "encode"})[0] == 400
        for command, name in [
            ("bias", "pretrained"),
            ("analyze", "drift.llm_url"),
            ("analyze", "output"),
            ("topics", "model"),
            ("topics", "config"),
        ]:
            assert (
                "names a file or a server"
                in app.run(command=command, options={name: str(tmp_path / "secret.csv")})["failure"]
            )
        assert "cannot listen" in refused("serve", study, "--port", app.port, status=1)
