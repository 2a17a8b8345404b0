"""The same work through the command line, Python and HTTP, and the web app's answers, idle and during an analysis.

Usage: scripts/python bench/interfaces.py STUDY ANALYSIS,... [MODEL]. The study needs its topics.
"""

import json
import re
import shutil
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote
from urllib.request import Request, urlopen

import verselens as vl
from harness import BUILD, show, timed, verselens


def ask(url: str, path: str, body: object = None) -> bytes:
    data = None if body is None else json.dumps(body).encode()
    with urlopen(Request(f"{url}api/{path}", data, {"Content-Type": "application/json"})) as reply:
        return bytes(reply.read())


def run_job(url: str, command: str, options: dict[str, Any]) -> None:
    job = json.loads(ask(url, "job", {"command": command, "options": options}))
    while job["running"]:
        time.sleep(0.02)
        job = json.loads(ask(url, "job"))
    assert not job["failure"], job["failure"]


def main(folder: Path, analyses: list[str], model: str) -> None:
    study = vl.Study(folder, model=model)
    song = quote(study.table("topics.songs", columns="id")["id"][0].as_py())
    questions = [
        "study",
        "results/topics",
        "view/topics.songs?where=topic%3D3",
        "songs?songs=genre%3Drock",
        f"song?id={song}",
        "review",
        "songs?by=words&query=love",
        "songs?by=words&query=lighthouse+keeper",
        "songs?by=meaning&query=leaving+home",
        "songs?by=names&query=night",
    ]
    with subprocess.Popen(
        [BUILD / "verselens", "serve", folder, "--port", "0", "--model", model], stdout=subprocess.PIPE, text=True
    ) as server:
        try:
            url = re.findall(r"http\S+", server.stdout.readline() if server.stdout else "")[0]
            idle = [timed(partial(ask, url, question), 3)[0] for question in questions]
            ask(url, "job", {"command": "bias", "options": {"epochs": 1000, "run": "bench"}})
            time.sleep(5)
            for question, seconds in zip(questions, idle, strict=True):
                show(
                    question[:28],
                    idle_ms=1000 * seconds,
                    worst_busy_ms=1000 * max(timed(partial(ask, url, question))[0] for _ in range(5)),
                )
            ask(url, "job/cancel", {})
            time.sleep(1)
            for name in analyses:
                times = {}
                for way, work in [
                    ("command_line", partial(verselens, name, folder, "--model", model, "--run", "bench")),
                    ("python", partial(getattr(study, name), run="bench")),
                    ("http", partial(run_job, url, name, {"run": "bench"})),
                ]:
                    times[way] = timed(work)[0]
                    shutil.rmtree(folder / "runs/bench")
                show(name, **times)
        finally:
            server.kill()


if __name__ == "__main__":
    main(Path(sys.argv[1]), [name for name in sys.argv[2].split(",") if name], sys.argv[3] if sys.argv[3:] else "auto")
