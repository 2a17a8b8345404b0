"""Runs `verselens serve`."""

import http.client
import json
import re
import subprocess
import time
from contextlib import contextmanager

from product import BINARY


class App:
    def __init__(self, port):
        self.port, self.url = port, f"http://127.0.0.1:{port}"

    def ask(self, path, body=None, **headers):
        """The status and the reply, as JSON if it is that."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        named = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("GET" if body is None else "POST", path, data, {"Content-Type": "application/json"} | named)
        response = connection.getresponse()
        content = response.read()
        connection.close()
        return response.status, json.loads(content) if response.getheader(
            "Content-Type"
        ) == "application/json" else content

    def finish(self):
        while (job := self.ask("/api/job")[1])["running"]:
            time.sleep(0.02)
        return job

    def run(self, **request):
        assert self.ask("/api/job", request)[0] == 200
        return self.finish()


@contextmanager
def served(study, *options):
    with subprocess.Popen(
        [BINARY, "serve", study, "--port", "0", *map(str, options)], stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield App(int(re.search(r":(\d+)/", process.stdout.readline())[1]))
            assert process.poll() is None
        finally:
            process.kill()
