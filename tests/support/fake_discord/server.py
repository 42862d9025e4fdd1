"""The fake's HTTP API, with fault injection."""

import asyncio
import json
from collections import Counter
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import count

from aiohttp import web

from tests.support.fake_discord import payloads
from tests.support.fake_discord.gateway import Gateway
from tests.support.fake_discord.models import Interaction, Message

TOKEN = "loopback.not-a-real.token"
POST, DEFERRED_POST, DEFERRED_EDIT, EDIT = 4, 5, 6, 7
TOO_MANY_EDITS, MISSING_PERMISSIONS = 30046, 50013


@dataclass
class Fault:
    """A fault injected into the next `times` requests to a route. With no `status`, no error is returned."""

    status: int | None = None
    code: int = 0
    times: int = 1
    applied: bool = False  # the request takes effect before it fails
    disconnect: bool = False  # the connection is closed with no response
    blocked: bool = False  # requests block until `release` is set
    triggered: asyncio.Event = field(default_factory=asyncio.Event)
    release: asyncio.Event = field(default_factory=asyncio.Event)


class ApiError(Exception):
    """An HTTP status and one of Discord's error codes."""


def build_response(body, status=200):
    headers = {"Content-Type": "application/json", "Via": "1.1 loopback"}
    return web.Response(body=json.dumps(body).encode(), status=status, headers=headers)


