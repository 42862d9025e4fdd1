"""The settings that systemd and Docker pass to the bot, and the host's SQLite version."""

import re
import sqlite3

import pytest
from click.testing import CliRunner
from dotenv import dotenv_values

from bot.cli import piton
from bot.storage.database import StorageError, back_up_database, open_database
from tests.support.fake_discord.bot_process import ROOT
from tests.support.fake_discord.server import TOKEN


@pytest.mark.parametrize(("file_name", "prefix"), [("docs/piton.service", "Environment="), ("Dockerfile", "ENV ")])
async def test_blank_values_from_the_example_env_file_select_the_service_database(environment, file_name, prefix):
    lines = re.findall(f"^{prefix}(.*)", (ROOT / file_name).read_text(encoding="utf-8"), re.MULTILINE)
    service_settings = {
        name: f"{environment.directory}{path}" for name, path in re.findall(r"(\w+)=(\S+)", " ".join(lines))
    }
    # Both systemd and Docker give the env file precedence.
    settings = service_settings | dotenv_values(ROOT / ".env.example") | {"DISCORD_TOKEN": TOKEN}
    async with environment.run_bot(HOME=str(environment.directory), **settings):
        assert (environment.directory / "var/lib/piton/piton.db").exists()


def test_documented_docker_command_survives_a_reboot_and_reads_the_env_file():
    command = re.search(r"docker run [^`]*", (ROOT / "docs/hosting.md").read_text(encoding="utf-8"))[0]
    assert "--restart unless-stopped" in command and "--env-file .env" in command


async def test_quotes_that_docker_preserves_are_stripped(environment):
    async with environment.run_bot(
        DISCORD_TOKEN=f'"{TOKEN}"', PITON_DATABASE="'Mira’s.db'", PITON_LOG_LEVEL='"info"'
    ) as bot:
        assert (environment.directory / "Mira’s.db").exists() and "(new and empty)" in bot.log


async def test_trailing_comment_that_docker_preserves_is_rejected(environment):
    assert "includes a comment" in await environment.run_expecting_failure(status=78, PITON_DATABASE="piton.db # live")


async def test_blank_environment_variable_does_not_override_the_env_file(environment):
    (environment.directory / ".env").write_text(f"DISCORD_TOKEN={TOKEN}\nPITON_DATABASE=configured.db\n")
    async with environment.run_bot(DISCORD_TOKEN="", PITON_DATABASE=" ", XDG_DATA_HOME=str(environment.directory)):
        assert (environment.directory / "configured.db").exists()


def test_old_sqlite_is_reported_before_any_file_is_created(tmp_path, monkeypatch):
    open_database(tmp_path / "existing.db").close()
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.36.0")
    expected_message = "needs SQLite 3.37 or newer, and this Python uses 3.36.0"
    with pytest.raises(StorageError, match=expected_message):
        open_database(tmp_path / "new.db")
    with pytest.raises(StorageError, match=expected_message):
        back_up_database(tmp_path / "existing.db", tmp_path / "copy.db")
    assert [path.name for path in tmp_path.iterdir()] == ["existing.db"]
    monkeypatch.setattr("logging.basicConfig", lambda **_: None)
    monkeypatch.setattr("logging.Logger.setLevel", lambda *_: None)
    assert expected_message in CliRunner().invoke(piton, ["demo"]).output
