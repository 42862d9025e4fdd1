"""Saved routes. Each belongs to a scope."""

from typing import NamedTuple

from msgspec.json import Decoder
from sqlite_utils import Database

from bot.storage.climbs import ClimbRepository
from bot.storage.encoding import encode_json
from rules import limits
from rules.errors import UserError
from rules.scene import Scene
from rules.state import Climb

_SCENE_DECODER = Decoder(Scene)


class RouteSummary(NamedTuple):
    id: int
    name: str
    author: int | None
    climbed: bool


class RouteRepository:
    def __init__(self, db: Database) -> None:
        self._db = db

    def list_by_scope(self, scope_id: int) -> list[RouteSummary]:
        sql = "SELECT id, name, author_id, climbed FROM routes WHERE scope_id = ? ORDER BY name COLLATE NOCASE"
        return [RouteSummary(*row) for row in self._db.execute(sql, (scope_id,))]

    def get_scene(self, route_id: int) -> Scene:
        return _SCENE_DECODER.decode(
            self._db.execute("SELECT scene FROM routes WHERE id = ?", (route_id,)).fetchone()[0]
        )

    def list_running_climbs(self, scope_id: int, name: str) -> list[Climb]:
        """Return the running climbs in `scope_id` whose route is named `name`."""
        return [
            record.climb
            for record in ClimbRepository(self._db).list_running(scope_id)
            if record.climb.route.name == name
        ]

    def create(self, scope_id: int, author_id: int, name: str, scene: Scene) -> int:
        if len(self.list_by_scope(scope_id)) >= limits.MAX_ROUTES_PER_SERVER:
            raise UserError(f"A server holds at most {limits.MAX_ROUTES_PER_SERVER} routes. Delete one first.")
        sql = "INSERT INTO routes (scope_id, author_id, name, scene) VALUES (?, ?, ?, ?)"
        return self._db.execute(sql, (scope_id, author_id, name, encode_json(scene))).lastrowid or 0

    def update(self, route_id: int, name: str, scene: Scene) -> None:
        """Replace the route `route_id`. A changed `scene` clears `climbed`, which hides the route from players."""
        sql = "UPDATE routes SET name = ?1, climbed = climbed AND scene = ?2, scene = ?2 WHERE id = ?3"
        self._db.execute(sql, (name, encode_json(scene), route_id))

    def mark_climbed(self, route_id: int) -> None:
        self._db.execute("UPDATE routes SET climbed = 1 WHERE id = ?", (route_id,))

    def delete(self, route_id: int) -> None:
        self._db.execute("DELETE FROM routes WHERE id = ?", (route_id,))