class FakeDiscord:
    def __init__(self, guilds, shards):
        self.url = None
        self.gateway = Gateway(guilds, shards)
        self.commands = []
        self.messages, self.interactions, self.files = {}, {}, {}  # by id
        self.archived = set()  # the ids of threads
        self.edit_limited = set()  # the ids of old messages that have been edited too often
        self.slow_uploads = set()  # the ids of channels where an upload outlasts the deadline for a first response
        self.channels = {}  # by id, as of the latest interaction in each
        self.requests = Counter()  # by route: the name of the method that serves it
        self.ids = count(1_300_000_000_000_000_000)
        self.get_latency_seconds = None  # if set, returns the delay before each request is handled
        self._faults = {}

    def get_channel(self, guild=0, number=0, **details):
        guild_id = self.gateway.guilds[guild]
        return payloads.Channel(guild_id + 1 + number, guild_id, **details)

    def list_public_messages(self, channel):
        """Return the public messages in `channel`, oldest first."""
        return [
            message for message in self.messages.values() if message.channel == channel.id and not message.ephemeral
        ]

    def inject_fault(self, route, *args, **details):
        fault = self._faults[route] = Fault(*args, **details)
        return fault

    def clear_faults(self):
        for fault in self._faults.values():
            fault.release.set()
        self._faults.clear()

    def create_interaction(self, channel, clicked, payload):
        interaction = Interaction(next(self.ids), channel, clicked)
        self.interactions[interaction.id] = interaction
        self.channels[channel.id] = channel
        identifiers = {"id": str(interaction.id), "token": interaction.token}
        self.gateway.dispatch(channel.guild, "INTERACTION_CREATE", payload | identifiers)
        return interaction

    def build_application(self):
        app = web.Application(client_max_size=11 * 2**20)
        app.router.add_get("/gateway", self.gateway.serve)
        for method, path, handler in (
            ("GET", "/api/users/@me", self.login),
            ("GET", "/api/users/@me/guilds", self.list_guilds),
            ("GET", "/api/oauth2/applications/@me", self.get_application),
            ("GET", "/api/gateway/bot", self.get_gateway),
            ("GET", "/api/applications/{app}/commands", self.list_commands),
            ("PUT", "/api/applications/{app}/commands", self.sync),
            ("POST", "/api/interactions/{id}/{token}/callback", self.callback),
            ("POST", "/api/webhooks/{app}/{token}", self.followup),
            ("PATCH", "/api/webhooks/{app}/{token}/messages/@original", self.edit_original),
            ("PATCH", "/api/webhooks/{app}/{token}/messages/{id}", self.edit_webhook_message),
            ("DELETE", "/api/webhooks/{app}/{token}/messages/@original", self.delete_original),
            ("PATCH", "/api/channels/{channel}/messages/{id}", self.edit_message),
            ("GET", "/files/{id}/{name}", self.download),
        ):
            app.router.add_route(method, path, self._wrap_handler(handler))
        return app

    def _wrap_handler(self, handler):
        async def serve(request):
            self.requests[handler.__name__] += 1
            try:
                body, files = await _read_body(request)
                if self.get_latency_seconds:
                    await asyncio.sleep(self.get_latency_seconds())
                await self._apply_fault(handler, request, body, files)
                result = handler(request, body, files)
            except ConnectionError:
                return web.Response(status=400)
            except ApiError as error:
                status, code = error.args
                retry_after = 3600 if code == TOO_MANY_EDITS else 0.05
                return build_response(
                    {"message": "Refused by the fake", "code": code, "retry_after": retry_after}, status
                )
            return web.Response(body=result) if isinstance(result, bytes) else build_response(result)

        return serve

    async def _apply_fault(self, handler, request, body, files):
        fault = self._faults.get(handler.__name__)
        if not fault or not fault.times:
            return
        # An injected permission error denies the whole message, so it also applies to the retry without the upload.
        if not (files and fault.code == MISSING_PERMISSIONS):
            fault.times -= 1
        fault.triggered.set()
        if fault.blocked:
            await fault.release.wait()
        if fault.applied:
            handler(request, body, files)
        if fault.disconnect:
            request.transport.close()
            raise ConnectionError
        if fault.status:
            raise ApiError(fault.status, fault.code)

    def login(self, request, *_):
        if request.headers.get("Authorization") != f"Bot {TOKEN}":
            raise ApiError(401, 0)
        return payloads.build_user(payloads.APPLICATION_ID)

    def list_guilds(self, request, *_):
        after_id, limit = int(request.query.get("after", 0)), int(request.query["limit"])
        guild_ids = sorted(guild_id for guild_id in self.gateway.guilds if guild_id > after_id)
        return [{"id": str(guild_id), "name": f"Server {guild_id}"} for guild_id in guild_ids[:limit]]

    def get_application(self, *_):
        return payloads.build_application()

    def get_gateway(self, request, *_):
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        return {"url": f"ws://{request.host}/gateway", "shards": self.gateway.shards, "session_start_limit": limit}

    def list_commands(self, *_):
        return self.commands

    def sync(self, _request, body, _files):
        self.commands = [
            command | {"id": next(self.ids), "application_id": payloads.APPLICATION_ID} for command in body
        ]
        return self.commands

    def callback(self, request, body, files):
        interaction, response_type = self._get_interaction(request), body["type"]
        if files and interaction.channel.id in self.slow_uploads:
            interaction.expired = True
        if interaction.expired:
            raise ApiError(404, 10062)
        if interaction.callback:
            raise ApiError(400, 40060)
        _check_upload(interaction.channel, files)
        if response_type in (POST, DEFERRED_POST):
            interaction.original = self._create_message(interaction.channel)
        elif response_type in (DEFERRED_EDIT, EDIT):
            interaction.original = interaction.clicked
        result = {"interaction": {"id": str(interaction.id)}}
        if response_type in (POST, EDIT):
            message = self._update_message(interaction, interaction.original, body["data"], files)
            if response_type == POST:
                interaction.original.notify_mentions(body["data"])
            result["interaction"]["response_message_id"] = message["id"]
            result["resource"] = {"type": response_type, "message": message}
        elif response_type == DEFERRED_POST:
            interaction.original.update(body.get("data", {}), {})
        interaction.record_response(body)
        return result

    def followup(self, request, body, files):
        interaction = self._get_acknowledged_interaction(request)
        _check_upload(interaction.channel, files)
        # The first follow-up replaces the deferred response and inherits its ephemeral flag.
        if interaction.callback["type"] == DEFERRED_POST and interaction.original and not interaction.messages:
            return self._update_message(interaction, interaction.original, body | {"flags": 0}, files)
        message = self._create_message(interaction.channel)
        payload = self._update_message(interaction, message, body, files)
        message.notify_mentions(body)
        return payload

    def edit_original(self, request, body, files):
        interaction = self._get_acknowledged_interaction(request)
        _check_upload(interaction.channel, files)
        return self._update_message(interaction, interaction.original, body, files)

    def edit_webhook_message(self, request, body, files):
        interaction, message = (
            self._get_acknowledged_interaction(request),
            self.messages.get(int(request.match_info["id"])),
        )
        return self._update_message(None, message if message in interaction.messages else None, body, files)

    def delete_original(self, request, *_):
        interaction = self._get_acknowledged_interaction(request)
        del self.messages[interaction.original.id]
        interaction.original = None

    def edit_message(self, request, body, files):
        if not self.channels[int(request.match_info["channel"])].allows_channel_edits:
            raise ApiError(403, 50001)
        return self._update_message(None, self.messages.get(int(request.match_info["id"])), body, files)

    def download(self, request, *_):
        return self.files[int(request.match_info["id"])]

    def _get_interaction(self, request):
        return self.interactions[int(request.match_info["token"].rpartition("-")[2])]

    def _get_acknowledged_interaction(self, request):
        interaction = self._get_interaction(request)
        if interaction.expired or not interaction.callback:
            raise ApiError(404, 10015)
        return interaction

    def _create_message(self, channel):
        self.archived.discard(channel.id)
        message = Message(next(self.ids), channel.id)
        self.messages[message.id] = message
        return message

    def _update_message(self, interaction, message, body, files):
        if not message or message.id not in self.messages:
            raise ApiError(404, 10008)
        if message.channel in self.archived:
            raise ApiError(400, 50083)
        if message.id in self.edit_limited:
            raise ApiError(429, TOO_MANY_EDITS)
        message.update(body, files)
        if interaction:
            interaction.record_message(message)
        return message.to_payload()


def _check_upload(channel, files):
    if files and not channel.allows_uploads:
        raise ApiError(403, MISSING_PERMISSIONS)


async def _read_body(request):
    """Return the JSON body of `request` and its uploads by file name."""
    if request.content_type != "multipart/form-data":
        return (await request.json() if request.can_read_body else None), {}
    body, files = None, {}
    async for part in await request.multipart():
        if part.filename:
            files[part.filename] = bytes(await part.read())
        else:
            body = json.loads(await part.read())
    return body, files


@asynccontextmanager
async def run_fake_discord(guilds=1, shards=1):
    discord = FakeDiscord(guilds, shards)
    runner = web.AppRunner(discord.build_application(), access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        discord.url = f"http://127.0.0.1:{runner.addresses[0][1]}"
        yield discord
    finally:
        discord.clear_faults()
        await runner.cleanup()
