"""Turns a user's climbers into anonymous NPCs in every step of a climb, so that undo still works."""

from collections.abc import Iterator, Mapping
from itertools import count
from typing import NamedTuple

import msgspec
from sqlite_utils import Database

from bot.storage.climbs import EVENTS_DECODER, STATE_DECODER, ClimbRepository
from bot.storage.encoding import compress, decompress
from bot.storage.fragments import FragmentStore
from bot.storage.personal_data import anonymize, list_climbs

STEPS_PER_BATCH = 25


class _ScannedStep(NamedTuple):
    revision: int
    parent: int
    own_names: list[str] | None  # the names of the user's climbers; None for an undo, which has no state


class _StepAliases(NamedTuple):
    """The replacements for a user's climber names in one step. A name can pass to another user's climber later."""

    state: Mapping[str, str]
    events: Mapping[str, str]  # also covers the parent's state, since a climber may have left


class ClimbAnonymizer:
    """Anonymizes `user_id` in the climb `climb_id`, which may gain steps between two batches.

    Steps are rewritten from the newest, so the parent of each remaining step is intact if the run is interrupted.
    """

    def __init__(self, db: Database, user_id: int, climb_id: int) -> None:
        self._db, self._user_id, self._climb_id = db, user_id, climb_id
        self._climbs = ClimbRepository(db)
        self._scanned_revision = 0
        self._scanned_steps: list[_ScannedStep] = []  # those that have no aliases yet
        self._used_names: set[str] = set()
        self._aliases_by_name: dict[str, str] = {}
        self._aliases_by_revision: dict[int, _StepAliases] = {}
        self._pending_revisions: list[int] = []

    def run_batches(self) -> Iterator[None]:
        """Anonymize the climb, yielding wherever the caller may commit."""
        while record := self._climbs.get_by_id(self._climb_id):
            fragments = FragmentStore(self._db, self._climb_id)
            self._scan_steps(fragments)
            if self._scanned_revision == record.revision:
                self._assign_aliases()
                for _ in range(min(STEPS_PER_BATCH, len(self._pending_revisions))):
                    self._rewrite_step(self._pending_revisions.pop(), fragments)
                # In every batch, because an undo can restore a step that is still pending.
                head_aliases = self._aliases_by_revision[record.head].state
                self._climbs.save_current_state(record.id, anonymize(record.climb, self._user_id, head_aliases))
                if not self._pending_revisions:
                    fragments.delete_unreferenced()
                    break
            yield
        sql = "DELETE FROM participants WHERE user_id = ? AND climb_id = ?"
        self._db.execute(sql, (self._user_id, self._climb_id))

    def _scan_steps(self, fragments: FragmentStore) -> None:
        """Collect the climber names of the next batch of steps."""
        sql = "SELECT revision, parent, state FROM steps WHERE climb_id = ? AND revision > ? ORDER BY revision LIMIT ?"
        for revision, parent, state in self._db.execute(sql, (self._climb_id, self._scanned_revision, STEPS_PER_BATCH)):
            climbs = list_climbs(STATE_DECODER.decode(fragments.unpack(state))) if state else []
            climbers = [climber for climb in climbs for climber in climb.climbers]
            self._used_names.update(climber.name.casefold() for climber in climbers)
            own_names = [climber.name for climber in climbers if climber.owner_id == self._user_id]
            self._scanned_steps.append(_ScannedStep(revision, parent, own_names if state else None))
            self._scanned_revision = revision

    def _assign_aliases(self) -> None:
        """Assign aliases to the scanned steps, and queue them for rewriting."""
        for revision, parent, own_names in self._scanned_steps:
            aliases = self._aliases_by_revision.get(parent, _StepAliases({}, {}))
            if own_names is not None:  # an undo repeats the events of its parent
                state_aliases = {name: self._get_alias(name) for name in own_names}
                aliases = _StepAliases(state_aliases, {**aliases.state, **state_aliases})
            self._aliases_by_revision[revision] = aliases
            self._pending_revisions.append(revision)
        self._scanned_steps.clear()

    def _get_alias(self, name: str) -> str:
        """Return the alias of `name`, which is no name that the climb has ever used."""
        if name not in self._aliases_by_name:
            candidates = (f"Climber {number}" for number in count(1))
            alias = next(candidate for candidate in candidates if candidate.casefold() not in self._used_names)
            self._aliases_by_name[name] = alias
            self._used_names.add(alias.casefold())
        return self._aliases_by_name[name]

    def _rewrite_step(self, revision: int, fragments: FragmentStore) -> None:
        aliases = self._aliases_by_revision[revision]
        sql = "SELECT events, state FROM steps WHERE climb_id = ? AND revision = ?"
        events, state = self._db.execute(sql, (self._climb_id, revision)).fetchone()
        anonymized_events = anonymize(EVENTS_DECODER.decode(decompress(events)), self._user_id, aliases.events)
        if state:
            climb = anonymize(STATE_DECODER.decode(fragments.unpack(state)), self._user_id, aliases.state)
            state = fragments.pack(msgspec.to_builtins(climb))
        sql = "UPDATE steps SET events = ?, state = ? WHERE climb_id = ? AND revision = ?"
        self._db.execute(sql, (compress(msgspec.json.encode(anonymized_events)), state, self._climb_id, revision))
