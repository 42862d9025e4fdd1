"""The demo's opening scene, and its persistent database."""

from contextlib import closing

import click
import pytest

from bot.cli.demo import open_demo, run_demo
from bot.storage.database import open_database
from bot.storage.settings import SettingsRepository
from tests.support.simcord_harness import get_buttons, get_text


async def test_the_demo_opens_with_a_mixed_party_and_resumes_from_its_database(tmp_path):
    async with open_demo(tmp_path / "demo.db") as (env, channel, (gm, *players)):
        card = channel.history()[-1]
        climb = env.bot.services.repositories.climbs.find_latest(channel.id).climb
        assert card.author.name == "Piton" and next(iter(get_buttons(card))) == "Plan"
        assert [climber.owner_id for climber in climb.climbers] == [player.id for player in players]
        assert len(players) == 5 and any(climber.obstacle for climber in climb.climbers)
        await gm.click(card, label="Plan")
    async with open_demo(tmp_path / "demo.db") as (env, channel, (gm, *players)):
        card = channel.history()[-1]
        assert "Plan: Mira leads" in get_text(card)
        await gm.click(card, label="Go")
        record = env.bot.services.repositories.climbs.find_latest(channel.id)
        assert record.id == 1 and record.head == record.revision == record.published_revision == 8
        assert [climber.owner_id for climber in record.climb.climbers] == [player.id for player in players]


def test_the_demo_rejects_the_database_of_a_real_bot(tmp_path):
    with closing(open_database(tmp_path / "piton.db")) as db:
        SettingsRepository(db).bind_application(1)
    with pytest.raises(click.ClickException, match="real bot's database"):
        run_demo(None, tmp_path / "piton.db")
