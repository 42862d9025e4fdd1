"""Looks up and changes routes. A name resolves to the caller's own route, then to a preset, then to another user's."""

from typing import NamedTuple

from bot.parsing.values import normalize_text, quote_text
from bot.presets import load_preset_routes
from bot.services.base import Service, transaction
from bot.services.drafts import RouteImport
from bot.services.permissions import Caller
from bot.storage.routes import RouteSummary
from rules.base import replace
from rules.errors import UserError
from rules.route import Route
from rules.scene import Scene


class RouteRecord(NamedTuple):
    id: int | None  # None for a preset
    route: Route
    scene: Scene
    is_editable: bool
    is_restricted: bool = False  # the caller may not read its hidden pitches

    def require_readable(self, verb: str) -> None:
        """Raise `UserError` if the operation `verb` would expose hidden pitches or notes of a restricted route."""
        if not self.is_restricted or self.route.redact_hidden() == self.route:
            return
        if self.id:
            raise UserError(f"{self.route.name} has secrets, so only its author or a server GM can {verb} it.")
        raise UserError(
            f"{self.route.name} is being climbed in this server. Until its hidden pitches are reached or that climb "
            f"ends, only that climb's GM or a server GM can {verb} it."
        )


class RouteImported(NamedTuple):
    record: RouteRecord
    is_update: bool
    has_ignored_party: bool


class OverwriteUnconfirmed(NamedTuple):
    draft_id: int
    route_name: str


