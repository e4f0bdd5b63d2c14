"""A server on loopback that speaks OpenAI's chat protocol."""

import json
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread


@contextmanager
def chat_server(answer):
    """`answer` takes a request and returns the reply's text, or a status to fail with."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            server.requests.append(request | {"path": self.path, "key": self.headers["Authorization"]})
            reply = answer(request)
            is_refused = isinstance(reply, int)
            choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", "content": reply}}
            refusal = {"error": {"message": f"refused {self.headers['Authorization']}"}}
            body = json.dumps(refusal if is_refused else {"object": "chat.completion", "choices": [choice]}).encode()
            self.send_response(reply if is_refused else 200)
            for header in {
                "Content-Type": "application/json",
                "Content-Length": len(body),
                "Retry-After": 0.01,
            }.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/v1"
        Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()
