"""Loading and validation of the host's settings, from environment variables and `.env`."""

import os
import re
from io import StringIO
from pathlib import Path

import click
from dotenv import load_dotenv
from dotenv.parser import parse_stream
from platformdirs import user_data_path

ENV_FILE = Path(".env")
SETTING_NAMES = ("DISCORD_TOKEN", "PITON_DATABASE", "PITON_LOG_LEVEL", "PITON_APPLICATION_ID")
QUOTE_CHARACTERS = "\"'`“”„‘’‚«»‹›"
# Syntax that survived parsing, and would become part of the name of a new, empty database.
PATH_ERRORS = {
    f"^[{QUOTE_CHARACTERS}]|[{QUOTE_CHARACTERS}]$": "has a curly or unmatched quote. Leave out the quotes",
    r"\$\{?\w|%\w+%": "names a variable that is not set. Give the full path",
    r"\s#": "includes a comment. Put the comment on its own line",
}


class ConfigurationError(click.ClickException):
    """An invalid setting. The exit status, EX_CONFIG, tells a service manager not to restart the process."""

    exit_code = 78


def load_env_file() -> None:
    """Load `.env` into the environment, without overriding a variable that is set and not blank."""
    for name in SETTING_NAMES:
        if not get_setting(name):
            os.environ.pop(name, None)
    try:
        content = ENV_FILE.read_text(encoding="utf-8-sig") if ENV_FILE.is_file() or ENV_FILE.is_fifo() else ""
        # python-dotenv skips an invalid line, which would silently select that setting's default.
        for binding in parse_stream(StringIO(content)):
            for name in SETTING_NAMES:
                if binding.error and name in binding.original.string:
                    raise ConfigurationError(f"Cannot parse {name} in .env. Write it as {name}=value, without quotes.")
        load_dotenv(stream=StringIO(content))
    except ValueError:
        raise ConfigurationError(".env is not UTF-8 text. Save it again with the encoding UTF-8.") from None
    except OSError as error:
        raise ConfigurationError(f"Cannot read .env: {error.strerror}.") from None


def get_setting(name: str) -> str:
    """Return the variable `name`, or "" if it is unset, without the quotes that Docker's `--env-file` preserves."""
    return re.sub(r"""^(["'])(.*)\1$""", r"\2", os.environ.get(name, "").strip()).strip()


def get_database_path() -> Path:
    value = os.path.expandvars(get_setting("PITON_DATABASE"))
    if not value.isprintable():
        raise ConfigurationError(
            r"PITON_DATABASE holds a stray character. Leave out the quotes, which make \n a new line."
        )
    try:
        path = Path(value).expanduser() if value else user_data_path("piton", appauthor=False) / "piton.db"
    except RuntimeError:
        raise ConfigurationError(f"There is no home directory for {value}. Give PITON_DATABASE a full path.") from None
    for pattern, error_message in PATH_ERRORS.items():
        if re.search(pattern, value) and not os.access(path, os.F_OK):
            raise ConfigurationError(f"PITON_DATABASE={value} {error_message}.")
    return path


def get_application_id() -> int | None:
    value = get_setting("PITON_APPLICATION_ID")
    if value and not (re.fullmatch("[0-9]{17,19}", value) and int(value) < 2**63):
        raise ConfigurationError("PITON_APPLICATION_ID must be the Application ID from the Developer Portal, or blank.")
    return int(value) if value else None
