"""The preset climbers and routes, loaded from package data."""

from functools import cache
from importlib.resources import files

from bot.parsing.scene_toml import parse_scene_file
from rules.profile import Profile
from rules.scene import Scene

_PARTY_NAMES = ("Mira", "Bran", "Hilde", "Quill", "Tamsin")


@cache
def load_preset_climbers() -> tuple[Profile, ...]:
    return tuple(member.profile for member in parse_scene_file((files(__name__) / "climbers.toml").read_bytes()).party)


def load_preset_party() -> tuple[Profile, ...]:
    """Return a mixed party of preset climbers: a rogue, a fighter, a cleric, a wizard and a ranger."""
    return tuple(profile for profile in load_preset_climbers() if profile.name in _PARTY_NAMES)


@cache
def load_preset_routes() -> dict[str, Scene]:
    paths = sorted((files(__name__) / "routes").iterdir(), key=lambda path: path.name)
    scenes = (parse_scene_file(path.read_bytes()) for path in paths if path.name.endswith(".toml"))
    return {scene.route.name: scene for scene in scenes if scene.route}
