"""A loopback server that speaks the part of the Hugging Face Hub's protocol that reading a dataset uses."""

import hashlib
import json
import re
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

TOKEN = "hf_never_in_a_lake_or_log"
SIGNATURE = "signed-and-secret"
COMMIT = "0" * 40


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def answer(self, status, body=b"", **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in (headers | {"Content_Length": len(body)}).items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        self.wfile.write(body)

    def do_GET(self):
        hub, url = self.server, urlsplit(self.path)
        path = unquote(url.path)
        hub.requests.append((path, self.headers.get("Range")))
        if status := hub.fault(path, self.headers.get("Range")):
            return self.answer(status, RateLimit='"api";r=0;t=0', Retry_After=0)
        if path.startswith("/cdn/"):
            commit, _, name = path.removeprefix("/cdn/").partition("/")
            return self.send_file(hub.commits[commit] / name)
        if self.headers.get("Authorization") != f"Bearer {TOKEN}" or "/org/robot" not in path:
            return self.answer(404, X_Error_Code="RepoNotFound")
        if file := re.fullmatch(r"/datasets/org/robot/resolve/(\w{40})/(.*)", path):
            return self.answer(302, Location=f"{hub.url}/cdn/{file[1]}/{file[2]}?Signature={SIGNATURE}")
        if tree := re.fullmatch(r"/api/datasets/org/robot/tree/(\w{40})/?(.*)", path):
            return self.send_tree(hub.commits[tree[1]], tree[2], url)
        if path.endswith("/refs"):
            refs = [{"name": name, "ref": name, "targetCommit": commit} for name, commit in hub.refs.items()]
            return self.answer(200, {"branches": refs[:1], "tags": refs[1:], "converts": []})
        revision = path.partition("/revision/")[2] or "main"
        if (commit := hub.refs.get(revision, revision)) not in hub.commits:
            return self.answer(404, X_Error_Code="RevisionNotFound")
        return self.answer(200, {"id": "org/robot", "sha": commit})

    def send_file(self, file):
        content = file.read_bytes()
        if span := re.fullmatch(r"bytes=(\d+)-(\d*)", self.headers.get("Range", "")):
            return self.answer(206, content[int(span[1]) : int(span[2] or len(content)) + 1])
        return self.answer(200, content)

    def send_tree(self, root, name, url):
        if not (folder := root / name).is_dir():
            return self.answer(404, X_Error_Code="EntryNotFound")
        query = parse_qs(url.query)
        recursive, start = query["recursive"][0].lower(), int(query.get("cursor", [0])[0])
        paths = sorted(folder.rglob("*") if recursive == "true" else folder.iterdir())
        page = self.server.page
        entries = [
            {
                "type": "file" if path.is_file() else "directory",
                "path": str(path.relative_to(root)),
                "size": path.stat().st_size,
                "oid": hashlib.sha1(path.read_bytes() if path.is_file() else b"").hexdigest(),
            }
            for path in paths[start : start + page]
        ]
        following = f'<{self.server.url}{url.path}?recursive={recursive}&cursor={start + page}>; rel="next"'
        return self.answer(200, entries, **({"Link": following} if start + page < len(paths) else {}))


@contextmanager
def serving(folder):
    """Serves `folder` as org/robot. `fault` may return a status to answer a request with."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as hub:
        hub.commits, hub.refs, hub.page = {COMMIT: folder}, {"main": COMMIT}, 3
        hub.requests, hub.fault = [], lambda path, span: None
        hub.url = f"http://127.0.0.1:{hub.server_port}"
        threading.Thread(target=hub.serve_forever, daemon=True).start()
        yield hub
        hub.shutdown()
