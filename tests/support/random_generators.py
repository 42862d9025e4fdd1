"""Generators of random routes, profiles and actions. Each draws from the seeded `rng` that it is given."""

from typing import get_args

from rules import actions
from rules.dice import RandomDice
from rules.effects import NAMED_EFFECTS, Reaction
from rules.engine import apply_action, start_climb
from rules.errors import UserError
from rules.hazards import Hazard, HazardTiming
from rules.options import CaughtFalls, CheckFrequency, ExhaustionTable, FallStyle, RuleOptions
from rules.plan import FollowStyle, Plan
from rules.profile import Armor, Profile, Race, Training, Trait
from rules.route import Direction, Ledge, Pitch, Route, Surface
from rules.ruleset_spec import extend_spec
from rules.rulesets import RULESETS
from tests.support.builders import build_hit

NAMES = ("Mira", "Bran", "Cade", "Pip", "Oswin")


def choose_literal(rng, literal):
    return rng.choice(get_args(literal))


def choose_subset(rng, choices):
    return tuple(choice for choice in choices if rng.random() < 0.25)


def generate_hazard(rng):
    save = rng.choice((None, ("dex", 12), ("con", 15)))
    return Hazard(
        "Rockfall",
        choose_literal(rng, HazardTiming),
        rng.choice((100, 30)),
        save,
        rng.choice(("1", "1d4", "2d6+1")),
        half=bool(save) and rng.random() < 0.5,
        dislodge=rng.random() < 0.7,
    )


def generate_house_rules(rng, rules):
    """Return None, or the specification of `rules` with a random subset of the house rules that it reads."""
    overrides = {
        "dexterity_bar": False,
        "very_hard_dc": 12,
        "fall_die": rng.choice((2, 3, 10)),
        "caught_fall_die": 1,
        "piton_dice": [6],
        "piton_holds_on": rng.choice((0, 5)),
        "rope_save_dc": 5,
        "fall_margin": rng.choice((1, 8)),
        "surface_dc": {"smooth": 14, "rough": 8},
    }
    ruleset = RULESETS[rules]
    keys = [key for key in choose_subset(rng, overrides) if key in ruleset.spec_keys]
    return extend_spec(ruleset.spec, {key: overrides[key] for key in keys}) if keys else None


def generate_plan(rng, leader, belayer):
    return Plan(leader, rng.choice((None, belayer)), rng.choice((0, 10)), choose_literal(rng, FollowStyle))


def generate_pitch(rng):
    height = rng.choice((1, 9, 10, 25, 40, 60, 130))
    return Pitch(
        height,
        choose_literal(rng, Surface),
        rng.choice(("dry", "dry", "dry", "damp", "slippery")),
        dc=rng.choice((None, None, None, rng.randint(0, 24))),
        ledge=choose_literal(rng, Ledge),
        traverse=rng.random() < 0.2,
        pitons=choose_subset(rng, range(0, height + 1, 5)),
        hidden=rng.random() < 0.15,
        hazards=(generate_hazard(rng),) if rng.random() < 0.15 else (),
        note=rng.choice(("", "", "Bats!")),
        roped=rng.random() < 0.1,
    )


def generate_route(rng):
    pitches = tuple(generate_pitch(rng) for _ in range(rng.randint(1, 4)))
    return Route(pitches, direction=rng.choice(("up", *get_args(Direction))), drop=rng.choice((0, 0, 15, 200)))


def generate_options(rng, rules):
    falls, checks = (rng.choice((None, *get_args(literal))) for literal in (FallStyle, CheckFrequency))
    return RuleOptions(
        choose_literal(rng, ExhaustionTable),
        falls,
        choose_literal(rng, CaughtFalls),
        checks,
        generate_house_rules(rng, rules),
    )


def generate_profile(rng, name):
    return Profile(
        name,
        level=rng.randint(1, 14),
        strength=rng.randint(3, 20),
        dexterity=rng.randint(8, 20),
        constitution=rng.randint(1, 18),
        hp=rng.choice((1, 8, 30, 120)),
        athletics=choose_literal(rng, Training),
        acrobatics=choose_literal(rng, Training),
        saves=choose_subset(rng, ("str", "dex", "con")),
        traits=choose_subset(rng, choose_subset(rng, get_args(Trait))),
        pitons=rng.randint(0, 12),
        thief=rng.random() < 0.7,
        race=choose_literal(rng, Race),
        armor=rng.choice(("none", choose_literal(rng, Armor))),
        load=rng.choice((0, 0, 0, 1, 2, 3)),
        weight=rng.choice((40, 200, 700)),
        speed=rng.choice((None, None, 25)),
        climb_speed=rng.choice((None, None, None, 20)),
        check_bonus=rng.choice((0, 0, -2, 1)),
        save_bonus=rng.choice((0, 0, 3)),
        reactions=choose_subset(rng, get_args(Reaction)),
        climb_walls=rng.choice((None, None, 55, 70.5)),
        exhaustion=rng.choice((0, 0, 0, 1, 2, 3, 4)),
    )


