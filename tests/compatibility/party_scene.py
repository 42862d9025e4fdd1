"""A second server for the fixtures of 0.2.0 and later: a party whose climb is suspended in a fall, and open drafts."""

from bot.services.drafts import ClimbConfig, RejectedModal, RouteImport
from bot.services.permissions import Caller
from bot.storage.settings import ScopeSettings
from rules.actions import AddEffect, Adjust, Roll, SetPlan, SkipRests
from rules.dice import ScriptedDice
from rules.effects import EFFECTS_BY_KIND
from rules.hazards import Hazard
from rules.options import RuleOptions
from rules.plan import Plan
from rules.profile import Profile
from rules.route import Pitch, Route
from rules.ruleset_spec import extend_spec
from rules.rulesets import RULESETS
from rules.scene import Scene
from tests.support.play_steps import start_configured_climb

PARTY_GM = Caller(user_id=3, scope_id=20, channel_id=99, is_server_gm=True)
ARCHERS = Hazard("Archers", "round", 50, ("dex", 13), "1d6+2", half=True)
ROUTE = Route((Pitch(100, dc=15, hazards=(ARCHERS,)), Pitch(20, hidden=True, note="Bats")), name="Keep")
OPTIONS = RuleOptions(house_rules=extend_spec(RULESETS["bones"].spec, {"dexterity_bar": False, "fall_die": 4}))
SETTINGS = ScopeSettings("bones", OPTIONS, typed_dice=True)
PROFILES = (
    Profile("Ada", dexterity=18, hp=300, traits=("resistance",), speed=35, check_bonus=1, save_bonus=1),
    Profile("Wren", dexterity=8, reactions=("feather-fall",), climb_speed=20),
)
BEYOND_ID = 12345
PLAN = Plan("Ada", piton_every=20, follow="together")
EFFECT = EFFECTS_BY_KIND["guidance"]
CONFIG = ClimbConfig(ROUTE, "bones", OPTIONS, PARTY_GM.user_id, joins=False)
DRAFTS = (CONFIG, RejectedModal({"name": ("Keep",)}), RouteImport(ROUTE, Scene(ROUTE, "bones", OPTIONS)))


async def store_party_scene(services):
    repositories = services.repositories
    repositories.settings.save(PARTY_GM.scope_id, SETTINGS)
    await start_configured_climb(services, PARTY_GM, CONFIG)
    for profile in PROFILES:
        saved = repositories.climbers.create(PARTY_GM.user_id, PARTY_GM.scope_id, profile)
        await services.climbs.join_by_name(PARTY_GM, profile.name)
    repositories.climbers.update(PARTY_GM.user_id, saved._replace(beyond_id=BEYOND_ID))
    random_dice, services.dice = services.dice, ScriptedDice([1] * 20)  # the archers dislodge Ada
    # `Roll` suspends the step, so the last action is queued.
    for action in (SetPlan(PLAN), AddEffect("Wren", EFFECT), Adjust("Ada", 70), Roll("Ada"), SkipRests("Wren")):
        await services.climbs.apply_action(PARTY_GM, action)
    services.dice = random_dice
    for draft in DRAFTS:
        repositories.drafts.save(PARTY_GM.user_id, PARTY_GM.scope_id, draft)
