"""The action registry: how each action is offered to users and announced.

`ACTION_ENTRIES` drives the More menu, `/gm act`, the simple `/climb` commands, error remedies and announcements.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from bot.formatting.checks import Detail
from bot.formatting.hazards import format_hazard
from bot.formatting.plans import format_plan
from bot.formatting.routes import format_pitch
from bot.formatting.text import escape_markdown, format_bold, format_count, format_feet, format_list, format_signed
from rules import actions
from rules.actions import Action, ClimberAction
from rules.effects import Reaction
from rules.errors import UserError
from rules.plan import Plan
from rules.rulesets.base import Ruleset
from rules.state import Climb, Climber

A = TypeVar("A", bound=Action)

REACTION_NAMES: dict[Reaction, str] = {"feather-fall": "Feather Fall", "reroll": "a reroll"}


class SlashCommand(NamedTuple):
    """A generated `/climb` subcommand. One with options other than `climber` and `other` is written in its cog."""

    name: str
    description: str
    target_description: str = ""  # of the `other` option, for a variant that has a target
    toggle: Callable[[Climber], ClimberAction] | None = None  # replaces the variant's `build`


class ActionVariant(NamedTuple):
    """An action with fixed arguments, as an option of the More menu and of `/gm act`."""

    id: str  # stored in messages as the select value, so it never changes
    label: str
    build: Callable[..., ClimberAction]  # takes the climber's name, then the target's if `has_target`
    command: SlashCommand | None = None
    has_target: bool = False


class AnnouncementContext(NamedTuple):
    ruleset: Ruleset
    detail: Detail


@dataclass(frozen=True)
class ActionEntry(Generic[A]):
    action_type: type[A]
    announce: Callable[[A, AnnouncementContext], str] | None = None  # required if the action is emitted as an event
    variants: tuple[ActionVariant, ...] = ()


class MenuChoice(NamedTuple):
    label: str
    value: str
    action: ClimberAction


def format_gm_modifier(advantage: int, bonus: int, bonus_dice: tuple[int, int] | None = None) -> str:
    addition = (f"+{bonus_dice[0]}d{bonus_dice[1]}" if bonus_dice else "") + (format_signed(bonus) if bonus else "")
    parts = (advantage and ("advantage" if advantage > 0 else "disadvantage"), addition)
    return format_list([part for part in parts if part])


def _describe_plan(plan: Plan, detail: Detail) -> str:
    """Describe `plan` in full only for the log, since the card's status shows it too."""
    if detail is Detail.EVERYTHING:
        return f"a plan: {format_plan(plan)}"
    return f"a plan, led by {format_bold(plan.leader)}"


def format_consent_request(action: actions.ConsentAction) -> str:
    """Describe the pending `action` by the label of its variant, as in "Ada asks to haul Bo"."""
    names = action.climber_name, action.target_name
    variants = _ENTRIES_BY_TYPE[type(action)].variants
    variant = next((variant for variant in variants if variant.build(*names) == action), variants[0])
    gap = f", {action.gap} ft of rope apart" if isinstance(action, actions.Tie) and action.gap else ""
    return f"{format_bold(action.climber_name)} asks to {variant.label.lower()} {format_bold(action.target_name)}{gap}"


def _format_sentence(climber_name: str, predicate: str) -> str:
    return f"{format_bold(climber_name)} {predicate}"


def _format_adjustment(action: actions.Adjust, _: AnnouncementContext) -> str:
    changes = (
        action.height is not None and format_feet(action.height),
        action.along is not None and f"{format_feet(action.along)} along",
        action.hp is not None and f"{action.hp} hp",
        action.exhaustion is not None and f"exhaustion {action.exhaustion}",
        action.pitons is not None and format_count(action.pitons, "piton"),
        action.armor and ("no armour" if action.armor == "none" else f"{action.armor} armour"),
        action.load is not None and f"load {action.load}",
    )
    return f"GM sets {format_bold(action.climber_name)} to {format_list([change for change in changes if change])}"


def _format_grant(action: actions.Grant, _: AnnouncementContext) -> str:
    modifier = format_gm_modifier(action.advantage, action.bonus, action.bonus_dice) or "no edge or bonus"
    return f"GM gives {format_bold(action.climber_name)} {modifier} on their next roll"


