"""A loopback stand-in for D&D Beyond's character service."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

from aiohttp import web
from aiohttp.test_utils import TestServer

from bot.importers import dnd_beyond_download
from tests.support.character_exports import build_beyond_character


def build_response(**overrides):
    return web.json_response({"success": True, "data": build_beyond_character(**overrides)})


@asynccontextmanager
async def serve_characters(monkeypatch):
    """Serve `state.respond()` on loopback, and record each request's path in `state.paths`."""
    state = SimpleNamespace(paths=[], respond=build_response, is_answering=asyncio.Event())
    state.is_answering.set()

    async def handle_request(request):
        state.paths.append(request.path_qs)
        await state.is_answering.wait()
        return state.respond()

    app = web.Application()
    app.router.add_get("/{path:.*}", handle_request)
    async with TestServer(app, host="127.0.0.1") as http_server:
        url = f"http://127.0.0.1:{http_server.port}/character/{{character_id}}"
        monkeypatch.setattr(dnd_beyond_download, "CHARACTER_URL", url, raising=False)
        yield state
        state.is_answering.set()