def generate_actions(rng, climb):
    """Return one action of every type. Most name a climber of `climb`, and many are invalid in its state."""
    climber_name, target_name = rng.choices([climber.name for climber in climb.climbers] * 9 + ["Nobody"], k=2)
    flag = rng.random() < 0.7
    tie, haul = (
        actions.Tie(climber_name, target_name, rng.choice((None, 5, 40, 100, 101))),
        actions.Haul(climber_name, target_name, not flag),
    )
    consent_request = rng.choice((*climb.consent_requests, tie))
    field_name, max_value = rng.choice((("height", climb.route.top + 1), ("hp", 2), ("exhaustion", 7), ("pitons", 9)))
    return [
        *(
            action_type(climber_name)
            for action_type in (actions.Leave, actions.Remove, actions.Roll, actions.Retry, actions.TurnBack)
        ),
        *(
            action_type(climber_name)
            for action_type in (actions.DrivePiton, actions.Release, actions.FixRope, actions.Spike, actions.Rest)
        ),
        *(action_type(climber_name) for action_type in (actions.Waive, actions.AllowRetry)),
        *(
            action_type(climber_name, flag)
            for action_type in (actions.Hold, actions.Untie, actions.SkipRests, actions.ReduceFallDamage)
        ),
        *(action_type(flag) for action_type in (actions.SetRests, actions.SetAuto)),
        tie,
        haul,
        actions.Belay(climber_name, target_name),
        actions.RequestConsent(rng.choice((tie, haul))),
        actions.AnswerConsent(consent_request.target_name, consent_request.climber_name, flag),
        actions.PitonEvery(climber_name, rng.choice((0, 5, 15, -1))),
        actions.Join(generate_profile(rng, rng.choice(NAMES)), owner_id=rng.choice((None, 1))),
        actions.NextRound(rng.choice((1, 1, 3, 21))),
        build_hit(climber_name, rng.choice((-3, 1, 8, 30)), rng.randint(0, 2), saves=flag),
        actions.Grant(climber_name, rng.randint(-1, 1), rng.choice((0, -4, 4, -100))),
        actions.Adjust(climber_name, **{field_name: rng.randint(0, max_value)}),
        actions.ChangePitch(rng.randint(1, 4), generate_pitch(rng)),
        actions.TransferGm(rng.choice((None, 1))),
        actions.UpdateProfile(climber_name, generate_profile(rng, climber_name)),
        *(action_type(climber_name) for action_type in (actions.ThrowHook, actions.RestoreReactions)),
        *(action_type(climber_name, flag) for action_type in (actions.FollowPlan, actions.AutoRoll)),
        actions.SetTypedDice(flag),
        actions.Roll(climber_name, rng.choice((1, 1, 6, 20, 101))),
        actions.AnswerPrompt(climb.suspension.prompt.climber_name if climb.suspension else climber_name, int(flag)),
        actions.SetReaction(climber_name, choose_literal(rng, Reaction), flag),
        actions.AddEffect(climber_name, rng.choice(NAMED_EFFECTS)),
        actions.RemoveEffect(climber_name, rng.choice(("GM", *(effect.name for effect in NAMED_EFFECTS)))),
        actions.AddHazard(rng.randint(1, 2), generate_hazard(rng)),
        actions.StopHazard(1, "Rockfall"),
        actions.ProposePlan(climber_name, generate_plan(rng, climber_name, target_name)),
        actions.SetPlan(generate_plan(rng, climber_name, target_name) if flag else None),
        actions.RunRounds(),
        actions.End(),
    ]


def generate_setup_actions(rng, climb):
    """Return actions that may raise and rope or belay the climbers of `climb`, as random actions rarely do."""
    leader, *others = names = [climber.name for climber in climb.climbers]
    height = rng.randint(0, climb.route.top)
    roped = [*(actions.Adjust(name, height) for name in names), *(actions.Tie(name, leader) for name in others)]
    belayed = [actions.Adjust(leader, height), *(actions.Belay(name, leader) for name in others)]
    return rng.choice(([], roped, [*belayed, actions.PitonEvery(leader, 5)]))


# Relative frequencies, 1 by default. With equal weights most climbs would end or lose their climbers early.
ACTION_WEIGHTS = {
    actions.AnswerPrompt: 4,
    actions.RunRounds: 0.3,
    actions.End: 0.05,
    actions.Leave: 0.2,
    actions.Remove: 0.2,
    **dict.fromkeys((actions.Tie, actions.Belay, actions.Haul, actions.Adjust, actions.Hit, actions.Retry), 3),
    **dict.fromkeys((actions.Roll, actions.NextRound), 5),
}


def generate_steps(rng, rules, step_count):
    """Yield `step_count` tuples of (climb, action, result) under `rules`. A rejected action's result is None."""
    dice = RandomDice(rng)
    climb = start_climb(generate_route(rng), rules, generate_options(rng, rules)).climb
    for name in NAMES[: rng.randint(1, 4)]:
        climb = apply_action(climb, actions.Join(generate_profile(rng, name), rng.choice((None, 1))), dice).climb
    setup_actions = generate_setup_actions(rng, climb)
    for _ in range(step_count):
        choices = [setup_actions.pop(0)] if setup_actions else generate_actions(rng, climb)
        (action,) = rng.choices(choices, [ACTION_WEIGHTS.get(type(choice), 1) for choice in choices])
        try:
            result = apply_action(climb, action, dice)
        except UserError:
            result = None
        yield climb, action, result
        climb = result.climb if result else climb
