"""Records a release's fixture, once: `python -m tests.compatibility.record_fixture 0.2.0`."""

import asyncio
import gzip
import json
import re
import sys
from contextlib import closing
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import get_args

from bot.formatting.log import format_log
from bot.parsing.scene_toml import format_scene
from bot.presets import load_preset_routes
from bot.services.container import Services
from bot.services.drafts import ClimbConfig, RouteImport
from bot.services.permissions import Caller
from bot.storage.database import open_database
from bot.storage.settings import ScopeSettings
from rules.actions import End, NextRound, SkipRests
from rules.dice import RandomDice
from rules.engine import StepResult
from rules.events import Event
from rules.options import RuleOptions
from rules.profile import Profile
from rules.rulesets import RULESETS
from rules.scene import PartyMember, Scene
from tests.compatibility.party_scene import store_party_scene
from tests.support.builders import build_hit
from tests.support.play_steps import start_configured_climb
from tests.support.random_generators import generate_profile, generate_steps

FIXTURE_DIRECTORY = Path(__file__).parent / "fixtures"
# Log lines with dice, an obstacle or an injury.
PINNED_LINE = re.compile(r"d(\d+|%)\S* \(|needs|cannot|would help|injur|broken|sprain", re.IGNORECASE)
GM = Caller(user_id=1, scope_id=10, channel_id=100, is_server_gm=True)


def build_services(db):
    return Services(db, RandomDice(Random(0)), lambda: 1_800_000_000)


def read_visible_data(services):
    """Return what users read from `services`, as JSON values that contain no Python names."""
    channels = sorted({channel for (channel,) in services.db.execute("SELECT channel_id FROM climbs")})
    settings = services.repositories.settings.get_settings(GM.scope_id)
    options = settings.options
    profiles = [saved.profile for saved in services.repositories.climbers.list_by_owner(GM.user_id)]
    return {
        "profiles": [format_scene(Scene(party=(PartyMember(profile),))) for profile in profiles],
        "active_profile": services.repositories.climbers.find_active(GM.user_id, GM.scope_id).profile.name,
        "settings": [settings.rules, settings.gm_role],
        "options": [options.exhaustion, options.falls, options.caught_falls, options.checks],
        "routes": [
            format_scene(services.repositories.routes.get_scene(route.id))
            for route in services.repositories.routes.list_by_scope(GM.scope_id)
        ],
        "climbs": [_read_climb(services, services.repositories.climbs.find_latest(channel)) for channel in channels],
    }


def _read_climb(services, record):
    climb = record.climb
    log = format_log(climb, ((step.round, step.events) for step in services.repositories.climbs.list_steps(record)))
    return {
        "log": [line for line in log.splitlines() if PINNED_LINE.search(line)],
        "climbers": [
            [climber.name, climb.get_height(climber), climber.hp, climber.condition.exhaustion, climber.status]
            for climber in climb.climbers
        ],
    }


async def _populate_database(services):
    rng = Random(0)
    services.repositories.settings.save(
        GM.scope_id, ScopeSettings("2e", RuleOptions("2024", "injury", "linear", "100ft"), gm_role=7)
    )
    for profile in (Profile("Plain"), generate_profile(rng, "Ïlse"), Profile("Mira", dexterity=20, hp=30)):
        services.repositories.climbers.create(GM.user_id, GM.scope_id, profile)
    for scene in load_preset_routes().values():
        saved_route = (await services.routes.import_route(GM, RouteImport(scene.route, scene))).record
    await start_configured_climb(
        services, GM, ClimbConfig(saved_route.route, "bones", RuleOptions(), GM.user_id, route_id=saved_route.id)
    )
    await services.climbs.apply_action(GM, NextRound(3))
    await services.climbs.undo_step(GM)
    await services.climbs.apply_action(GM._replace(user_id=2), SkipRests("Mira"))
    await services.climbs.apply_action(GM, build_hit("Mira", 4))
    record = await services.climbs.apply_action(GM, End())
    await services.climbs.keep_losses(GM, record.id)

    await store_party_scene(services)

    # Random climbs, kept only if they add a ruleset or a kind of event.
    missing_kinds = {*RULESETS, *get_args(Event)} - _collect_event_types(
        services.repositories.climbs.list_steps(record)
    )
    for channel in range(GM.channel_id + 1, 5_000):
        rules = rng.choice(list(RULESETS))
        played = [(climb, result) for climb, _, result in generate_steps(rng, rules, 40) if result]
        if new := missing_kinds & {rules, *_collect_event_types(result for _, result in played)}:
            missing_kinds -= new
            record = services.repositories.climbs.create(
                GM.scope_id, channel, StepResult(played[0][0], ()), services.clock()
            )
            for _, result in played:
                record = services.repositories.climbs.append_step(record, result, services.clock())
    return missing_kinds


def _collect_event_types(steps):
    return {type(event) for step in steps for event in step.events}


def record_fixture(version):
    with TemporaryDirectory() as directory:
        path = Path(directory) / "piton.db"
        with closing(open_database(path)) as db:
            missing_kinds = asyncio.run(_populate_database(build_services(db)))
            print("Never stored as an event:", *sorted(getattr(kind, "__name__", kind) for kind in missing_kinds))
            expected = json.dumps(read_visible_data(build_services(db))).encode()
        for name, data in ((f"{version}.db.gz", path.read_bytes()), (f"{version}-visible.json.gz", expected)):
            with (FIXTURE_DIRECTORY / name).open("xb") as file:
                file.write(gzip.compress(data, mtime=0))


if __name__ == "__main__":
    record_fixture(sys.argv[1])
