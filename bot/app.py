"""The composition root: builds the services, the cogs and the client."""

from pathlib import Path

import discord

from bot.client.bot import PitonBot
from bot.cogs.climb import ClimbCog
from bot.cogs.climber_modals import ClimberModalsCog
from bot.cogs.climbers import ClimbersCog
from bot.cogs.dice import DiceCog
from bot.cogs.effects import EffectsCog
from bot.cogs.gm import GmCog
from bot.cogs.help import HelpCog
from bot.cogs.party import PartyCog
from bot.cogs.privacy import PrivacyCog
from bot.cogs.prompts import PromptsCog
from bot.cogs.routes import RoutesCog
from bot.cogs.settings import SettingsCog
from bot.services.container import Services
from bot.services.entropy import BufferedSystemRandom
from bot.services.step_rate import MAX_STEPS_PER_MINUTE
from bot.storage.database import open_connection, open_database
from rules.dice import RandomDice

COGS = (
    ClimbCog,
    GmCog,
    PromptsCog,
    EffectsCog,
    PartyCog,
    ClimbersCog,
    ClimberModalsCog,
    RoutesCog,
    DiceCog,
    HelpCog,
    SettingsCog,
    PrivacyCog,
)


def create_bot(database: Path, *, shards: int | None = 1) -> PitonBot:
    """Return a bot on `database`, which is created or migrated as needed. `shards=None` lets Discord choose."""
    discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False  # voice is unused
    services = Services(
        open_database(database), RandomDice(BufferedSystemRandom()), _get_unix_time, open_connection(database)
    )
    services.max_steps_per_minute = MAX_STEPS_PER_MINUTE
    return PitonBot(services, COGS, shards)


def _get_unix_time() -> int:
    return int(discord.utils.utcnow().timestamp())
