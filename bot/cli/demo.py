"""The real bot in a simulated Discord, served to a browser on loopback."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, NamedTuple

import click
import discord

from bot.app import create_bot
from bot.cli.lifecycle import handle_stop_signals
from bot.formatting.help import DEMO_WELCOME
from bot.presets import load_preset_party
from bot.services.permissions import Caller
from bot.storage.database import StorageError
from bot.storage.settings import ApplicationMismatchError

if TYPE_CHECKING:
    import simcord

BOT_NAME = "Piton"


class DemoScene(NamedTuple):
    env: "simcord.Env"
    channel: "simcord.ChannelHandle"
    viewers: "list[simcord.MemberActor]"  # the GM first


def run_demo(port: int | None, database: Path | None = None) -> None:
    """Serve the demo on `port` until it is stopped. Its data is kept in `database`, or else discarded."""
    if not find_spec("simcord"):
        raise click.ClickException("The demo needs its extra. In the project's directory, run: pip install '.[demo]'")
    logging.basicConfig(level="WARNING")
    logging.getLogger("discord").setLevel("ERROR")  # simcord's own probe client warns of intents and voice
    with TemporaryDirectory(prefix="piton-demo-") as directory:
        try:
            asyncio.run(_serve_demo(database or Path(directory) / "demo.db", port))
        except ApplicationMismatchError:
            raise click.ClickException(f"{database} is a real bot's database. Give the demo another file.") from None
        except (OSError, StorageError) as error:
            raise click.ClickException(f"Cannot serve the demo: {error}") from None


@asynccontextmanager
async def open_demo(database_path: Path) -> AsyncIterator[DemoScene]:
    """Run the bot on `database_path`, and post the card of its latest climb, or else start the opening scene."""
    import simcord

    bot = create_bot(database_path)
    bot.services.max_steps_per_minute = None  # simcord's clock is frozen, so the limit's window would never expire
    with closing(bot.services):
        async with simcord.run(bot, settle_timeout=60) as env:
            # simcord's clock starts at a fixed time, so the ids allocated here are the same in every run.
            env.backend.edit_bot_profile(BOT_NAME)
            guild = env.create_guild("Piton demo")
            channel = guild.create_text_channel("the-wall")
            gm_role = guild.create_role("GM", permissions=discord.Permissions(manage_guild=True))
            gm = guild.add_member(env.create_user("GM"), roles=[gm_role])
            players = {
                profile: guild.add_member(env.create_user(f"{profile.name}'s player"))
                for profile in load_preset_party()
            }
            await env.settle()
            record = bot.services.repositories.climbs.find_latest(channel.id)
            if record and record.message_id:  # new message ids must exceed the stored one
                await env.advance_time(
                    (discord.utils.snowflake_time(record.message_id) - env.now()).total_seconds() + 1
                )
            await bot.get_partial_messageable(channel.id).send(DEMO_WELCOME)
            if record:
                await gm.slash(channel, "climb status")
            else:
                card = (await gm.slash(channel, "climb start", height="100", dc=15, join=False)).response
                assert card
                for profile, player in players.items():
                    await bot.services.climbers.copy_preset(Caller(player.id, guild.id, channel.id), profile.name)
                    await player.click(card, label="Join")
            yield DemoScene(env, channel, [gm, *players.values()])


async def _serve_demo(database_path: Path, port: int | None) -> None:
    with handle_stop_signals() as stop_event:
        async with (
            open_demo(database_path) as (env, channel, viewers),
            env.preview(channel, viewers=viewers, layout="channel", port=port) as preview,
        ):
            click.echo(f"The demo is at {preview.url}\nPress Ctrl+C to stop it.")
            stop_tasks = [asyncio.create_task(waiter) for waiter in (preview.wait_closed(), stop_event.wait())]
            await asyncio.wait(stop_tasks, return_when=asyncio.FIRST_COMPLETED)
