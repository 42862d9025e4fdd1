"""Publishes saved steps to their channel.

A step is saved before it is published, and publishing can fail. So each climb records its last published revision, and
every card announces all later steps.
"""

import asyncio
import logging
import sqlite3
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple
from weakref import WeakValueDictionary

import discord

from bot.client import responses
from bot.client.card_webhooks import CardWebhooks
from bot.client.http_trace import TOO_MANY_EDITS
from bot.client.responses import Interaction
from bot.rendering.image import RenderedImage
from bot.services.climbs import ClimbService
from bot.storage.climbs import ClimbRecord, StepRecord
from bot.views.climb_card import build_card, build_retired_card, build_retired_copy, render_card_image
from bot.views.components import Message, copy_message
from rules.actions import End
from rules.errors import UserError
from rules.events import Fell, Prompted, RoundClosed, Undone

log = logging.getLogger(__name__)

UNEDITABLE_ERROR_CODES = (responses.UNKNOWN_MESSAGE, responses.THREAD_ARCHIVED, TOO_MANY_EDITS)
# A delivery holds its climb's lock, so one that hangs would block every player.
DELIVERY_TIMEOUT_SECONDS = 10
NEW_CARD_EVENTS = (RoundClosed, Fell, Undone, End, Prompted)  # a mention notifies only in a new message
STALE_NOTICE = "-# That button was from an earlier moment, so nothing has changed. This is where the climb stands."
DELIVERY_ERROR = "That was saved, but Discord did not take the card. /climb status shows what happened."

# Drawing holds the GIL, so a second thread would only compete with the event loop for it.
_RENDER_EXECUTOR = ThreadPoolExecutor(1, "piton-renderer")


class _Delivery(NamedTuple):
    message_id: int | None  # of the live card
    first_revision: int  # the first revision that the live card announces
    old_steps: Sequence[StepRecord] | None  # the old card's steps, if it has yet to be retired


