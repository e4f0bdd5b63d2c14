"""`rayqc review` in a process of its own, and decisions made without one."""

import http.client
import json
import subprocess
from contextlib import closing, contextmanager
from urllib.parse import urlencode, urlsplit

import rayqc
from rayqc.outputs.review.desk import Desk
from rayqc.outputs.review.edits import Edit
from tests.support.helpers import command


class Server:
    def __init__(self, process):
        self.process = process
        self.url = process.stdout.readline().split()[-1]
        self.host, self.token = urlsplit(self.url).netloc, self.url.partition("token=")[2]

    def at(self, **view):
        return f"{self.url}#{urlencode(view, doseq=True)}"

    def request(self, path, body=None, headers=None, **query):
        """The status and the body."""
        with closing(http.client.HTTPConnection(self.host, timeout=60)) as connection:
            target = f"{path}?{urlencode({'token': self.token} | query)}"
            connection.request("GET" if body is None else "POST", target, body, headers or {})
            response = connection.getresponse()
            return response.status, response.read()

    def save(self, *edits):
        return self.request("/api/decisions", json.dumps(edits))


@contextmanager
def reviewing(lake, *options):
    arguments = command("review", "--lake", lake, "--no-browser", *options)
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.kill()


def edit(episode, value, subject="episode", dataset="robot", **fields):
    return {"dataset": dataset, "episode_index": episode, "subject": subject, "value": value, **fields}


def decide(*edits):
    Desk(rayqc.open_lake()).save([Edit(**each) for each in edits])