def _format_effect_added(action: actions.AddEffect, _: AnnouncementContext) -> str:
    name, effect = format_bold(action.climber_name), action.effect
    giver = format_bold(action.giver_name) if action.giver_name else "GM"
    subject = f"{name} gains" if action.giver_name == action.climber_name else f"{giver} gives {name}"
    return f"{subject} {effect.name}{' for their next climbing roll' if effect.once else ''}"


def _format_auto(action: actions.SetAuto, _: AnnouncementContext) -> str:
    timeout = f", or after {format_count(action.hours, 'hour')}" if action.hours else ""
    return f"GM has each round close {'itself once everyone has acted' if action.on else 'on Next round'}{timeout}"


def _format_gm_transfer(action: actions.TransferGm, context: AnnouncementContext) -> str:
    mention = f"<@{action.gm}>" if action.gm and context.detail is not Detail.EVERYTHING else ""
    return f"GM hands the seat to {mention or escape_markdown(action.gm_name) or 'someone else'}"


# In the order of the menus.
ACTION_ENTRIES: tuple[ActionEntry[Any], ...] = (
    ActionEntry(actions.Roll, variants=(ActionVariant("Roll", "Roll", actions.Roll),)),
    ActionEntry(
        actions.Retry,
        lambda action, _: _format_sentence(action.climber_name, "gets up to try again"),
        (ActionVariant("Try again", "Try again", actions.Retry, SlashCommand("retry", "Try again after a fall")),),
    ),
    ActionEntry(
        actions.Hold,
        lambda action, _: _format_sentence(action.climber_name, "holds still" if action.still else "climbs on"),
        (
            ActionVariant(
                "Hold still",
                "Hold still",
                actions.Hold,
                SlashCommand(
                    "hold",
                    "Hold still until you roll or use this again",
                    toggle=lambda climber: actions.Hold(climber.name, not climber.holding),
                ),
            ),
            ActionVariant("Stop holding still", "Stop holding still", partial(actions.Hold, still=False)),
        ),
    ),
    ActionEntry(actions.DrivePiton, variants=(ActionVariant("Drive a piton", "Drive a piton", actions.DrivePiton),)),
    ActionEntry(
        actions.PitonEvery,
        lambda action, _: _format_sentence(
            action.climber_name,
            f"will drive a piton every {format_feet(action.feet)}" if action.feet else "stops driving pitons",
        ),
        (
            ActionVariant(
                "Drive a piton every 10 ft", "Drive a piton every 10 ft", partial(actions.PitonEvery, feet=10)
            ),
            ActionVariant("Stop driving pitons", "Stop driving pitons", partial(actions.PitonEvery, feet=0)),
        ),
    ),
    ActionEntry(
        actions.Release,
        lambda action, _: _format_sentence(action.climber_name, "lets go of the rope"),
        (
            ActionVariant(
                "Let go of the rope",
                "Let go of the rope",
                actions.Release,
                SlashCommand("release", "Stop belaying, hauling or being hauled"),
            ),
        ),
    ),
    ActionEntry(
        actions.FixRope,
        variants=(
            ActionVariant(
                "Fix a rope",
                "Fix a rope",
                actions.FixRope,
                SlashCommand("fix-rope", "Fix a rope on the pitch below you, for everyone"),
            ),
            ActionVariant("drop-rope", "Drop a rope to the ledge below", partial(actions.FixRope, whole_stage=True)),
        ),
    ),
    ActionEntry(
        actions.Spike,
        variants=(
            ActionVariant(
                "Climb on spikes",
                "Climb on spikes",
                actions.Spike,
                SlashCommand("spikes", "Spike your way out of a pit, in the editions with one-minute rounds"),
            ),
        ),
    ),
    ActionEntry(
        actions.Untie,
        lambda action, _: _format_sentence(action.climber_name, "cuts the rope!" if action.cut else "unties"),
        (
            ActionVariant("Untie", "Untie", actions.Untie),
            ActionVariant("Cut the rope", "Cut the rope", partial(actions.Untie, cut=True)),
        ),
    ),
    ActionEntry(
        actions.Rest,
        variants=(
            ActionVariant(
                "Rest", "Rest", actions.Rest, SlashCommand("rest", "Rest ten minutes on a ledge, the foot or the top")
            ),
        ),
    ),
    ActionEntry(
        actions.SkipRests,
        lambda action, _: _format_sentence(
            action.climber_name, f"will {'press on past' if action.on else 'rest on'} ledges"
        ),
        (
            ActionVariant(
                "Press on past ledges",
                "Press on past ledges",
                actions.SkipRests,
                SlashCommand(
                    "press-on",
                    "Pass ledges without resting, until you use this again",
                    toggle=lambda climber: actions.SkipRests(climber.name, not climber.skips_rests),
                ),
            ),
            ActionVariant("Rest on ledges", "Rest on ledges", partial(actions.SkipRests, on=False)),
        ),
    ),
    ActionEntry(
        actions.TurnBack,
        lambda action, _: _format_sentence(action.climber_name, "turns back"),
        (
            ActionVariant(
                "Turn back",
                "Turn back",
                actions.TurnBack,
                SlashCommand("turn-back", "Go back the way you came, by the same rules"),
            ),
        ),
    ),
    ActionEntry(
        actions.Leave,
        lambda action, _: _format_sentence(action.climber_name, "leaves the climb"),
        (
            ActionVariant(
                "Leave the climb",
                "Leave the climb",
                actions.Leave,
                SlashCommand("leave", "Take your climber off this climb"),
            ),
        ),
    ),
    ActionEntry(
        actions.Belay,
        lambda action, _: _format_sentence(action.climber_name, f"belays {format_bold(action.target_name)}"),
        (
            ActionVariant(
                "Belay",
                "Belay",
                actions.Belay,
                SlashCommand("belay", "Hold another climber's rope from the foot, a ledge or the top", "Whom to belay"),
                has_target=True,
            ),
        ),
    ),
    ActionEntry(
        actions.Tie,
        lambda action, _: _format_sentence(
            action.climber_name, f"ropes up with {format_bold(action.target_name)}, {action.gap} ft of rope apart"
        ),
        (ActionVariant("Rope up with", "Rope up with", actions.Tie, has_target=True),),
    ),
    ActionEntry(
        actions.Haul,
        lambda action, _: _format_sentence(
            action.climber_name,
            f"takes the rope to {'lower' if action.lower else 'haul'} {format_bold(action.target_name)}",
        ),
        (
            ActionVariant(
                "Haul",
                "Haul",
                actions.Haul,
                SlashCommand("haul", "Haul another climber up to you", "Whom to haul"),
                has_target=True,
            ),
            ActionVariant(
                "Lower",
                "Lower",
                partial(actions.Haul, lower=True),
                SlashCommand("lower", "Lower another climber to the next ledge or the foot", "Whom to lower"),
                has_target=True,
            ),
        ),
    ),
    ActionEntry(actions.RequestConsent, lambda action, _: format_consent_request(action.move)),
    ActionEntry(
        actions.AnswerConsent,
        lambda action, _: _format_sentence(
            action.climber_name, f"says {'yes' if action.agrees else 'no'} to {format_bold(action.target_name)}"
        ),
    ),
    ActionEntry(actions.End, lambda *_: "The climb ends"),
    ActionEntry(actions.Remove, lambda action, _: f"GM removes {format_bold(action.climber_name)}"),
    ActionEntry(actions.Grant, _format_grant),
    ActionEntry(actions.Adjust, _format_adjustment),
    ActionEntry(actions.Waive, lambda action, _: f"GM waives the Dexterity bar for {format_bold(action.climber_name)}"),
    ActionEntry(actions.AllowRetry, lambda action, _: f"GM allows {format_bold(action.climber_name)} another try"),
    ActionEntry(
        actions.ChangePitch,
        lambda action, context: (
            f"GM changes pitch {action.number}: {escape_markdown(format_pitch(action.pitch, context.ruleset))}"
        ),
    ),
    ActionEntry(actions.SetRests, lambda action, _: f"GM turns rests {'on' if action.on else 'off'}"),
    ActionEntry(actions.SetAuto, _format_auto),
    ActionEntry(actions.TransferGm, _format_gm_transfer),
    ActionEntry(actions.ThrowHook, variants=(ActionVariant("hook", "Throw a grappling hook", actions.ThrowHook),)),
    ActionEntry(
        actions.FollowPlan,
        lambda action, _: _format_sentence(action.climber_name, f"{'follows' if action.on else 'leaves'} the plan"),
        (
            ActionVariant("leave-plan", "Leave the plan", partial(actions.FollowPlan, on=False)),
            ActionVariant("follow-plan", "Follow the plan", actions.FollowPlan),
        ),
    ),
    ActionEntry(
        actions.AutoRoll,
        lambda action, _: _format_sentence(
            action.climber_name, "is rolled for until something happens" if action.on else "rolls for themselves again"
        ),
        (
            ActionVariant("auto-roll", "Roll for me until something happens", actions.AutoRoll),
            ActionVariant("stop-auto-roll", "Stop rolling for me", partial(actions.AutoRoll, on=False)),
        ),
    ),
    ActionEntry(
        actions.SetReaction,
        lambda action, _: _format_sentence(
            action.climber_name, f"{'has' if action.on else 'no longer has'} {REACTION_NAMES[action.reaction]} ready"
        ),
        tuple(
            ActionVariant(
                f"{verb}-{reaction}".lower(), f"{verb} {name}", partial(actions.SetReaction, reaction=reaction, on=on)
            )
            for reaction, name in REACTION_NAMES.items()
            for verb, on in (("Ready", True), ("Drop", False))
        ),
    ),
    ActionEntry(
        actions.RestoreReactions, lambda action, _: f"GM restores {format_bold(action.climber_name)}'s reactions"
    ),
    ActionEntry(
        actions.ProposePlan,
        lambda action, context: _format_sentence(
            action.climber_name, f"proposes {_describe_plan(action.plan, context.detail)}"
        ),
    ),
    ActionEntry(
        actions.SetPlan,
        lambda action, context: (
            f"GM sets {_describe_plan(action.plan, context.detail)}" if action.plan else "GM drops the plan"
        ),
    ),
    ActionEntry(actions.AddEffect, _format_effect_added),
    ActionEntry(
        actions.RemoveEffect,
        lambda action, _: _format_sentence(action.climber_name, f"no longer has {action.effect_name}"),
    ),
    ActionEntry(
        actions.AddHazard,
        lambda action, _: (
            f"GM adds a hazard to pitch {action.number} · {escape_markdown(format_hazard(action.hazard))}"
        ),
    ),
    ActionEntry(
        actions.StopHazard, lambda action, _: f"GM stops {escape_markdown(action.name)} on pitch {action.number}"
    ),
    ActionEntry(
        actions.SetTypedDice, lambda action, _: f"GM {'allows' if action.on else 'no longer allows'} physical dice"
    ),
)
ACTION_VARIANTS = tuple(variant for entry in ACTION_ENTRIES for variant in entry.variants)
_ENTRIES_BY_TYPE = {entry.action_type: entry for entry in ACTION_ENTRIES}