class CardPublisher:
    def __init__(self, climbs: ClimbService) -> None:
        self._climbs = climbs
        self._locks: WeakValueDictionary[int, asyncio.Lock] = WeakValueDictionary()  # only those held or awaited
        self._webhooks = CardWebhooks()

    async def publish_card(
        self, interaction: Interaction, record: ClimbRecord, *, stale_revision: int | None = None
    ) -> None:
        """Publish the unpublished steps of `record`.

        If there are none and `stale_revision` is given, send an ephemeral card with the steps after that revision.
        """
        await _retire_if_superseded(interaction, record)
        # Deliveries for one climb are serialized, so that a slow edit cannot overwrite a newer one.
        responses.set_expected_visibility(interaction, ephemeral=False)
        if record.id in self._locks:
            await responses.try_defer(interaction)
        async with self._locks.setdefault(record.id, asyncio.Lock()):
            record = self._climbs.find_by_id(record.channel_id, record.id) or record
            # Another interaction may have published this step already. A slash command always posts a card.
            must_deliver = record.published_revision < record.revision or not interaction.message
            old_steps = await self._deliver_with_timeout(interaction, record) if must_deliver else None
        if old_steps is not None:
            await self._try_edit_last_card(interaction, record, build_retired_card(record, old_steps))
        elif stale_revision is not None and not must_deliver:
            missed_steps = self._climbs.list_steps(record, max(stale_revision + 1, record.card_first_revision))
            await responses.send_message(
                interaction, build_card(record, missed_steps, preface=STALE_NOTICE), ephemeral=True
            )
        else:
            await responses.try_defer(interaction)  # unanswered if another interaction published its step

    async def publish_replacement(self, interaction: Interaction, ended: ClimbRecord, started: ClimbRecord) -> None:
        """Publish `started`, and the summary of `ended`: in its last card if that is editable, or else in a new one."""
        if not (ended.message_id in self._webhooks or _can_edit_old_cards(interaction)):
            await self.publish_card(interaction, ended)
            await self.publish_card(interaction, started)
            return
        await self.publish_card(interaction, started)
        summary = build_card(ended, self._climbs.list_steps(ended, ended.card_first_revision))
        if not await self._try_edit_last_card(interaction, ended, summary):
            await self.publish_card(interaction, ended)

    async def _deliver_with_timeout(self, interaction: Interaction, record: ClimbRecord) -> Sequence[StepRecord] | None:
        try:
            async with asyncio.timeout(DELIVERY_TIMEOUT_SECONDS):
                delivery = await self._deliver_card(interaction, record)
        except responses.REQUEST_ERRORS as error:
            log.warning("Could not show climb %d: %r", record.id, error)
            raise UserError(DELIVERY_ERROR) from error
        await self._mark_published(record, delivery)  # outside the timeout: a slow disk is no failure to deliver
        return delivery.old_steps

    async def _deliver_card(self, interaction: Interaction, record: ClimbRecord) -> _Delivery:
        """Edit the live card or post a new one."""
        steps = self._climbs.list_steps(record, record.card_first_revision)
        published = [step for step in steps if step.revision <= record.published_revision]
        unpublished = steps[len(published) :]
        is_from_card = interaction.message is not None and interaction.message.id == record.message_id
        needs_new_card = any(isinstance(event, NEW_CARD_EVENTS) for step in unpublished for event in step.events)
        edits_in_place = is_from_card and not needs_new_card
        if edits_in_place and await _try_edit_card(interaction, await _render_card(interaction, record, steps)):
            return _Delivery(record.message_id, record.card_first_revision, None)
        # Without the old card's webhook, responding to the click is the only reliable way to edit it.
        retires_first = is_from_card and needs_new_card and record.message_id not in self._webhooks
        if retires_first:
            await _try_edit_card(interaction, build_retired_card(record, published))
        message_id = await responses.send_message(interaction, await _render_card(interaction, record, unpublished))
        if message_id:
            self._webhooks.add(message_id, interaction.followup)
        old_steps = published if record.message_id and not retires_first else None
        return _Delivery(message_id, record.published_revision + 1, old_steps)

    async def _try_edit_last_card(self, interaction: Interaction, record: ClimbRecord, message: Message) -> bool:
        """Replace the last card of `record` with `message` from outside that card, and return whether it succeeded."""
        if not record.message_id:
            return False
        content: dict[str, Any] = {
            "view": message.view,
            "attachments": [],
            "allowed_mentions": discord.AllowedMentions.none(),
        }
        try:
            async with asyncio.timeout(DELIVERY_TIMEOUT_SECONDS):
                if webhook := self._webhooks.pop(record.message_id):
                    await webhook.edit_message(record.message_id, **content)
                elif _can_edit_old_cards(interaction):
                    channel = interaction.client.get_partial_messageable(record.channel_id)
                    await channel.get_partial_message(record.message_id).edit(**content)
                else:
                    return False
        except responses.REQUEST_ERRORS as error:
            log.debug("Could not edit an old card: %r", error)  # deleted, archived, too old or inaccessible
            return False
        return True

    async def _mark_published(self, record: ClimbRecord, delivery: _Delivery) -> None:
        try:
            await self._climbs.mark_published(record.id, record.revision, delivery.message_id, delivery.first_revision)
        except sqlite3.Error as error:
            log.warning("Climb %d will announce its last step twice: %s", record.id, error)


async def render_image_in_thread(record: ClimbRecord, steps: Sequence[StepRecord]) -> RenderedImage | None:
    return await asyncio.get_running_loop().run_in_executor(_RENDER_EXECUTOR, render_card_image, record, steps)


async def _render_card(interaction: Interaction, record: ClimbRecord, steps: Sequence[StepRecord]) -> Message:
    image = await render_image_in_thread(record, steps) if responses.can_attach(interaction) else None
    return build_card(record, steps, image)


async def _retire_if_superseded(interaction: Interaction, record: ClimbRecord) -> None:
    """Remove the buttons of the clicked message if it is a card older than the live card of `record`."""
    clicked = interaction.message
    is_superseded = clicked and not clicked.flags.ephemeral and clicked.id < (record.message_id or 0)
    if clicked and is_superseded and (old_card := copy_message(clicked)).custom_ids:
        await responses.try_edit_source(interaction, build_retired_copy(old_card))


async def _try_edit_card(interaction: Interaction, message: Message) -> bool:
    """Replace the clicked card with `message`. Return False if Discord no longer allows it to be edited."""
    try:
        await responses.edit_message(interaction, message)
    except discord.HTTPException as error:
        if error.code in UNEDITABLE_ERROR_CODES:
            return False
        raise
    return True


def _can_edit_old_cards(interaction: Interaction) -> bool:
    return interaction.guild_id is None or interaction.app_permissions.view_channel
