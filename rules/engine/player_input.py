"""The points at which a step waits for a player: a physical die, a reroll or a Feather Fall."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import repeat

from rules.actions import RestoreReactions, SetReaction, SetTypedDice
from rules.attempts import AttemptResult
from rules.base import replace
from rules.dice import DiceSource, DieRoll, ScriptedDice
from rules.engine import queries
from rules.engine.context import AnswerRequiredError, StepContext
from rules.engine.registry import handles
from rules.errors import UserError
from rules.events import ReactionAnswered
from rules.prompts import Prompt
from rules.state import Climb, Climber

FEATHER_FALL_RANGE_FEET = 60
MAX_FEATHER_FALL_TARGETS = 5


class PlayerDice(DiceSource):
    """One climber's own dice for one roll, which their player may type in.

    The first check takes `face`, if it is given. If `asks_player`, each check suspends the step for its face.
    """

    def __init__(self, context: StepContext, name: str, *, face: int | None = None, asks_player: bool = False) -> None:
        self._context, self._prompt = context, Prompt("die", name)
        self.unused_face, self._asks_player = face, asks_player
        self._is_physical = asks_player or face is not None
        self._dice: list[DieRoll] = []
        self._totals: list[tuple[int, ...]] = []
        self._dice_to_repeat: list[DieRoll] = []
        self._totals_to_repeat: list[tuple[int, ...]] = []

    def rewind_last_die(self) -> None:
        """Repeat every result so far but the die of the last check, which is rolled again."""
        self._dice_to_repeat, self._totals_to_repeat = self._dice[:-1], list(self._totals)
        self._asks_player = self._is_physical

    def announce_check(self, name: str, dc: int) -> None:
        self._prompt = replace(self._prompt, check_name=name, dc=dc)

    def roll(self, sides: int, thresholds: tuple[int, ...] = ()) -> int:
        return self._context.dice.roll(sides, thresholds)

    def roll_totals(self, terms: tuple[tuple[int, int], ...]) -> tuple[int, ...]:
        if self._totals_to_repeat:
            return self._totals_to_repeat.pop(0)
        self._totals.append(self._context.dice.roll_totals(terms))
        return self._totals[-1]

    def roll_die(
        self,
        sides: int,
        advantage: int = 0,
        *,
        keep_lowest: bool = False,
        lucky: bool = False,
        thresholds: tuple[int, ...] = (),
    ) -> DieRoll:
        if self._dice_to_repeat:
            return self._dice_to_repeat.pop(0)
        die = self._read_physical_die(sides, advantage, lucky=lucky) or self._context.dice.roll_die(
            sides, advantage, keep_lowest=keep_lowest, lucky=lucky, thresholds=thresholds
        )
        self._dice.append(die)
        return die

    def _read_physical_die(self, sides: int, advantage: int, *, lucky: bool) -> DieRoll | None:
        """Return the die that the player rolled, or None if the bot is to roll it."""
        physical_sides = min(sides, 100)  # for a d1000, the player rolls d100 and the bot adds the last digit
        prompt = replace(self._prompt, sides=physical_sides, advantage=advantage)
        face, self.unused_face = self.unused_face, None
        if face is None and not (self._asks_player and (face := self._context.require_answer(prompt))):
            return None
        validate_face(face, physical_sides)
        if rerolled := lucky and face == 1:
            face = self._context.require_answer(replace(prompt, advantage=0)) or self.roll(sides)
        if sides > physical_sides:
            face = (face - 1) * 10 + self.roll(10)
        return DieRoll(sides, (face,), face, advantage, rerolled, typed=True)


def validate_face(face: int, sides: int) -> None:
    if not 1 <= face <= sides:
        raise UserError(f"This roll is a d{sides}, which cannot show {face:,}. Type the die alone, without modifiers.")


def validate_typed_face(climb: Climb, climber: Climber, face: int) -> None:
    """Raise `UserError` unless `face` fits `climber`'s next roll. A dry run finds out, before any hazard is rolled."""
    if not climb.allows_typed_dice:
        raise UserError("The GM has not allowed physical dice on this climb. Roll without typing a die.")
    dry_run = StepContext(climb, ScriptedDice(repeat(1)))
    dice = PlayerDice(dry_run, climber.name, face=face)
    if not queries.is_hauled(climb, climber):
        with suppress(AnswerRequiredError):
            climb.ruleset.resolve_attempt(dry_run.build_attempt(climber.name), dice)
    if dice.unused_face is not None:
        raise UserError(f"{climber.name} rolls no die this round. Roll without typing one.")


