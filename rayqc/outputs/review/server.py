"""Serves the review app to this machine alone, and only to whoever has its token."""

import secrets
import socket
from collections.abc import Callable
from functools import partial

import msgspec
import uvicorn
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, PlainTextResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from rayqc.errors import RayqcError
from rayqc.outputs.review.api import ANSWERS, Query, as_response
from rayqc.outputs.review.desk import Desk
from rayqc.outputs.review.edits import Edit
from rayqc.outputs.review.html import page

_HOST = "127.0.0.1"
_LARGEST_BODY = 64 << 20
_HEADERS = [
    (b"cache-control", b"no-store"),
    (b"referrer-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"x-frame-options", b"DENY"),
    (b"cross-origin-resource-policy", b"same-origin"),
]


class _Guard:
    """The token is in every address and in no cookie, which a browser would also send to this machine's other ports."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            await send({**message, "headers": [*message["headers"], *_HEADERS]} if "status" in message else message)

        refusal = self._refusal(Request(scope))
        await (PlainTextResponse(refusal, 403) if refusal else self._app)(scope, receive, send_guarded)

    def _refusal(self, request: Request) -> str | None:
        if not secrets.compare_digest(request.query_params.get("token", "").encode(), self._token):
            return "Open the address that `rayqc review` printed, with its token."
        headers = request.headers
        is_link = request.url.path == "/" and headers.get("sec-fetch-mode") == "navigate"
        is_own_site = is_link or headers.get("sec-fetch-site") in (None, "none", "same-origin")
        if not is_own_site or headers.get("origin") not in (None, f"http://{headers.get('host')}"):
            return "Requests from other sites are refused."
        return None


def _application(desk: Desk, token: str) -> Starlette:
    html = page(None)

    def ask(name: str, request: Request) -> Response:
        query = msgspec.convert(dict(request.query_params), Query, strict=False)
        return as_response(desk.read(lambda audited: ANSWERS[name](audited, query)))

    async def save(request: Request) -> Response:
        if not 0 < int(request.headers.get("content-length", 0)) <= _LARGEST_BODY:
            raise RayqcError(f"Decisions take a Content-Length of up to {_LARGEST_BODY >> 20} MB.")
        edits = msgspec.json.decode(await request.body(), type=list[Edit])
        return as_response(await run_in_threadpool(desk.save, edits))

    def refuse(request: Request, error: Exception) -> Response:
        return as_response({"error": str(error)}, 400)

    return Starlette(
        routes=[
            Route("/", lambda _: HTMLResponse(html)),
            Route("/api/listing", lambda _: as_response(desk.listing())),
            Route("/api/version", lambda _: as_response(desk.version())),
            Route("/api/decisions", save, methods=["POST"]),
            *(Route(f"/api/{name}", partial(ask, name)) for name in ANSWERS),
        ],
        # A site that points its own name at this machine still sends that name.
        middleware=[Middleware(TrustedHostMiddleware, [_HOST, "localhost"]), Middleware(_Guard, token)],
        exception_handlers={RayqcError: refuse, msgspec.DecodeError: refuse, UnicodeDecodeError: refuse},
    )


def serve(open_desk: Callable[[], Desk], port: int, on_ready: Callable[[str], None]) -> None:
    """Until it is interrupted. `on_ready` gets the address."""
    try:
        listener = socket.create_server((_HOST, port))
    except OSError as error:
        raise RayqcError(f"Port {port} is taken or not allowed. Give another --port, or none.") from error
    with listener:
        # Without this, a small reply waits 40 ms for the acknowledgement of its headers.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        desk, token = open_desk(), secrets.token_urlsafe(24)
        desk.listing()
        application = _application(desk, token)
        config = uvicorn.Config(application, lifespan="off", ws="none", log_level="error", timeout_graceful_shutdown=3)
        on_ready(f"http://{_HOST}:{listener.getsockname()[1]}/?token={token}")
        uvicorn.Server(config).run([listener])
