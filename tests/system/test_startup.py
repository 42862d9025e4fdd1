import pytest

from tests.support.fake_discord.payloads import APPLICATION_ID, INVITE_PERMISSIONS
from tests.support.fake_discord.server import TOKEN

EX_CONFIG = 78


@pytest.mark.parametrize("token", [None, "a.rejected.token"])
async def test_without_a_valid_token_the_portal_steps_are_explained(environment, token):
    output = await environment.run_expecting_failure(status=EX_CONFIG, DISCORD_TOKEN=token, PITON_LOG_LEVEL="DEBUG")
    assert "Developer Portal" in output and "Reset Token" in output
    assert "a.rejected.token" not in output


async def test_a_token_that_the_gateway_rejects_is_explained_too(environment):
    environment.discord.gateway.close_code = 4004
    assert "Reset Token" in await environment.run_expecting_failure(status=EX_CONFIG)


async def test_an_outage_at_startup_is_reported_as_retryable(environment):
    environment.discord.inject_fault("login", disconnect=True, times=9)
    assert "Could not connect to Discord" in await environment.run_expecting_failure(status=1)


async def test_a_first_start_from_a_windows_env_file_logs_the_invite_link_and_no_warning(environment):
    lines = f'DISCORD_TOKEN = "{TOKEN}"  # keep this secret\r\nPITON_DATABASE=$DATA/é.db\r\nPITON_LOG_LEVEL=debug\r\n'
    (environment.directory / ".env").write_bytes(lines.encode("utf-8-sig"))
    async with environment.run_bot(DISCORD_TOKEN=None, PITON_DATABASE=None, DATA="my data") as bot:
        assert (environment.directory / "my data" / "é.db").exists()
        assert (
            f"client_id={APPLICATION_ID}&scope=bot+applications.commands&permissions={INVITE_PERMISSIONS.value}"
            in bot.log
        )
        assert "WARNING" not in bot.log and not environment.find_secrets(bot.log)


@pytest.mark.parametrize(
    ("content", "expected_text"),
    [
        ("PITON_DATABASE=piton.db".encode("utf-16"), ".env is not UTF-8"),
        (rb'PITON_DATABASE="C:\new\piton.db"', "Leave out the quotes"),
        (b"PITON_DATABASE=~no-such-user/piton.db", "no home directory"),
        ("PITON_DATABASE=“piton.db”".encode(), "curly or unmatched quote"),
        ("PITON_DATABASE=‘piton.db’".encode(), "curly or unmatched quote"),
        (b'PITON_DATABASE=piton.db"', "curly or unmatched quote"),
        (b'PITON_DATABASE="piton.db', "Cannot parse PITON_DATABASE"),
        (b"PITON_DATABASE=$UNSET_DIRECTORY/piton.db", "variable that is not set"),
        (b"PITON_APPLICATION_ID=piton", "must be the Application ID"),
    ],
)
async def test_an_env_file_that_would_be_misread_is_refused_with_the_cause(environment, content, expected_text):
    (environment.directory / ".env").write_bytes(content)
    assert expected_text in await environment.run_expecting_failure(
        status=EX_CONFIG, PITON_DATABASE=None, XDG_DATA_HOME=str(environment.directory)
    )
    assert not list(environment.directory.rglob("*.db*"))


async def test_a_second_bot_on_the_same_database_is_refused_under_any_name(environment):
    async with environment.run_bot():
        party = await environment.start_climb()
        (environment.directory / "alias.db").symlink_to(environment.database)
        assert "Another Piton is running" in await environment.run_expecting_failure(PITON_DATABASE="alias.db")
        await party.play_round()
        assert (party.count_announcements(1), environment.discord.requests["login"]) == (1, 1)
