"""Playing a scene without players."""

from collections.abc import Iterator
from itertools import pairwise

from rules.actions import Action, AnswerPrompt, Belay, Join, NextRound, PitonEvery, SetPlan, Tie
from rules.base import replace
from rules.dice import DiceSource, ScriptedDice
from rules.engine.context import StepContext
from rules.engine.dispatch import apply_action, start_climb
from rules.engine.queries import can_close_round
from rules.engine.state_resolution import update_statuses
from rules.engine.steps import StepResult
from rules.errors import DiceExhaustedError, UserError
from rules.rulesets import DEFAULT_RULES
from rules.scene import Scene
from rules.state import Climb, Rope

# A plan retries every harmless fall, so a hopeless climb with a ring of feather falling would never end.
MAX_SCENE_ROUNDS = 10_000


def set_up_scene(scene: Scene) -> StepResult:
    """Return the party of `scene` at the start of its route, with their orders given."""
    if not scene.route:
        raise UserError("This scene has no wall. Add [[pitches]] with a height.")
    if not scene.party:
        raise UserError("This scene has no one to climb it. Add [[climbers]] with a name.")
    result = start_climb(scene.route, scene.rules or DEFAULT_RULES, scene.options)
    for member in scene.party:
        result = _append_action(result, Join(member.profile))
        if member.piton_every and member.profile.pitons_left and result.climb.climbers[-1].is_conscious:
            result = _append_action(result, PitonEvery(member.profile.name, member.piton_every))
    # Whoever is barred from the first pitch is off the rope before it is tied.
    barred = {each.name for each in result.climb.climbers if each.obstacle and each.obstacle.is_barred}
    team = tuple(name for name in scene.rope if name not in barred)
    if len(team) > 1:
        ties = (Tie(name, ahead, scene.gap) for ahead, name in pairwise(team))
        context = StepContext(replace(result.climb, ropes=(Rope(team, scene.gap),)), ScriptedDice(()))
        update_statuses(context)
        result = result.append_step(StepResult(context.climb, (*ties, *context.events)))
    for member in scene.party:
        if member.belays:
            result = _append_action(result, Belay(member.profile.name, member.belays))
    return _append_action(result, SetPlan(scene.plan)) if scene.plan else result


def _append_action(result: StepResult, action: Action) -> StepResult:
    return result.append_step(apply_action(result.climb, action, ScriptedDice(())))


def play_rounds(climb: Climb, dice: DiceSource) -> Iterator[StepResult]:
    """Yield whole rounds until no one can move or scripted `dice` run out. A reaction is used at its first chance."""
    while can_close_round(climb) and climb.rounds < MAX_SCENE_ROUNDS:
        try:
            result = apply_action(climb, NextRound(), dice)
            while suspension := result.climb.suspension:
                result = result.append_step(
                    apply_action(result.climb, AnswerPrompt(suspension.prompt.climber_name, 1), dice)
                )
        except DiceExhaustedError:
            return
        yield result
        climb = result.climb
