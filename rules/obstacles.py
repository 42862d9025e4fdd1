"""Why a climber cannot go on, and what would help. Logic reads the codes; the sentences are derived from them."""

from typing import Literal

from rules.base import FrozenStruct

ObstacleKind = Literal[
    "dexterity",
    "no-progress",
    "no-hold",
    "check-too-hard",
    "target-too-low",
    "zero-chance",
    "zero-rate",
    "plate-armor",
    "sheer-wall",
    "thieves-only",
    "failed-check",
    "below-foot",
    "exhausted",
    "blocked-by-rope",
]
Remedy = Literal[
    "gm-retry", "fixed-rope", "less-armor", "less-load", "haul", "haul-across", "haul-off", "lower", "spikes", "untie"
]

_REASONS: dict[ObstacleKind, str] = {
    "dexterity": "needs Dexterity {required} for this wall and has {actual}",
    "no-progress": "would gain no ground here even on a 20",
    "no-hold": "finds no hold on a smooth wall",
    "check-too-hard": "needs {required} on a Climb check and can roll {actual} at best",
    "target-too-low": "would need {required} or less on a d6",
    "zero-chance": "has a 0% chance on this wall",
    "zero-rate": "can gain no ground on a wall so smooth and slippery",
    "plate-armor": "cannot climb in plate armour",
    "sheer-wall": "is no thief, and only thieves climb sheer walls",
    "thieves-only": "is no thief, and this edition has no climbing rule for anyone else",
    "failed-check": "failed the check for this pitch and may not try it again",
    "below-foot": "is below the foot of the route",
    "exhausted": "is too exhausted to move",
    "blocked-by-rope": "is roped to someone who cannot move",
}
_REMEDIES: dict[Remedy, str] = {
    "gm-retry": "another try from the GM",
    "fixed-rope": "a fixed rope",
    "less-armor": "less armour",
    "less-load": "a lighter load",
    "haul": "a haul from above",
    "haul-across": "a haul from the far side",
    "haul-off": "being hauled off",
    "lower": "being lowered",
    "spikes": "spikes from the pack",
    "untie": "untying",
}


class Obstacle(FrozenStruct):
    kind: ObstacleKind
    remedies: tuple[Remedy, ...] = ()
    required: int = 0  # the score or roll that the pitch takes, for the kinds that compare numbers
    actual: int = 0
    skill: Literal["athletics", "acrobatics"] | None = None  # adds `skill_bonus` to `actual`
    skill_bonus: int = 0
    rope_dc: int | None = None  # the DC with the remedy "fixed-rope"

    @property
    def is_barred(self) -> bool:
        """Whether the pitch itself stops the climber, rather than exhaustion or a companion."""
        return self.kind not in ("exhausted", "blocked-by-rope")

    def format_reason(self) -> str:
        """Return the predicate that follows a climber's name."""
        reason = _REASONS[self.kind].format(required=self.required, actual=self.actual)
        if self.skill:
            return f"{reason} ({self.actual - self.skill_bonus} + {self.skill_bonus} for {self.skill.capitalize()})"
        return reason

    def format_remedies(self) -> str:
        rope_dc = "" if self.rope_dc is None else f" (DC {self.rope_dc})"
        *others, last = (_REMEDIES[remedy] + (rope_dc if remedy == "fixed-rope" else "") for remedy in self.remedies)
        return f"{', '.join(others)} or {last}" if others else last

    def format_sentence(self, climber_name: str) -> str:
        return f"{climber_name} {self.format_reason()}. What would help: {self.format_remedies()}."