class RouteService(Service):
    def list_by_label(self, caller: Caller) -> dict[str, RouteSummary]:
        """Return the saved routes visible to `caller`. Another author's label has the id, if its name is in use."""
        visible = self._list_visible(caller)
        by_label = {summary.name: summary for summary in visible if summary.author == caller.user_id}
        used_names = {name.casefold() for name in (*by_label, *load_preset_routes())}
        for summary in sorted(visible, key=lambda summary: summary.id):
            if summary.author != caller.user_id:
                is_ambiguous = summary.name.casefold() in used_names
                by_label[f"{summary.name} #{summary.id}" if is_ambiguous else summary.name] = summary
                used_names.add(summary.name.casefold())
        return by_label

    def list_names(self, caller: Caller) -> list[str]:
        """Return every name that `get_by_name` accepts from `caller`."""
        return list(dict.fromkeys([*self.list_by_label(caller), *load_preset_routes()]))

    def get_by_name(self, caller: Caller, name: str) -> RouteRecord:
        for label, summary in self.list_by_label(caller).items():
            if label.casefold() == normalize_text(name).casefold():
                return self._load_saved(caller, summary)
        return self._load_preset(caller, name)

    def get_editable(self, caller: Caller, route_id: int) -> RouteRecord:
        return self._load_saved(caller, self._get_editable_summary(caller, route_id))

    def require_can_start(self, caller: Caller, route: Route) -> None:
        """Raise `UserError` if `route` is a preset whose hidden pitches `caller` may not read."""
        if any(scene.route == route for scene in load_preset_routes().values()):
            self._load_preset(caller, route.name).require_readable("start")

    def is_unchanged(self, caller: Caller, route_id: int, route: Route) -> bool:
        """Return whether the saved route `route_id` is still visible to `caller` and equal to `route`."""
        is_visible = any(summary.id == route_id for summary in self._list_visible(caller))
        return is_visible and self._repositories.routes.get_scene(route_id).route == route

    @transaction
    def save_route(self, caller: Caller, route_id: int | None, route: Route, ruleset_key: str | None) -> RouteRecord:
        """Create a route, or update the route `route_id` and keep its rule options and house rules."""
        scene = self.get_editable(caller, route_id).scene if route_id else Scene()
        if spec := scene.options.house_rules:
            if ruleset_key not in (None, spec.key):
                raise UserError(
                    "This route has house rules, which other rules would drop. Clear the Rules menu, or else use "
                    "/route export, edit the file, then /route import."
                )
            ruleset_key = spec.key
        return self._save(caller, route_id, route, replace(scene, rules=ruleset_key))

    @transaction
    def import_route(self, caller: Caller, upload: RouteImport) -> RouteImported | OverwriteUnconfirmed:
        """Save `upload`. If only its file's name matches one of the caller's routes, store it as a draft instead."""
        has_explicit_name = upload.scene.route and upload.scene.route.name
        if has_explicit_name or not self._find_id(caller, caller.user_id, upload.route.name):
            return self._save_import(caller, upload)
        draft_id = self._repositories.drafts.save(caller.user_id, caller.scope_id, upload)
        return OverwriteUnconfirmed(draft_id, upload.route.name)

    @transaction
    def confirm_import(self, caller: Caller, draft_id: int) -> RouteImported:
        drafts = self._repositories.drafts
        upload = drafts.load(caller.user_id, caller.scope_id, draft_id, RouteImport)
        drafts.discard(caller.user_id, caller.scope_id, RouteImport)
        return self._save_import(caller, upload)

    @transaction
    def delete_route(self, caller: Caller, route_id: int) -> RouteRecord:
        record = self.get_editable(caller, route_id)
        self._repositories.routes.delete(route_id)
        return record

    def _save_import(self, caller: Caller, upload: RouteImport) -> RouteImported:
        existing_id = self._find_id(caller, caller.user_id, upload.route.name)
        record = self._save(caller, existing_id, upload.route, upload.scene)
        return RouteImported(record, is_update=bool(existing_id), has_ignored_party=bool(upload.scene.party))

    def _save(self, caller: Caller, route_id: int | None, route: Route, source: Scene) -> RouteRecord:
        """Save `route` with the rules and options of `source`. Names are unique among one author's routes."""
        scene = Scene(route, source.rules, source.options)
        author_id = self._get_editable_summary(caller, route_id).author if route_id else caller.user_id
        if self._find_id(caller, author_id, route.name) not in (None, route_id):
            subject = "You have" if author_id == caller.user_id else "Its author has"
            raise UserError(f"{subject} a route named {route.name} already. Pick another name, or use /route edit.")
        if route_id:
            self._repositories.routes.update(route_id, route.name, scene)
        else:
            route_id = self._repositories.routes.create(caller.scope_id, caller.user_id, route.name, scene)
        return RouteRecord(route_id, route, scene, is_editable=True)

    def _list_visible(self, caller: Caller) -> list[RouteSummary]:
        summaries = self._repositories.routes.list_by_scope(caller.scope_id)
        return [summary for summary in summaries if summary.climbed or _can_edit(caller, summary)]

    def _get_editable_summary(self, caller: Caller, route_id: int) -> RouteSummary:
        for summary in self._list_visible(caller):
            if summary.id == route_id and _can_edit(caller, summary):
                return summary
        raise UserError("That route is gone, or is not yours. Only its author or a server GM can change it.")

    def _find_id(self, caller: Caller, author_id: int | None, name: str) -> int | None:
        authored = (summary for summary in self._list_visible(caller) if summary.author == author_id)
        return next((summary.id for summary in authored if summary.name.casefold() == name.casefold()), None)

    def _load_saved(self, caller: Caller, summary: RouteSummary) -> RouteRecord:
        scene, is_editable = self._repositories.routes.get_scene(summary.id), _can_edit(caller, summary)
        assert scene.route
        return RouteRecord(summary.id, scene.route, scene, is_editable, is_restricted=not is_editable)

    def _load_preset(self, caller: Caller, name: str) -> RouteRecord:
        """Return the preset `name`, restricted to its climbs' GMs while one of those climbs has a hidden pitch."""
        preset = get_preset_route(name)
        if not _has_hidden_pitch(preset.route):
            return preset
        running = self._repositories.routes.list_running_climbs(caller.scope_id, preset.route.name)
        climbs = [climb for climb in running if _has_hidden_pitch(climb.route)]
        return preset._replace(is_restricted=bool(climbs) and not any(map(caller.is_gm, climbs)))


def get_preset_route(name: str) -> RouteRecord:
    for preset_name, scene in load_preset_routes().items():
        if preset_name.casefold() == normalize_text(name).casefold() and scene.route:
            return RouteRecord(None, scene.route, scene, is_editable=False)
    raise UserError(f"You have no route named {quote_text(name)} here. /route list shows those that you can use.")


def _has_hidden_pitch(route: Route) -> bool:
    return any(pitch.hidden for pitch in route.pitches)


def _can_edit(caller: Caller, summary: RouteSummary) -> bool:
    return caller.is_server_gm or summary.author == caller.user_id
