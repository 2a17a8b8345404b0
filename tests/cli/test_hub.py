"""Downloads, from a stand-in for the hub on the loopback address."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from product import EXAMPLE, encode, refused

COMMIT = "c" * 40
WEIGHTS = "model.safetensors"


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, headers, body=b""):
        self.send_response(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body)

    def do_HEAD(self):
        self.do_GET()

    def do_GET(self):
        hub = self.server
        hub.requests.append((self.command, self.path, dict(self.headers)))
        if self.path.startswith("/old/name/"):
            return self.reply(307, {"Location": self.path.replace("/old/name/", "/some/model/")})
        if self.path == "/store":
            return self.send_weights()
        path = hub.folder / self.path.split("/", 5)[-1]
        if not self.path.startswith("/some/model/"):
            return self.reply(401, {})
        if not path.is_file():
            return self.reply(404, {"X-Error-Code": "EntryNotFound"})
        body = path.read_bytes()
        if path.name == WEIGHTS:
            linked = {"X-Linked-Etag": f'"{hashlib.sha256(body).hexdigest()}"', "X-Linked-Size": len(body)}
            return self.reply(
                302, linked | {"X-Repo-Commit": COMMIT, "Location": f"http://localhost:{hub.server_port}/store"}
            )
        etag = hashlib.sha1(b"blob %d\0" % len(body) + body).hexdigest()
        return self.reply(200, {"X-Repo-Commit": COMMIT, "ETag": f'W/"{etag}"'}, body)

    def send_weights(self):
        body = (self.server.folder / WEIGHTS).read_bytes()
        fault = self.server.faults.pop(0) if self.server.faults else None
        start = 0 if fault == "no ranges" else int(self.headers.get("Range", "bytes=0-")[6:-1])
        if fault == "busy":
            return self.reply(429, {"Retry-After": 0})
        sent = {"cut": body[start:][:1000], "garbled": body[start:][::-1]}.get(fault, body[start:])
        return self.reply(206 if start else 200, {"Content-Length": len(body) - start}, sent)


@pytest.fixture
def hub(tiny, monkeypatch):
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.folder, server.requests, server.faults = tiny.folder, [], []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("no_proxy", "*")
    monkeypatch.delenv("HF_HUB_OFFLINE")
    yield server
    server.shutdown()
    server.server_close()


@pytest.mark.parametrize("name", ["some/model", "old/name"])
def test_a_download_fills_the_standard_cache_and_is_not_repeated(hub, tiny, tmp_path, name):
    assert (encode(["a boat"], name, tmp_path) == encode(["a boat"], tiny.folder, tmp_path)).all()
    cached = tmp_path / "hf/hub" / f"models--{name.replace('/', '--')}"
    assert (cached / "refs/main").read_text() == COMMIT
    assert (cached / "snapshots" / COMMIT / "1_Pooling/config.json").resolve().parent == (cached / "blobs").resolve()
    hub.requests.clear()
    encode(["a boat"], name, tmp_path)
    assert hub.requests == []


@pytest.mark.parametrize("faults", [["cut", "busy"], ["cut", "no ranges"]])
def test_a_broken_download_resumes(hub, tmp_path, faults):
    hub.faults = faults
    assert encode(["a"], "some/model", tmp_path).shape == (1, 64)
    assert [headers.get("Range") for _, path, headers in hub.requests if path == "/store"][:2] == [None, "bytes=1000-"]


def test_the_token_goes_to_the_hub_alone(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "secret")
    encode(["a"], "some/model", tmp_path)
    assert {(path == "/store", headers.get("Authorization")) for _, path, headers in hub.requests} == {
        (False, "Bearer secret"),
        (True, None),
    }


def test_failures_name_the_remedy_and_leave_no_study(hub, tmp_path):
    analyze = ("analyze", EXAMPLE, "-o", tmp_path / "new/study", "--model")
    assert "HF_TOKEN" in refused(*analyze, "other/model")
    hub.faults = ["garbled"]
    assert "arrived damaged" in refused(*analyze, "some/model", status=1)
    hub.shutdown()
    hub.server_close()
    assert "Check the network" in refused(*analyze, "some/model", status=1)
    assert not (tmp_path / "new").exists()
