"""Character importers for Piton TOML, Foundry VTT exports and D&D Beyond exports."""

from bot.importers.format_detection import import_character
from bot.importers.profile_builder import ImportResult

__all__ = ["ImportResult", "import_character"]
