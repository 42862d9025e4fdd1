"""The mutable state of one step while it is applied."""

from collections.abc import Iterable

from rules.attempts import AttemptContext
from rules.base import replace
from rules.dice import DiceSource
from rules.engine.queries import build_attempt_context
from rules.errors import UserError
from rules.events import Event
from rules.prompts import Prompt
from rules.state import Climb, Climber

BREAK_SECONDS = 600


class AnswerRequiredError(Exception):
    """The step has reached `prompt`, which has no answer yet."""

    def __init__(self, prompt: Prompt) -> None:
        self.prompt = prompt


class StepContext:
    """Holds the latest climb and the events so far. An error discards it, so no step is ever half applied."""

    def __init__(self, climb: Climb, dice: DiceSource, answers: Iterable[int] = ()) -> None:
        self.climb = climb
        self.ruleset = climb.ruleset
        self.dice = dice
        self.events: list[Event] = []
        self._answers = iter(answers)

    def __getitem__(self, name: str) -> Climber:
        return self.climb.get_climber(name)

    def require_conscious(self, name: str) -> Climber:
        """Return the climber `name`. Raise `UserError` if they are down or dead."""
        climber = self[name]
        if not climber.is_conscious:
            raise UserError(f"{name} is dead." if climber.dead else f"{name} is down until the GM restores hit points.")
        return climber

    def build_attempt(self, name: str) -> AttemptContext:
        return build_attempt_context(self.climb, self[name])

    def emit_event(self, event: Event) -> None:
        self.events.append(event)

    def require_answer(self, prompt: Prompt) -> int:
        """Return the answer to `prompt`, or suspend the step by raising `AnswerRequiredError`."""
        answer = next(self._answers, None)
        if answer is None:
            raise AnswerRequiredError(prompt)
        return answer

    def put_climber(self, climber: Climber) -> Climber:
        """Replace the climber of the same name with `climber`, and return it."""
        name = climber.profile.name
        climbers = tuple([climber if each.profile.name == name else each for each in self.climb.climbers])
        self.climb = replace(self.climb, climbers=climbers)
        return climber

    def move_climber(self, climber: Climber, position: int, depth_below_foot: int = 0) -> Climber:
        """Put `climber` at `position`. A passed check does not carry over to another pitch, or back down this one."""
        route, condition = self.climb.route, climber.condition
        if condition.checked_distance and (
            position * climber.heading < climber.progress
            or route.locate_pitch(position, climber.heading).number != self.climb.locate_pitch(climber).number
        ):
            condition = replace(condition, checked_distance=0)
        reached_end = climber.reached_end or (position == route.length and not depth_below_foot)
        moved = replace(
            climber, position=position, depth_below_foot=depth_below_foot, reached_end=reached_end, condition=condition
        )
        return self.put_climber(moved)

    def spend_effects(self, name: str) -> None:
        """Remove the single-use effects that a save or an ability check by the climber `name` uses up."""
        climber = self[name]
        if climber.condition.effects:
            self.put_climber(replace(climber, condition=climber.condition.spend_effects(is_climbing_roll=False)))

    def take_break(self) -> None:
        """Add ten minutes to the clock. Everyone who stops in the same round shares them."""
        if not self.climb.break_taken:
            self.climb = replace(self.climb, seconds=self.climb.seconds + BREAK_SECONDS, break_taken=True)
