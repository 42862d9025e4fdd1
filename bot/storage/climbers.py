"""Saved profiles. Each belongs to a user, who has one active profile in each scope."""

from operator import eq
from typing import NamedTuple

from msgspec import to_builtins
from msgspec.json import Decoder
from sqlite_utils import Database

from bot.storage.encoding import encode_json
from rules import limits
from rules.base import replace
from rules.errors import UserError
from rules.profile import Profile
from rules.state import Losses

_PROFILE_DECODER = Decoder(Profile)


class ClimberRecord(NamedTuple):
    id: int
    profile: Profile
    beyond_id: int | None = None  # the D&D Beyond character that it was imported from, stored in the profile's JSON


class ClimberRepository:
    def __init__(self, db: Database) -> None:
        self._db = db

    def list_by_owner(self, owner_id: int) -> list[ClimberRecord]:
        sql = "SELECT id, profile, json_extract(profile, '$.beyond_id') FROM climbers WHERE owner_id = ? ORDER BY id"
        return [
            ClimberRecord(climber_id, _PROFILE_DECODER.decode(profile), beyond_id)
            for climber_id, profile, beyond_id in self._db.execute(sql, (owner_id,))
        ]

    def find_by_name(self, owner_id: int, name: str) -> ClimberRecord | None:
        return next(
            (record for record in self.list_by_owner(owner_id) if record.profile.name.casefold() == name.casefold()),
            None,
        )

    def find_by_id(self, owner_id: int, climber_id: int | None) -> ClimberRecord | None:
        return next((record for record in self.list_by_owner(owner_id) if record.id == climber_id), None)

    def find_active(self, owner_id: int, scope_id: int) -> ClimberRecord | None:
        """Return the climber that `owner_id` selected in `scope_id`, or else their newest."""
        sql = "SELECT climber_id FROM active_climbers WHERE owner_id = ? AND scope_id = ?"
        row = self._db.execute(sql, (owner_id, scope_id)).fetchone()
        return self.find_by_id(owner_id, row[0]) if row else next(reversed(self.list_by_owner(owner_id)), None)

    def set_active(self, owner_id: int, scope_id: int, climber_id: int) -> None:
        self._db.execute(
            "REPLACE INTO active_climbers (owner_id, scope_id, climber_id) VALUES (?, ?, ?)",
            (owner_id, scope_id, climber_id),
        )

    def create(self, owner_id: int, scope_id: int, profile: Profile) -> ClimberRecord:
        self._require_unique_name(owner_id, profile.name, None)
        if len(self.list_by_owner(owner_id)) >= limits.MAX_CLIMBERS_PER_USER:
            raise UserError(f"You have {limits.MAX_CLIMBERS_PER_USER} climbers, the most allowed. Delete one first.")
        with self._db.atomic():
            sql = "INSERT INTO climbers (owner_id, profile) VALUES (?, ?)"
            record = ClimberRecord(self._db.execute(sql, (owner_id, encode_json(profile))).lastrowid or 0, profile)
            self.set_active(owner_id, scope_id, record.id)
        return record

    def update(self, owner_id: int, record: ClimberRecord) -> ClimberRecord:
        self._require_unique_name(owner_id, record.profile.name, record.id)
        with self._db.atomic():
            if old_record := self.find_by_id(owner_id, record.id):
                # A value that is set directly, as by a rest, no longer includes the losses kept from any climb.
                unchanged = map(eq, _get_losses(old_record.profile), _get_losses(record.profile))
                sql = """
                    UPDATE kept_losses SET wounds = wounds * ?, exhaustion = exhaustion * ?, pitons = pitons * ?
                    WHERE climber_id = ?
                """
                self._db.execute(sql, (*unchanged, record.id))
            return self._update_profile(owner_id, record)

    def _update_profile(self, owner_id: int, record: ClimberRecord) -> ClimberRecord:
        sql = "UPDATE climbers SET profile = ? WHERE id = ? AND owner_id = ?"
        link = {"beyond_id": record.beyond_id} if record.beyond_id else {}
        self._db.execute(sql, (encode_json(to_builtins(record.profile) | link), record.id, owner_id))
        return record

    def delete(self, owner_id: int, climber_id: int) -> None:
        self._db.execute("DELETE FROM climbers WHERE id = ? AND owner_id = ?", (climber_id, owner_id))

    def get_profile_before(self, record: ClimberRecord, climb_id: int) -> Profile:
        """Return the profile of `record` without the losses that were kept from the climb `climb_id`."""
        sql = "SELECT -wounds, -exhaustion, -pitons FROM kept_losses WHERE climb_id = ? AND climber_id = ?"
        row = self._db.execute(sql, (climb_id, record.id)).fetchone()
        return _add_losses(record.profile, Losses(*row)) if row else record.profile

    def keep_losses(self, owner_id: int, record: ClimberRecord, climb_id: int, losses: Losses) -> ClimberRecord:
        """Add `losses` to the profile of `record`, replacing any that were kept from the climb `climb_id`."""
        before = self.get_profile_before(record, climb_id)
        after = _add_losses(before, losses)
        applied = (new - old for new, old in zip(_get_losses(after), _get_losses(before), strict=True))
        with self._db.atomic():
            self._db.execute(
                "REPLACE INTO kept_losses (climb_id, climber_id, wounds, exhaustion, pitons) VALUES (?, ?, ?, ?, ?)",
                (climb_id, record.id, *applied),
            )
            return self._update_profile(owner_id, record._replace(profile=after))

    def _require_unique_name(self, owner_id: int, name: str, own_id: int | None) -> None:
        if (other := self.find_by_name(owner_id, name)) and other.id != own_id:
            raise UserError(
                f"You have a climber named {other.profile.name} already. Pick another name, or use /climber edit."
            )


def _get_losses(profile: Profile) -> Losses:
    return Losses(profile.wounds, profile.exhaustion, profile.pitons_used)


def _add_losses(profile: Profile, losses: Losses) -> Profile:
    return replace(
        profile,
        wounds=_clamp(profile.wounds + losses.wounds, profile.hp),
        exhaustion=_clamp(profile.exhaustion + losses.exhaustion, limits.RANGES["exhaustion"][1]),
        pitons_used=_clamp(profile.pitons_used + losses.pitons, profile.pitons),
    )


def _clamp(value: int, max_value: int) -> int:
    return min(max(value, 0), max_value)
