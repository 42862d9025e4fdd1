"""The webhooks that posted recent cards. Each can edit its card with no channel permission, until its token expires."""

from collections import OrderedDict
from time import monotonic

import discord

# An interaction's token lasts 15 minutes.
TOKEN_LIFETIME_SECONDS = 14 * 60


class CardWebhooks:
    def __init__(self) -> None:
        self._entries: OrderedDict[int | None, tuple[float, discord.Webhook]] = OrderedDict()

    def __contains__(self, message_id: int | None) -> bool:
        self._remove_expired()
        return message_id in self._entries

    def add(self, message_id: int, webhook: discord.Webhook) -> None:
        self._remove_expired()
        self._entries[message_id] = monotonic() + TOKEN_LIFETIME_SECONDS, webhook

    def pop(self, message_id: int) -> discord.Webhook | None:
        """Remove and return the webhook that posted `message_id`, or None if it is unknown or has expired."""
        return self._entries.pop(message_id)[1] if message_id in self else None

    def _remove_expired(self) -> None:
        while self._entries and next(iter(self._entries.values()))[0] <= monotonic():
            self._entries.popitem(last=False)
