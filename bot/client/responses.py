"""Responds to an interaction, whether it is unacknowledged, deferred or already answered."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

import aiohttp
import discord
from discord import ComponentType, InteractionResponseType

from bot.views.components import Message, copy_message, remove_images
from rules import limits
from rules.errors import UserError

T = TypeVar("T")
Interaction = discord.Interaction[Any]

log = logging.getLogger(__name__)

# Discord requires a first response within three seconds.
DEFER_TIMEOUT_SECONDS = 1.0
REQUEST_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)
# Discord's JSON error codes
UNKNOWN_MESSAGE = 10008
ALREADY_ACKNOWLEDGED = 40060
THREAD_ARCHIVED = 50083
# Missing permissions, a content filter and a size limit all reject an upload with one of these.
UPLOAD_ERROR_STATUSES = (400, 403, 413)
# Keys of `Interaction.extras`. The placeholder is the "thinking" message of a deferred response.
_PLACEHOLDER_RESOLVED = "placeholder_resolved"
_PLACEHOLDER_EPHEMERAL = "placeholder_ephemeral"
_EXPECTS_PUBLIC_RESPONSE = "expects_public_response"
_IS_AWAITING_JOB = "is_awaiting_job"
_RESPONSE_LOCK = "response_lock"


async def defer_at_deadline(interaction: Interaction) -> None:
    """Defer `interaction` after `DEFER_TIMEOUT_SECONDS` unless it has a response, whatever its handler is awaiting."""
    await asyncio.sleep(DEFER_TIMEOUT_SECONDS)
    await try_defer(interaction)


async def try_defer(interaction: Interaction) -> None:
    """Acknowledge `interaction` unless it has a response. A failure is only logged.

    A click gets no placeholder, so that its message can still be edited, unless it is in `await_with_defer`.
    """
    try:
        async with _get_response_lock(interaction):
            if not interaction.message or interaction.extras.get(_IS_AWAITING_JOB):
                is_public = interaction.extras.get(_EXPECTS_PUBLIC_RESPONSE)
                await _defer_with_placeholder(interaction, ephemeral=not is_public)
            elif not interaction.response.is_done():
                await interaction.response.defer()
    except REQUEST_ERRORS as error:
        log.warning("Could not defer: %r", error)


def set_expected_visibility(interaction: Interaction, *, ephemeral: bool) -> None:
    """Set the visibility of the placeholder, in case `interaction` is deferred. The default is ephemeral."""
    interaction.extras[_EXPECTS_PUBLIC_RESPONSE] = not ephemeral


async def send_message(interaction: Interaction, message: Message, *, ephemeral: bool = False) -> int | None:
    """Post `message`, and return its id."""
    async with _get_response_lock(interaction):
        return await _send_message(interaction, message, ephemeral=ephemeral)


async def _send_message(interaction: Interaction, message: Message, *, ephemeral: bool) -> int | None:
    if message.is_download:  # a large upload would count against the deadline for the first response
        await _defer_with_placeholder(interaction, ephemeral=ephemeral)
    if _has_placeholder(interaction):
        # An edit notifies no one, and cannot change the visibility.
        if not message.mentioned_ids and interaction.extras.get(_PLACEHOLDER_EPHEMERAL) == ephemeral:
            return await _edit_message(interaction, message)
        await _delete_placeholder(interaction)

    async def request_send(message: Message) -> int | None:
        content: dict[str, Any] = {
            "view": message.view,
            "files": message.files,
            "allowed_mentions": build_allowed_mentions(message),
            "ephemeral": ephemeral,
        }
        if interaction.response.is_done():
            return (await interaction.followup.send(wait=True, **content)).id
        return (await interaction.response.send_message(**content)).message_id

    return await request_with_upload_fallback(request_send, message)


async def edit_message(interaction: Interaction, message: Message) -> int | None:
    """Replace the clicked message, or the placeholder, with `message`. Return its id if it was deferred."""
    async with _get_response_lock(interaction):
        return await _edit_message(interaction, message)


async def _edit_message(interaction: Interaction, message: Message) -> int | None:
    async def request_edit(message: Message) -> int | None:
        content: dict[str, Any] = {
            "view": message.view,
            "attachments": message.files,
            "allowed_mentions": build_allowed_mentions(message),
        }
        if not interaction.response.is_done():
            await interaction.response.edit_message(**content)
            return None
        edited = await interaction.edit_original_response(**content)
        interaction.extras[_PLACEHOLDER_RESOLVED] = True
        return edited.id

    return await request_with_upload_fallback(request_edit, message)


async def try_edit_source(interaction: Interaction, message: Message) -> None:
    """Replace the clicked message, if any, with `message`. A failure is only logged, so the main response follows."""
    if interaction.message:
        try:
            await edit_message(interaction, message)
        except REQUEST_ERRORS as error:
            log.warning("Could not update the clicked message: %r", error)


async def send_error_text(interaction: Interaction, text: str) -> None:
    """Send `text` as an ephemeral message, even if a public placeholder is showing."""
    is_select = dict(interaction.data or {}).get("component_type") == ComponentType.select.value
    is_source_unchanged = interaction.response.type in (None, InteractionResponseType.deferred_message_update)
    if is_select and interaction.message and is_source_unchanged and not interaction.extras.get(_PLACEHOLDER_RESOLVED):
        # A select resets only when its message is updated. Until then, choosing the same option sends nothing.
        await try_edit_source(interaction, copy_message(interaction.message))
    async with _get_response_lock(interaction):
        if not interaction.response.is_done():
            await interaction.response.send_message(text, ephemeral=True)
            return
        # A follow-up would replace the placeholder and inherit its visibility.
        if _has_placeholder(interaction) and not interaction.extras.get(_PLACEHOLDER_EPHEMERAL):
            await _delete_placeholder(interaction)
        await interaction.followup.send(text, ephemeral=True)


async def await_with_defer(interaction: Interaction, awaitable: Awaitable[T], *, ephemeral: bool) -> T:
    """Return the result of `awaitable`. If the deadline passes meanwhile, even a click shows a placeholder."""
    set_expected_visibility(interaction, ephemeral=ephemeral)
    interaction.extras[_IS_AWAITING_JOB] = True
    try:
        return await awaitable
    finally:
        interaction.extras[_IS_AWAITING_JOB] = False


def can_attach(interaction: Interaction) -> bool:
    return interaction.guild_id is None or interaction.app_permissions.attach_files


def require_can_attach(interaction: Interaction) -> None:
    if not can_attach(interaction):
        raise UserError("Piton needs the Attach Files permission in this channel to send a file.")


async def read_attachment(attachment: discord.Attachment) -> bytes:
    limits.validate_file_size(attachment.size)
    try:
        return await attachment.read()
    except REQUEST_ERRORS as error:
        raise UserError("Discord would not hand over that file. Attach it again.") from error


async def request_with_upload_fallback(request: Callable[[Message], Awaitable[T]], message: Message) -> T:
    """Call `request` with `message`, and again without its image if Discord rejects the upload.

    Raise `UserError` if the upload is a download, which is useless without its file.
    """
    try:
        return await request(message)
    except discord.HTTPException as error:
        has_other_cause = error.code in (ALREADY_ACKNOWLEDGED, THREAD_ARCHIVED)
        if not message.files or error.status not in UPLOAD_ERROR_STATUSES or has_other_cause:
            raise
        log.warning("Discord refused an upload: %s", error)
        if message.is_download:
            raise UserError(
                f"Discord refused the file ({error.text}). "
                "Check that Piton has the Send Messages and Attach Files permissions in this channel."
            ) from error
    return await request(remove_images(message))


def _get_response_lock(interaction: Interaction) -> asyncio.Lock:
    """Return the lock that keeps a deferral from racing a response: `is_done` is false until a request returns."""
    lock: asyncio.Lock = interaction.extras.setdefault(_RESPONSE_LOCK, asyncio.Lock())
    return lock


async def _defer_with_placeholder(interaction: Interaction, *, ephemeral: bool) -> None:
    if not interaction.response.is_done():
        await interaction.response.defer(thinking=True, ephemeral=ephemeral)
        interaction.extras[_PLACEHOLDER_EPHEMERAL] = ephemeral


async def _delete_placeholder(interaction: Interaction) -> None:
    await interaction.delete_original_response()
    interaction.extras[_PLACEHOLDER_RESOLVED] = True


def _has_placeholder(interaction: Interaction) -> bool:
    is_deferred = interaction.response.type is InteractionResponseType.deferred_channel_message
    return is_deferred and not interaction.extras.get(_PLACEHOLDER_RESOLVED)


def build_allowed_mentions(message: Message) -> discord.AllowedMentions:
    users = [discord.Object(user_id) for user_id in message.mentioned_ids]
    return discord.AllowedMentions(everyone=False, roles=False, users=users or False, replied_user=False)
