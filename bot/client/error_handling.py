"""Turns the exception of any command, component or modal into an ephemeral message."""

import functools
import logging
from collections.abc import Awaitable, Callable
from typing import Any

import aiohttp
import discord
from discord import app_commands
from discord.utils import MISSING

from bot.client import responses
from bot.client.responses import Interaction
from bot.formatting.actions import format_remedy
from bot.formatting.text import escape_markdown, truncate_text
from bot.storage.database import describe_storage_error
from rules.errors import UserError

log = logging.getLogger(__name__)

MAX_ERROR_LENGTH = 900

Command = app_commands.Command[Any, ..., None]


def slash_command(
    name: str = MISSING, description: str = MISSING
) -> Callable[[Callable[..., Awaitable[None]]], Command]:
    """Return `app_commands.command`, extended to respond to a `UserError`.

    Only real failures then reach the tree's `on_error`, where simcord and error monitors count them.
    """

    def decorate(callback: Callable[..., Awaitable[None]]) -> Command:
        @functools.wraps(callback)
        async def invoke(*args: Any, **options: object) -> None:
            try:
                await callback(*args, **options)
            except UserError as error:
                *_cog, interaction = args
                await handle_error(interaction, error)

        return app_commands.command(name=name, description=description)(invoke)

    return decorate


async def handle_error(interaction: Interaction, error: Exception) -> None:
    """Log `error` unless it is a `UserError`, and respond to `interaction` with an explanation."""
    cause = error.original if isinstance(error, app_commands.CommandInvokeError) else error
    if isinstance(cause, UserError):
        user_error = cause
    elif storage_error := describe_storage_error(cause):
        log.error("Could not use the database: %s", cause)
        user_error = UserError(
            f"That was not saved, and nothing has changed: {storage_error}. Tell whoever hosts the bot."
        )
    elif isinstance(cause, discord.HTTPException | aiohttp.ClientError) and not _is_malformed_request(cause):
        log.warning("Discord did not accept a response: %r", cause)
        user_error = UserError("Discord did not take the answer. Check whether it worked before you try again.")
    else:
        log.error("Unexpected error", exc_info=cause)
        user_error = UserError(
            "Something went wrong, and it has been logged. /climb status shows where the climb stands."
        )
    try:
        await responses.send_error_text(interaction, format_error(user_error))
    except responses.REQUEST_ERRORS as delivery_error:
        log.warning("Could not deliver an error message: %r", delivery_error)


def format_error(error: UserError) -> str:
    """Return the Markdown for `error`, followed by its remedy if it has one."""
    text = f"{error} {format_remedy(error.remedy)}" if error.remedy else str(error)
    return f"⚠️ {escape_markdown(truncate_text(text, MAX_ERROR_LENGTH))}"


def _is_malformed_request(error: Exception) -> bool:
    """Return whether `error` is a status 400 caused by a bug, and not by the retry of a successful response."""
    return (
        isinstance(error, discord.HTTPException)
        and error.status == 400
        and error.code != responses.ALREADY_ACKNOWLEDGED
    )
