"""The default command, which runs the bot, and the `backup` command."""

import asyncio
import logging
import re
import signal
import sqlite3
import sys
from pathlib import Path

import click

from bot.cli.config import ConfigurationError, get_application_id, get_database_path, get_setting, load_env_file
from bot.storage.database import StorageError, back_up_database, build_backup_path, describe_storage_error

LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR")
AUTHENTICATION_FAILED_CLOSE_CODE = 4004
# The URL of an interaction response contains the interaction's token.
INTERACTION_TOKEN_PATTERN = re.compile(r"(/(?:interactions|webhooks)/\d+/)[\w.-]+")
TOKEN_INSTRUCTIONS = """\
To get a token:
  1. Open the Discord Developer Portal, https://discord.com/developers/applications, and press New Application.
  2. On its Bot page, press Reset Token and copy the token. Leave the privileged intents off.
  3. Put DISCORD_TOKEN=your-token in a file named .env in this directory. .env.example shows every setting.
  4. Run piton again, and open the invite link that it logs.
To try Piton with no token, run: piton demo"""
TOKEN_REJECTED_MESSAGE = f"Discord rejected DISCORD_TOKEN. It may have been reset.\n{TOKEN_INSTRUCTIONS}"


class RedactingFormatter(logging.Formatter):
    """A log formatter that redacts the bot token and interaction tokens."""

    def __init__(self, token: str) -> None:
        super().__init__("{asctime} {levelname:<7} {name}: {message}", style="{")
        self._token = token

    def format(self, record: logging.LogRecord) -> str:
        return INTERACTION_TOKEN_PATTERN.sub(r"\1[token]", super().format(record).replace(self._token, "[token]"))


def run_bot() -> None:
    for signal_number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(signal_number, lambda *_: sys.exit(0))  # no task is pending until `serve` installs its handlers
    load_env_file()
    token, database_path, application_id = _get_token(), get_database_path(), get_application_id()
    _configure_logging(token)

    import discord

    from bot.app import create_bot
    from bot.cli.lifecycle import lock_database, serve
    from bot.client.responses import REQUEST_ERRORS
    from bot.storage.settings import ApplicationMismatchError, SettingsRepository

    try:
        with lock_database(database_path):
            suffix = "" if database_path.exists() else " (new and empty)"
            logging.getLogger(__name__).info("Using the database at %s%s", database_path, suffix)
            bot = create_bot(database_path, shards=None)
            if application_id:
                SettingsRepository(bot.services.db).bind_application(application_id)
            asyncio.run(serve(bot, token))
    except ApplicationMismatchError as error:
        raise ConfigurationError(f"Cannot use {database_path}: {error}") from None
    except StorageError as error:
        raise click.ClickException(str(error)) from None
    except sqlite3.Error as error:
        raise click.ClickException(f"Cannot use {database_path}: {describe_storage_error(error) or error}.") from None
    except discord.LoginFailure:
        raise ConfigurationError(TOKEN_REJECTED_MESSAGE) from None
    except (*REQUEST_ERRORS, discord.ConnectionClosed, discord.GatewayNotFound) as error:
        if isinstance(error, discord.ConnectionClosed) and error.code == AUTHENTICATION_FAILED_CLOSE_CODE:
            raise ConfigurationError(TOKEN_REJECTED_MESSAGE) from None
        raise click.ClickException(f"Could not connect to Discord: {str(error).replace(token, '[token]')}") from None


def create_backup(backup_path: Path | None, database_path: Path | None) -> None:
    if not database_path:
        load_env_file()
        database_path = get_database_path()
    backup_path = backup_path or build_backup_path(database_path, "backup")
    try:
        back_up_database(database_path, backup_path)
    except StorageError as error:
        raise click.ClickException(str(error)) from None
    click.echo(f"Backed up {database_path} to {backup_path}")


def _get_token() -> str:
    token = get_setting("DISCORD_TOKEN").removeprefix("Bot ")
    if not token:
        raise ConfigurationError(f"DISCORD_TOKEN is not set.\n{TOKEN_INSTRUCTIONS}")
    if not re.fullmatch("[!-~]+", token):
        raise ConfigurationError(
            f"DISCORD_TOKEN holds a space or a stray character. Paste it again.\n{TOKEN_INSTRUCTIONS}"
        )
    return token


def _configure_logging(token: str) -> None:
    level = get_setting("PITON_LOG_LEVEL").upper() or "INFO"
    if level not in LOG_LEVELS:
        raise ConfigurationError(f"PITON_LOG_LEVEL must be one of {', '.join(LOG_LEVELS)}.")
    handler = logging.StreamHandler()
    handler.setFormatter(RedactingFormatter(token))
    # Libraries log users' requests and interaction tokens at DEBUG, so their minimum level is INFO.
    logging.basicConfig(handlers=[handler], level="INFO" if level == "DEBUG" else level)
    logging.getLogger("bot").setLevel(level)