def format_action(action: Action, ruleset: Ruleset, detail: Detail) -> str:
    """Return the announcement of `action`, which was emitted as an event."""
    announce = _ENTRIES_BY_TYPE[type(action)].announce
    assert announce, f"The entry of {type(action).__name__} has no `announce`"
    return announce(action, AnnouncementContext(ruleset, detail))


def format_remedy(action_type: type[Action]) -> str:
    """Return a sentence that says how to take `action_type`, which must have a variant."""
    variant = _ENTRIES_BY_TYPE[action_type].variants[0]
    command = f", or use /climb {variant.command.name}" if variant.command else ""
    return f"Choose {variant.label} under More{command}."


def get_variant(text: str) -> ActionVariant:
    """Return the variant whose id or label is `text`, in any case. Raise `UserError` if there is none."""
    for variant in ACTION_VARIANTS:
        if text.strip().casefold() in (variant.id.casefold(), variant.label.casefold()):
            return variant
    raise UserError(f"There is no move called {text}. Pick one from the suggestions.")


def list_menu_choices(climb: Climb, climber_name: str, *, has_target: bool) -> Iterator[MenuChoice]:
    """Yield the choices of `climber_name`, allowed or not. With `has_target`, there is one for each other climber."""
    target_names = [climber.name for climber in climb.climbers if climber.name != climber_name]
    for variant in ACTION_VARIANTS:
        if has_target and variant.has_target:
            for name in target_names:
                yield MenuChoice(f"{variant.label} {name}", f"{variant.id} {name}", variant.build(climber_name, name))
        elif not (has_target or variant.has_target):
            yield MenuChoice(variant.label, variant.id, variant.build(climber_name))