def roll_with_reroll(
    context: StepContext, name: str, roll: Callable[[DiceSource], AttemptResult], dice: PlayerDice | None = None
) -> AttemptResult:
    """Return the result of `roll` for the climber `name`, who may reroll its last check if it would make them fall."""
    climber = context[name]
    if not climber.can_react("reroll"):
        return roll(dice or context.dice)
    dice = dice or PlayerDice(context, name)
    result = roll(dice)
    if result.outcome != "fell" or not result.checks:
        return result
    climb = context.climb
    height = climb.route.get_height(climber.position + climber.heading * result.feet)
    prompt = Prompt("reroll", name, (name,), height - climb.get_landing_point(climber).height, result.checks[-1])
    if not _offer_reaction(context, prompt):
        return result
    dice.rewind_last_die()
    return roll(dice)


def offer_feather_fall(context: StepContext, falls: Sequence[tuple[str, int, int]]) -> tuple[str, ...]:
    """Offer Feather Fall to each holder in range, and return the names of those whom it spares.

    `falls` holds the name, start height and end height of each harmful fall, in rope order.
    """
    spared: tuple[str, ...] = ()
    for holder in context.climb.climbers:
        if not holder.can_react("feather-fall"):
            continue
        height = context.climb.get_height(holder)
        in_range = [
            (name, start - end)
            for name, start, end in falls
            if name not in spared and end - FEATHER_FALL_RANGE_FEET <= height <= start + FEATHER_FALL_RANGE_FEET
        ]
        if in_range:
            names, distances = zip(*in_range[:MAX_FEATHER_FALL_TARGETS], strict=True)
            if _offer_reaction(context, Prompt("feather-fall", holder.name, names, max(distances))):
                spared += names
    return spared


def _offer_reaction(context: StepContext, prompt: Prompt) -> bool:
    """Return whether the reaction in `prompt` is used, and spend it if so."""
    assert prompt.kind != "die"
    holder, is_used = context[prompt.climber_name], bool(context.require_answer(prompt))
    if is_used:
        context.put_climber(replace(holder, used_reactions=(*holder.used_reactions, prompt.kind)))
    context.emit_event(ReactionAnswered(holder.name, prompt.kind, is_used, prompt.fallers))
    return is_used


@handles(SetReaction)
def apply_set_reaction(context: StepContext, action: SetReaction) -> None:
    climber = context.require_conscious(action.climber_name)
    reactions = set(climber.profile.reactions)
    if (action.reaction in reactions) == action.on:
        raise UserError(
            f"{climber.name} {'has that reaction already' if action.on else 'does not have that reaction'}."
        )
    profile = replace(climber.profile, reactions=tuple(sorted(reactions ^ {action.reaction})))
    context.put_climber(replace(climber, profile=profile))
    context.emit_event(action)


@handles(RestoreReactions)
def apply_restore_reactions(context: StepContext, action: RestoreReactions) -> None:
    climber = context[action.climber_name]
    if not climber.used_reactions:
        raise UserError(f"{climber.name} has used no reaction on this climb.")
    context.put_climber(replace(climber, used_reactions=()))
    context.emit_event(action)


@handles(SetTypedDice)
def apply_set_typed_dice(context: StepContext, action: SetTypedDice) -> None:
    context.climb = replace(context.climb, allows_typed_dice=action.on)
    context.emit_event(action)
