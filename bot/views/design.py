"""The response to `/route design`, and the encoding of a wall in its buttons."""

from itertools import product
from typing import get_args
from zlib import crc32

from discord import ButtonStyle

from bot.formatting.design import format_candidate, format_design_heading, format_no_fit, label_candidates
from bot.parsing.fields import parse_pitch
from bot.rendering.image import RenderedImage
from bot.views.component_ids import ComponentName
from bot.views.components import Item, Message, build_button, build_container, build_gallery, build_message, build_row
from rules.base import replace
from rules.errors import UserError
from rules.hazards import validate_hazard
from rules.odds.design_results import Design, RatedWall, Rockfall
from rules.route import Route, Surface, Wetness
from rules.rulesets import BASE_RULESETS
from rules.state import Climb


def build_design_message(climb: Climb, design: Design, height: int | None, image: RenderedImage | None) -> Message:
    gallery, files = build_gallery(image)
    items: list[Item | str] = []
    for letter, wall in label_candidates(design).items():
        arguments = encode_wall(wall, climb.rules)
        start = build_button(f"Start {letter}", ComponentName.START_DESIGN, *arguments, style=ButtonStyle.primary)
        save = build_button(f"Save {letter}", ComponentName.SAVE_DESIGN, *arguments)
        items += [format_candidate(letter, wall), build_row(start, save)]
    body = items or [format_no_fit(design, height)]
    return build_message(build_container(format_design_heading(climb, design), gallery, *body), files=files)


def encode_wall(wall: RatedWall, ruleset_key: str) -> tuple[int, ...]:
    """Return the `custom_id` arguments of `wall`, which are the parameters of `decode_wall`."""
    pitch = wall.pitch
    choices_crc = _calculate_choices_crc(ruleset_key, pitch.surface, pitch.condition)
    return pitch.height, pitch.dc or 0, choices_crc, *(wall.rockfall or (0, 0))


def decode_wall(height: int, dc: int, choices_crc: int, dice_count: int, chance: int) -> tuple[Route, str]:
    """Return the route and ruleset key of a button. A `dc` of 0 is none, and a `dice_count` of 0 is no rockfall."""
    hazards = (Rockfall(dice_count, chance).build_hazard(),) if dice_count else ()
    for hazard in hazards:
        validate_hazard(hazard)
    for ruleset_key, surface, condition in product(BASE_RULESETS, get_args(Surface), get_args(Wetness)):
        if _calculate_choices_crc(ruleset_key, surface, condition) == choices_crc:
            pitch = parse_pitch({"height": height, "dc": dc or None, "surface": surface, "condition": condition})
            return Route((replace(pitch, hazards=hazards),)), ruleset_key
    raise UserError("That wall is out of date. Run /route design again.")


def _calculate_choices_crc(ruleset_key: str, surface: Surface, condition: Wetness) -> int:
    """Return a number that, unlike an index, is unaffected by the addition of rulesets and surfaces."""
    return crc32(f"{ruleset_key} {surface} {condition}".encode())
