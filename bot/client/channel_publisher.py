"""Posts and edits cards through the channel's endpoints, where there is no interaction response to use."""

import asyncio
import logging

import discord

from bot.client import responses
from bot.client.bot import PitonBot
from bot.client.card_publisher import DELIVERY_TIMEOUT_SECONDS, render_image_in_thread
from bot.storage.climbs import ClimbRecord
from bot.views.climb_card import build_card, build_retired_card
from bot.views.components import Message

log = logging.getLogger(__name__)


async def publish_to_channel(bot: PitonBot, record: ClimbRecord, preface: str) -> None:
    """Post a card with `preface` and the unpublished steps of `record`, and retire the previous card.

    A failed request is only logged, since the next card announces any step that is still unpublished.
    """
    climbs, channel = bot.services.climbs, bot.get_partial_messageable(record.channel_id)
    steps = climbs.list_steps(record, record.card_first_revision)
    published = [step for step in steps if step.revision <= record.published_revision]
    unpublished = steps[len(published) :]
    card = build_card(record, unpublished, await render_image_in_thread(record, unpublished), preface=preface)

    async def request_send(message: Message) -> discord.Message:
        allowed_mentions = responses.build_allowed_mentions(message)
        return await channel.send(view=message.view, files=message.files, allowed_mentions=allowed_mentions)

    try:
        async with asyncio.timeout(DELIVERY_TIMEOUT_SECONDS):
            posted = await responses.request_with_upload_fallback(request_send, card)
            current = climbs.find_by_id(record.channel_id, record.id)
            if not current or current.published_revision >= record.revision:
                await posted.delete()  # an interaction published the step meanwhile
                return
            await climbs.mark_published(record.id, record.revision, posted.id, record.published_revision + 1)
            if record.message_id:
                retired = build_retired_card(record, published)
                await channel.get_partial_message(record.message_id).edit(view=retired.view, attachments=[])
    except responses.REQUEST_ERRORS as error:
        log.warning("Could not post or retire a card of climb %d: %r", record.id, error)


async def refresh_card(bot: PitonBot, record: ClimbRecord) -> None:
    """Edit the live card of `record` in place. A failed request is only logged, as in `publish_to_channel`."""
    if not record.message_id or record.published_revision >= record.revision:
        return
    climbs, channel = bot.services.climbs, bot.get_partial_messageable(record.channel_id)
    live_card, steps = (
        channel.get_partial_message(record.message_id),
        climbs.list_steps(record, record.card_first_revision),
    )
    card = build_card(record, steps, await render_image_in_thread(record, steps))

    def is_current() -> bool:
        return climbs.find_by_id(record.channel_id, record.id) == record

    async def request_edit(message: Message) -> None:
        await live_card.edit(
            view=message.view, attachments=message.files, allowed_mentions=discord.AllowedMentions.none()
        )

    try:
        async with asyncio.timeout(DELIVERY_TIMEOUT_SECONDS):
            if is_current():
                await responses.request_with_upload_fallback(request_edit, card)
    except responses.REQUEST_ERRORS as error:
        log.debug("Could not refresh the card of climb %d: %r", record.id, error)
        return
    if is_current():
        await climbs.mark_published(record.id, record.revision, record.message_id, record.card_first_revision)
