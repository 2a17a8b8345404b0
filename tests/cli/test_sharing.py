import re

import pyarrow.parquet as pq
from product import example_songs, run, table


def test_what_is_shared_has_no_lyrics_and_repeats_the_results(study, tiny, tmp_path):
    run("report", study, "--share")
    lines = {line for song in example_songs() for line in song["lyrics"].lower().splitlines() if len(line) > 20}
    ordinary = (study / "report.html").read_text(encoding="utf-8").lower()
    assert "this report quotes lyrics" in ordinary
    shared = "".join(
        str(pq.ParquetFile(path).read().to_pydict())
        if path.suffix == ".parquet"
        else path.read_text(encoding="utf-8").split("<script>")[0]
        for path in (study / "share").iterdir()
    ).lower()
    assert lines & set(re.split(r'["\']|\\n', ordinary))
    assert not lines & set(re.split(r'["\']|\\n', shared))
    assert str(tmp_path.parent).lower() not in shared
    for name, result in [
        ("bias", "bias.scores"),
        ("communities", "communities.songs"),
        ("topics", "topics.songs"),
        ("drift", "drift.trend"),
    ]:
        assert (
            "(unchanged)" in run(name, study, "--config", study / f"share/{name}.toml", "--model", tiny.folder).stdout
        )
        assert pq.ParquetFile(study / f"share/{result}.parquet").read().to_pylist() == table(study, result)
