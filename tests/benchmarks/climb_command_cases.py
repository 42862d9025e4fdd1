"""Benchmark cases for each command and component that acts on a climb, each with its own stored climb."""

from functools import partial

from rules.actions import Belay, End, Grant, Join, Leave, RequestConsent, Tie
from rules.attempts import ClimberCondition
from rules.base import replace
from rules.state import LastFall
from tests.benchmarks.environment import GM_ID, apply_action_to_step, build_first_step, update_climber
from tests.benchmarks.scenes import FIRST_NAME, SECOND_NAME, build_veteran

OTHER_USER_ID = 99


def generate_cases(scene):
    """Yield pairs of a climb's steps, built from `scene`, and the coroutine function to time on it."""
    initial = build_first_step(scene)
    pair = (
        initial if len(scene.party) > 1 else apply_action_to_step(initial, Join(build_veteran(SECOND_NAME), GM_ID + 1))
    )
    with_vacancy = apply_action_to_step(initial, Leave(SECOND_NAME)) if len(scene.party) > 1 else initial
    above = update_climber(
        update_climber(pair, SECOND_NAME, position=30), FIRST_NAME, position=scene.route.pitch_boundaries[1]
    )
    hanging = apply_action_to_step(update_climber(pair, FIRST_NAME, position=30), Belay(SECOND_NAME, FIRST_NAME))
    failed = update_climber(build_first_step(replace(scene, rules="1e")), FIRST_NAME, failed_pitches=(1,))
    for first, command, options in (
        *((initial, f"climb {name}", {}) for name in ("roll", "next", "hold", "press-on", "leave", "status", "end")),
        *((initial, f"climb {name}", {}) for name in ("odds", "compare", "log", "undo")),
        (with_vacancy, "climb join", {}),
        (hanging, "climb piton", {}),
        (hanging, "climb turn-back", {}),
        (above, "climb lower", {"other": SECOND_NAME}),
        (hanging, "climb release", {"climber": SECOND_NAME}),
        (pair, "climb belay", {"other": SECOND_NAME}),
        (pair, "climb rope", {"other": SECOND_NAME}),
        (apply_action_to_step(pair, Tie(FIRST_NAME, SECOND_NAME)), "climb untie", {}),
        (above, "climb haul", {"other": SECOND_NAME}),
        (above, "climb fix-rope", {}),
        (failed, "climb spikes", {}),
        (update_climber(initial, FIRST_NAME, condition=ClimberCondition(stamina_used=3)), "climb rest", {}),
        (update_climber(initial, FIRST_NAME, fallen=True), "climb retry", {}),
        (initial, "gm act", {"climber": FIRST_NAME, "move": "Roll"}),
        (with_vacancy, "gm npc", {"name": "Guard"}),
        (initial, "gm remove", {"climber": FIRST_NAME}),
        (hanging, "gm hit", {"climber": FIRST_NAME, "damage": "1d8+2"}),
        (initial, "gm grant", {"climber": FIRST_NAME, "edge": "advantage"}),
        (initial, "gm set", {"climber": FIRST_NAME, "height": "30"}),
        (
            update_climber(initial, FIRST_NAME, hp=80, damage=10, last_fall=LastFall(90, 10)),
            "gm soften",
            {"climber": FIRST_NAME},
        ),
        (initial, "gm waive", {"climber": FIRST_NAME}),
        (failed, "gm allow", {"climber": FIRST_NAME}),
        (initial, "gm pitch", {"number": 1, "surface": "tree"}),
        (initial, "gm rests", {"allowed": False}),
        (initial, "gm auto", {"on": True}),
        (initial, "gm dice", {"allowed": True}),
        (update_climber(initial, FIRST_NAME, used_reactions=("reroll",)), "gm restore", {"climber": FIRST_NAME}),
    ):
        yield _build_undoable_steps(first), partial(_time_command, command, options)
    yield [initial], partial(_time_command, "climb next", {"rounds": 20}, note=" rounds:20")
    volley = {"climber": "all", "damage": "2d6+2 piercing", "save": "dex 13", "half": True}
    yield [hanging], partial(_time_command, "gm hit", volley, note=" all")
    yield [initial], _time_hazards
    yield [initial], _time_effects
    yield [above], _time_rope_drop
    yield [initial], _time_handover
    yield [initial], _time_restart
    yield [with_vacancy], _time_join
    yield [with_vacancy], _time_join_without_climber
    yield [initial], _time_round_buttons
    yield [initial], _time_action_menu
    yield [apply_action_to_step(pair, RequestConsent(Tie(SECOND_NAME, FIRST_NAME)))], _time_consent
    grounded = tuple(
        replace(climber, owner_id=GM_ID, fallen=True, status="fallen") for climber in initial.climb.climbers
    )
    yield [initial._replace(climb=replace(initial.climb, climbers=grounded, rounds=1))], _time_retry
    yield (
        [apply_action_to_step(update_climber(initial, FIRST_NAME, saved_climber_id=1, hp=80), End())],
        _time_summary_buttons,
    )


