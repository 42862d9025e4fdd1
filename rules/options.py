"""The rule options of a climb."""

from typing import Literal

from rules.base import FrozenStruct
from rules.ruleset_spec import CheckFrequency, FallStyle, RulesetSpec

__all__ = ["CaughtFalls", "CheckFrequency", "ExhaustionTable", "FallStyle", "RuleOptions"]

ExhaustionTable = Literal["2014", "2024"]
CaughtFalls = Literal["table", "linear"]


class RuleOptions(FrozenStruct):
    """A group's choices. None means the first value of the type, or for `falls` and `checks` the ruleset's own."""

    exhaustion: ExhaustionTable | None = None
    falls: FallStyle | None = None
    caught_falls: CaughtFalls | None = None
    checks: CheckFrequency | None = None
    house_rules: RulesetSpec | None = None  # in force only under the ruleset that it extends
