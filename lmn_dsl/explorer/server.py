"""Serves the page and its socket on the loopback interface, to a browser that has the token."""

import asyncio
import base64
import hashlib
import json
import secrets
import socket
from collections.abc import Callable
from importlib.resources import files

import uvicorn
from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, PlainTextResponse
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocket, WebSocketDisconnect

from ..base.errors import ArgumentError
from ..report.json_values import Json
from .conversation import Conversation
from .front_end import front_end
from .sources import CircuitSource
from .state import PageState

_LOOPBACK = "127.0.0.1"
_HTTP_PORT = 80  # which a browser leaves out of Host and Origin


class _Gatekeeper:
    """Host is checked against DNS rebinding, Origin against other pages, and the token against other users."""

    def __init__(self, app: ASGIApp, token: str, port: int) -> None:
        self._app = app
        self._token = token.encode()
        self._hosts = {name if port == _HTTP_PORT else f"{name}:{port}" for name in (_LOOPBACK, "localhost")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(HTTPConnection(scope))
        if refusal is None:
            await self._app(scope, receive, send)
        elif scope["type"] == "websocket":
            await WebSocket(scope, receive, send).close()  # before it is accepted, which gives status 403
        else:
            await PlainTextResponse(refusal, 403)(scope, receive, send)

    def _refusal(self, connection: HTTPConnection) -> str | None:
        host = connection.headers.get("host")
        if host not in self._hosts:
            return "The explorer answers only at the address that it printed."
        if connection.headers.get("origin") not in (None, f"http://{host}"):
            return "The explorer answers only its own page."
        if not secrets.compare_digest(connection.query_params.get("token", "").encode(), self._token):
            return "The token is missing or old. Open the whole address that `lmndsl explore` printed."
        return None


def _application(source: CircuitSource, start: PageState, token: str, port: int) -> Starlette:
    script = front_end("socket.js")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    page = (files(__package__) / "static" / "page.html").read_text("utf-8").replace("SCRIPT", script)
    headers = {
        "Content-Security-Policy": f"default-src 'none'; script-src 'sha256-{digest}'; style-src 'unsafe-inline'; "
        "connect-src 'self'; img-src data:; frame-ancestors 'none'",
        "Referrer-Policy": "no-referrer",
        "Cache-Control": "no-store",
    }

    async def show_page(request: Request) -> HTMLResponse:
        return HTMLResponse(page, headers=headers)

    async def converse(websocket: WebSocket) -> None:
        await websocket.accept()
        loop = asyncio.get_running_loop()
        replies = asyncio.Queue[str]()

        def send(reply: Json) -> None:
            loop.call_soon_threadsafe(replies.put_nowait, json.dumps(reply))

        async def pass_replies_on() -> None:
            while True:
                await websocket.send_text(await replies.get())

        conversation = Conversation(source, start, send)
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(pass_replies_on())
                while True:
                    conversation.receive(await websocket.receive_json())
        except* WebSocketDisconnect:
            pass
        except* (ValueError, KeyError):
            await websocket.close(1003, "a request must be JSON text")
        finally:
            conversation.close()

    routes = [Route("/", show_page), WebSocketRoute("/socket", converse)]
    return Starlette(routes=routes, middleware=[Middleware(_Gatekeeper, token, port)])


def server_for(source: CircuitSource, start: PageState, token: str, port: int) -> uvicorn.Server:
    config = uvicorn.Config(
        _application(source, start, token, port),
        log_config=None,
        lifespan="off",
        proxy_headers=False,
        ws="websockets-sansio",
        ws_per_message_deflate=False,
    )
    return uvicorn.Server(config)


def serve(source: CircuitSource, start: PageState, port: int, announce: Callable[[str], None]) -> None:
    """Runs until Ctrl-C. `announce` gets the address once connections to it are taken."""
    try:
        listener = socket.create_server((_LOOPBACK, port))
    except OSError as error:
        raise ArgumentError(f"cannot listen on port {port}: {error.strerror}; --port 0 picks a free one") from None
    with listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or a second reply waits 40 ms for an ACK
        port = listener.getsockname()[1]
        token = secrets.token_urlsafe(24)
        server = server_for(source, start, token, port)
        announce(f"http://{_LOOPBACK}:{port}/?token={token}")
        server.run([listener])
