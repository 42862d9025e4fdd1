"""Runs a module with discord.py pointed at the fake. Arguments: `MODULE [ARGUMENTS]`."""

import os
import runpy
import sys

import discord
from yarl import URL

from bot.importers import dnd_beyond_download
from bot.services import step_rate


async def skip_identify_delay(*_, **__):
    """Skip the five-second delay between shards' IDENTIFY requests, which the fake does not require."""


def run_module():
    address = URL(os.environ.get("LOOPBACK_DISCORD", ""))
    if address.host != "127.0.0.1":
        sys.exit("LOOPBACK_DISCORD must be the fake's address, such as http://127.0.0.1:8000")
    discord.http.Route.BASE = str(address / "api")
    discord.Asset.BASE = str(address / "files")
    discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = address.with_scheme("ws") / "gateway"
    discord.Client.before_identify_hook = skip_identify_delay
    del dnd_beyond_download.CHARACTER_URL  # so that no test can reach the real service
    step_rate.MAX_STEPS_PER_MINUTE = sys.maxsize  # simulated users exceed the real limit, but the limiter runs
    del sys.argv[0]
    runpy.run_module(sys.argv[0], run_name="__main__")


if __name__ == "__main__":
    run_module()