def generate_extreme_cases(scene):
    initial = build_first_step(scene)
    unconscious = tuple(replace(climber, hp=0, position=scene.route.length - 50) for climber in initial.climb.climbers)
    sheer = replace(scene.route, pitches=tuple(replace(pitch, ledge="none") for pitch in scene.route.pitches))
    falling = initial._replace(climb=replace(initial.climb, climbers=unconscious, route=sheer))
    yield [falling], partial(_time_command, "climb next", {}, note=", all falling 4,950 ft")


def _build_undoable_steps(first):
    return [first, first._replace(events=(Grant(FIRST_NAME, 0, 0),))]


async def _time_command(command, options, measure, gm, _card, note=""):
    await measure(f"/{command}{note}", gm.run_command(command, **options))


async def _time_hazards(measure, gm, _card):
    hazard = "Rockfall: DC 13 Dex save, 2d6, half, each round"
    await measure("/gm hazard add", gm.run_command("gm hazard", add=hazard))
    await measure("/climb odds, with a hazard", gm.run_command("climb odds"))
    await measure("/climb next, with a hazard", gm.run_command("climb next"))
    await measure("/gm hazard stop", gm.run_command("gm hazard", stop="Rockfall", pitch=1))


async def _time_effects(measure, gm, _card):
    await measure("/effect add", gm.run_command("effect add", effect="Spider Climb"))
    card = await measure("/effect remove", gm.run_command("effect remove", effect="Spider Climb"))
    menu = await measure("more", gm.click(card, "More"))
    await measure("effect", select_first(gm, menu, f"Spells and gear on {FIRST_NAME}…"))


async def _time_rope_drop(measure, gm, card):
    await measure("drop-rope", gm.click(card, "Drop a rope"))


async def _time_handover(measure, gm, _card):
    await measure("/gm handover", gm.run_command("gm handover", to=gm._replace(id=OTHER_USER_ID)))


async def _time_restart(measure, gm, _card):
    prompt = await measure("/climb start, over another", gm.run_command("climb start", height="60", dc=15))
    await measure("start-over", gm.click(prompt, "End it and start"))


async def _time_join(measure, gm, card):
    await measure("join", gm.click(card, "Join"))


async def _time_join_without_climber(measure, gm, card):
    new_user = gm._replace(id=next(gm.discord.ids))
    picker = await measure("join, with no climber", new_user.click(card, "Join"))
    await measure("ready-made", select_first(new_user, picker, "Ready-made climbers…"))


async def _time_round_buttons(measure, gm, card):
    card = await measure("roll", gm.click(card, "Roll"))
    card = await measure("next", gm.click(card, "Next round"), followup=True)
    for label in ("Undo", "End climb"):
        menu = await measure("more", gm.click(card, "More"))
        card = await measure(label.split()[0].lower(), gm.click(menu, label), followup=True)


async def _time_action_menu(measure, gm, card):
    await measure("odds", gm.click(card, "Odds"))
    await measure("suggestions of climbers", gm.autocomplete("gm remove", "climber", climber="C"))
    manager = gm._replace(id=OTHER_USER_ID)
    menu = await measure("more", manager.click(card, "More"))
    menu = await measure("act-for", manager.select(menu, "Act for another climber…", FIRST_NAME))
    await measure("move", manager.select(menu, f"{FIRST_NAME} can…", "Hold still"))


async def _time_retry(measure, gm, card):
    await measure("retry", gm.click(card, "Try again"))


async def _time_consent(measure, gm, card):
    await measure("answer", gm.click(card, f"{FIRST_NAME}: yes to {SECOND_NAME}"))


async def _time_summary_buttons(measure, gm, card):
    await measure("keep", gm.click(card, "Keep"))
    await measure("log", gm.click(card, "Log"))


def select_first(user, message, placeholder):
    return user.select(message, placeholder, message.list_option_values(placeholder)[0])
