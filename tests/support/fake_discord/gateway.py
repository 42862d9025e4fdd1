"""The fake's websocket: shards, sessions and resuming."""

import asyncio
import json
from collections import Counter, deque
from contextlib import suppress
from itertools import count

from aiohttp import web
from discord import Intents

from tests.support.fake_discord import payloads

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11


class Session:
    def __init__(self, session_id, socket):
        self.session_id, self.socket = session_id, socket
        self._sequence_numbers, self._replay_buffer = count(1), deque(maxlen=200)

    async def dispatch(self, event, data):
        """Send `event` with `data`, and buffer the frame for replay on resume."""
        sequence = next(self._sequence_numbers)
        frame = json.dumps({"op": DISPATCH, "t": event, "s": sequence, "d": data})
        self._replay_buffer.append((sequence, frame))
        with suppress(ConnectionError):
            await self.socket.send_str(frame)

    async def resume(self, socket, last_sequence):
        self.socket = socket
        for frame in [frame for sequence, frame in self._replay_buffer if sequence > last_sequence]:
            await socket.send_str(frame)
        await self.dispatch("RESUMED", {})


class Gateway:
    def __init__(self, guilds, shards):
        self.guilds, self.shards = [payloads.get_guild_id(index) for index in range(guilds)], shards
        self.sessions = {}  # by shard
        self.counts = Counter()  # of "connect", "identify" and "resume"
        self.silent = False  # accepts connections but never sends HELLO
        self.close_code = None  # if set, IDENTIFY closes the socket with this code
        self._pending_tasks = set()

    def get_shard_id(self, guild):
        return ((guild or 0) >> 22) % self.shards

    def dispatch(self, guild, event, data):
        task = asyncio.create_task(self.sessions[self.get_shard_id(guild)].dispatch(event, data))
        self._pending_tasks.add(task)
        task.add_done_callback(self._pending_tasks.discard)

    async def drop(self, shard=0, *, resumable=True):
        session = self.sessions[shard]
        if not resumable:
            session.session_id = None
        await session.socket.close(code=4000)

    async def serve(self, request):
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        self.counts["connect"] += 1
        with suppress(ConnectionError):
            if not self.silent:
                await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41_250}})
            async for frame in socket:
                if frame.type is web.WSMsgType.TEXT:
                    await self._receive(socket, f"ws://{request.host}/gateway", **frame.json())
        return socket

    async def _receive(self, socket, url, op, d):
        if op == HEARTBEAT:
            await socket.send_json({"op": HEARTBEAT_ACK})
        elif op == IDENTIFY and self.close_code:
            await socket.close(code=self.close_code)
        elif op == IDENTIFY:
            await self._identify(socket, url, d.get("shard", [0, 1]), Intents._from_value(d["intents"]))
        elif op == RESUME:
            if session := next((item for item in self.sessions.values() if item.session_id == d["session_id"]), None):
                await session.resume(socket, d["seq"])
                self.counts["resume"] += 1
            else:
                await socket.send_json({"op": INVALID_SESSION, "d": False})

    async def _identify(self, socket, url, shard, intents):
        session = self.sessions[shard[0]] = Session(f"session-{self.counts['connect']}-{shard[0]}", socket)
        guilds = [guild for guild in self.guilds if self.get_shard_id(guild) == shard[0]]
        ready = {
            "user": payloads.build_user(payloads.APPLICATION_ID),
            "application": payloads.build_application(),
            "guilds": [{"id": str(guild), "unavailable": True} for guild in guilds],
            "session_id": session.session_id,
            "resume_gateway_url": url,
            "shard": shard,
        }
        await session.dispatch("READY", ready)
        for guild in guilds if intents.guilds else ():
            await session.dispatch("GUILD_CREATE", payloads.build_guild(guild))
        self.counts["identify"] += 1
