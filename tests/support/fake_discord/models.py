"""The fake's state: current messages, and each interaction with its responses."""

import asyncio
import re
import time
from dataclasses import dataclass, field

from tests.support.fake_discord import payloads

EPHEMERAL = 64
# Only a hung test waits this long.
TIMEOUT_SECONDS = 60


async def wait_until(condition):
    """Poll `condition` until its result is truthy, and return it. Raise `TimeoutError` after `TIMEOUT_SECONDS`."""
    async with asyncio.timeout(TIMEOUT_SECONDS):
        while not (result := condition()):  # noqa: ASYNC110 (much of what is awaited happens in another process)
            await asyncio.sleep(0.005)
    return result


def walk_components(components):
    for component in components:
        yield component
        yield from walk_components(component.get("components", ()))
        yield from walk_components(component[key] for key in ("component", "accessory") if key in component)


@dataclass(eq=False)
class Message:
    id: int
    channel: int
    flags: int = 0
    content: str = ""
    components: list = field(default_factory=list)
    files: dict = field(default_factory=dict)
    selections: dict = field(default_factory=dict)  # the values that clients show as chosen, by user id and `custom_id`
    notified: set = field(default_factory=set)  # user ids

    def notify_mentions(self, body):
        """Record the users whom creating this message with `body` notifies. An edit notifies no one."""
        allowed = {int(user) for user in body.get("allowed_mentions", {}).get("users", ())}
        self.notified = allowed & {int(user) for user in re.findall(r"<@(\d+)>", self.text)}

    def update(self, body, files):
        self.selections.clear()
        self.flags = (self.flags & EPHEMERAL) | (body.get("flags") or 0)
        self.content = body.get("content", self.content) or ""
        self.components = body.get("components", self.components)
        if files or "attachments" in body:
            self.files = files

    @property
    def ephemeral(self):
        return bool(self.flags & EPHEMERAL)

    @property
    def text(self):
        texts = (part.get("content") for part in walk_components(self.components))
        return "\n".join(filter(None, (self.content, *texts)))

    @property
    def custom_ids(self):
        """Return each `custom_id`, keyed by button label or select placeholder."""
        parts = (part for part in walk_components(self.components) if "custom_id" in part)
        return {part.get("label") or part.get("placeholder"): part["custom_id"] for part in parts}

    def list_option_values(self, placeholder):
        menu = next(part for part in walk_components(self.components) if part.get("placeholder") == placeholder)
        return [option["value"] for option in menu["options"]]

    def to_payload(self):
        return {
            "id": str(self.id),
            "channel_id": str(self.channel),
            "author": payloads.build_user(payloads.APPLICATION_ID),
            "type": 0,
            "flags": self.flags,
            "content": self.content,
            "components": self.components,
        }


class Interaction:
    def __init__(self, interaction_id, channel, clicked):
        self.id, self.channel, self.clicked = interaction_id, channel, clicked
        self.token = f"interaction-token-{interaction_id}"
        self.original = None  # the message that the initial response created or refers to
        self.messages = []  # every message posted or edited, in order
        self.callback = None  # the initial response's JSON
        self.expired = False
        self.sent_at, self.responded_at = time.perf_counter(), None
        self.last_message_at = None
        self._responded, self._replied = asyncio.Event(), asyncio.Event()

    def record_response(self, callback):
        self.callback, self.responded_at = callback, time.perf_counter()
        self._responded.set()

    def record_message(self, message):
        self.messages.append(message)
        self.last_message_at = time.perf_counter()
        self._replied.set()

    async def wait_for_response(self):
        """Return the initial response's JSON, which may be a deferral, a modal or autocomplete choices."""
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await self._responded.wait()
        return self.callback

    async def wait_for_followup(self):
        """Return the first message other than the clicked one that was posted or edited."""
        return await wait_until(
            lambda: next((message for message in self.messages if message is not self.clicked), None)
        )

    async def wait_for_reply(self):
        """Return the first message that was posted or edited, after any deferral."""
        async with asyncio.timeout(TIMEOUT_SECONDS):  # Python 3.11's `wait_for` can lose a cancellation
            await self._replied.wait()
        return self.messages[0]
