"""The exceptions that the rules raise."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rules.actions import Action


class UserError(Exception):
    """A request that is rejected and changes nothing. The message is plain text that names the cause and the fix.

    `remedy` is an action that would resolve the error, for an interface to name in its own terms.
    """

    def __init__(self, message: str, remedy: "type[Action] | None" = None) -> None:
        super().__init__(message)
        self.remedy = remedy


class DiceExhaustedError(Exception):
    """A dice script has no value left."""
