"""House rules and the typed dice setting reach every start and odds request."""

from bot.storage.settings import ScopeSettings
from rules.options import RuleOptions
from rules.route import Pitch, Route
from rules.ruleset_spec import extend_spec
from rules.rulesets import BASE_RULESETS
from rules.scene import Scene


def build_house_options(title, base="3e", **options):
    return RuleOptions(house_rules=extend_spec(BASE_RULESETS[base].spec, {"title": title}), **options)


def save_settings(server, **fields):
    server.bot.services.repositories.settings.save(server.guild.id, ScopeSettings(**fields))


async def test_the_scopes_house_rules_and_typed_dice_reach_odds_and_starts(server, gm):
    save_settings(server, rules="3e", options=build_house_options("Our table"), typed_dice=True)
    for command in ("climb odds", "climb compare"):
        assert "Our table" in (await gm(command, height=30)).text
    await gm.select_option(await gm("climb start", height=30, join=False, falls="flat"), "rock")
    climb = server.get_climb_record().climb
    assert (climb.ruleset.title, climb.options.falls, climb.allows_typed_dice) == ("Our table", "flat", True)


async def test_a_routes_house_rules_override_the_scopes(server, gm):
    save_settings(server, rules="3e", options=build_house_options("Our table", falls="flat"))
    scene = Scene(Route((Pitch(30),), name="Crag"), "d20", build_house_options("Crag rules", "d20"))
    server.save_route(gm, "Crag", scene)
    assert "Crag rules" in (await gm("climb odds", route="Crag")).text
    await gm("climb start", route="Crag", join=False)
    climb = server.get_climb_record().climb
    assert (climb.ruleset.title, climb.options.falls, climb.allows_typed_dice) == ("Crag rules", "flat", False)
    assert "Crag rules" in (await gm("climb odds", height=20, dc=10)).text
