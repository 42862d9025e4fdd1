"""The base class, copy function and marker types of every value in the rules."""

from typing import TYPE_CHECKING, Annotated, dataclass_transform

import msgspec

if TYPE_CHECKING:
    # mypy checks the field names and types of this function's keywords, and not those of msgspec's.
    from dataclasses import replace
else:
    from msgspec.structs import replace

__all__ = ["ClimberName", "FrozenStruct", "SavedClimberId", "UserId", "UserName", "replace"]

# Fields that hold personal data carry one of these types, which is how erasure finds them.
ClimberName = Annotated[str, "climber-name"]
UserId = Annotated[int, "user-id"]
UserName = Annotated[str, "user-name"]  # belongs to the `UserId` of the same struct
SavedClimberId = Annotated[int, "saved-climber-id"]  # likewise


@dataclass_transform(frozen_default=True, field_specifiers=(msgspec.field,))
class FrozenStruct(msgspec.Struct, frozen=True, omit_defaults=True):
    """An immutable value. Defaults are left out of its encoding, so changing one needs a migration."""
