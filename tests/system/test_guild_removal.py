"""A guild is marked for erasure if, and only if, it has removed the database's own application."""

import sqlite3
from contextlib import closing

from bot.storage.database import open_database
from tests.support.fake_discord import payloads
from tests.support.fake_discord.models import wait_until

ORIGINAL_ID = payloads.APPLICATION_ID
OTHER_ID = ORIGINAL_ID + 1
EX_CONFIG = 78


def get_removed_guilds(environment):
    with environment.connect_read_only() as connection:
        return {guild_id for (guild_id,) in connection.execute("SELECT scope_id FROM servers WHERE removed_at")}


def dump_database(environment):
    with closing(sqlite3.connect(environment.database)) as connection:
        return list(connection.iterdump())


async def run_and_stop(environment, **settings):
    async with environment.run_bot(**settings) as bot:
        await environment.start_climb(players=0)
        assert await bot.stop() == 0


async def test_token_of_another_application_is_rejected_on_every_start(environment, monkeypatch):
    await run_and_stop(environment)
    expected_dump = dump_database(environment)
    with monkeypatch.context() as patch:
        patch.setattr(payloads, "APPLICATION_ID", OTHER_ID)
        patch.setattr(environment.discord.gateway, "guilds", [])
        for configured_id in (None, None, str(ORIGINAL_ID)):
            output = await environment.run_expecting_failure(status=EX_CONFIG, PITON_APPLICATION_ID=configured_id)
            assert f"application {ORIGINAL_ID}" in output and f"PITON_APPLICATION_ID={OTHER_ID}" in output
            assert dump_database(environment) == expected_dump
    await run_and_stop(environment)
    assert environment.discord.requests["sync"] == 1 and not get_removed_guilds(environment)


async def test_application_id_setting_moves_the_database(environment, monkeypatch):
    await run_and_stop(environment)
    monkeypatch.setattr(payloads, "APPLICATION_ID", OTHER_ID)
    absent_guild_id = environment.discord.gateway.guilds.pop()
    await run_and_stop(environment, PITON_APPLICATION_ID=str(OTHER_ID))
    await run_and_stop(environment)
    assert environment.discord.requests["sync"] == 2 and get_removed_guilds(environment) == {absent_guild_id}


async def test_database_with_two_recorded_applications_requires_a_choice(environment):
    with closing(open_database(environment.database)) as db:
        db.execute("INSERT INTO synced_commands VALUES (?, 'a'), (?, 'a')", (ORIGINAL_ID, OTHER_ID))
    assert f"PITON_APPLICATION_ID={ORIGINAL_ID}" in await environment.run_expecting_failure(status=EX_CONFIG)
    await run_and_stop(environment, PITON_APPLICATION_ID=str(ORIGINAL_ID))


def insert_expired_removal(environment, guild_id):
    with closing(open_database(environment.database)) as db:
        db.execute("REPLACE INTO servers VALUES (?, 1)", (guild_id,))


def list_known_guilds(environment):
    with environment.connect_read_only() as connection:
        return {guild_id for (guild_id,) in connection.execute("SELECT scope_id FROM servers")}


async def test_a_guild_on_the_last_page_of_the_listing_is_not_erased(environment):
    guild_ids = environment.discord.gateway.guilds = [payloads.get_guild_id(number) for number in range(450)]
    insert_expired_removal(environment, guild_ids[-1])
    async with environment.run_bot():
        await wait_until(lambda: list_known_guilds(environment) == set(guild_ids))
        assert not get_removed_guilds(environment)


async def test_a_listing_that_fails_on_a_later_page_marks_and_erases_nothing(environment):
    discord = environment.discord
    guild_ids = discord.gateway.guilds = [payloads.get_guild_id(number) for number in range(450)]
    insert_expired_removal(environment, guild_ids[-1])
    first_page = discord.inject_fault("list_guilds", blocked=True)
    async with environment.run_bot() as bot:
        await first_page.triggered.wait()
        discord.inject_fault("list_guilds", 403)
        first_page.release.set()
        await bot.wait_for_log("Could not list the bot's servers")
        assert await bot.stop() == 0
    assert list_known_guilds(environment) == get_removed_guilds(environment) == {guild_ids[-1]}


async def test_an_interaction_cancels_an_erasure_before_the_next_listing(environment):
    await run_and_stop(environment)
    guild_ids = environment.discord.gateway.guilds
    guild_id = guild_ids.pop()
    async with environment.run_bot():
        await wait_until(lambda: get_removed_guilds(environment) == {guild_id})
        guild_ids.append(guild_id)
        await environment.start_climb(players=0, guild=-1)
        await wait_until(lambda: not get_removed_guilds(environment))


async def test_an_interaction_records_a_new_guild_only_if_the_bot_is_a_member(environment):
    guild_ids, commands_only_id, joined_id = environment.discord.gateway.guilds, *map(payloads.get_guild_id, (5, 6))
    async with environment.run_bot() as bot:
        await wait_until(lambda: list_known_guilds(environment))
        guild_ids.append(joined_id)
        for guild_id in (commands_only_id, joined_id):
            await environment.start_climb(players=0, channel=payloads.Channel(guild_id + 1, guild_id))
        await wait_until(lambda: joined_id in list_known_guilds(environment))
        assert await bot.stop() == 0
    assert list_known_guilds(environment) == set(guild_ids)
