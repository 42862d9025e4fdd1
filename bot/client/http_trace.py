"""Stops discord.py from retrying an edit that Discord will keep refusing."""

from types import SimpleNamespace

import aiohttp
import discord
from discord.http import json_or_text

TOO_MANY_EDITS = 30046


def build_http_trace() -> aiohttp.TraceConfig:
    """Return a trace that raises `HTTPException` for error 30046.

    Discord sends that error with status 429, on which discord.py sleeps and retries past the interaction's deadline.
    """
    trace = aiohttp.TraceConfig()
    trace.on_request_end.append(_raise_on_edit_limit)
    return trace


async def _raise_on_edit_limit(
    _session: aiohttp.ClientSession, _context: SimpleNamespace, params: aiohttp.TraceRequestEndParams
) -> None:
    if params.response.status == 429:
        body = await json_or_text(params.response)
        if isinstance(body, dict) and body.get("code") == TOO_MANY_EDITS:
            raise discord.HTTPException(params.response, body)
