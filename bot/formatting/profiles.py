"""Formatting of a climber's profile, limited to the fields that a ruleset uses."""

from collections.abc import Collection, Sequence

from bot.formatting.text import escape_markdown, format_bold, format_count, format_feet, format_list, format_signed
from rules.profile import Profile
from rules.rulesets.base import COMMON_FIELDS, Ruleset

# Every ruleset reads these: saves on a rope team and against an injury, and the effects in `COMMON_EFFECTS`.
_UNIVERSAL_FIELDS = ("traits", "reactions", "saves", "save_bonus")
_BOOKKEEPING_FIELDS = ("name", "wounds", "pitons_used")


def list_editable_fields(ruleset: Ruleset) -> list[str]:
    """Return the profile keys that `ruleset` reads for at least some climbers."""
    return list(dict.fromkeys(("name", *COMMON_FIELDS, *ruleset.fields, *_UNIVERSAL_FIELDS, "speed")))


def format_ignored_fields(profile: Profile, ruleset: Ruleset, keys: Collection[str]) -> str:
    """Return a notice of those `keys` of `profile` that are not at their default and that `ruleset` ignores."""
    defaults, read_fields = Profile("").to_dict(), (*list_editable_fields(ruleset), *_BOOKKEEPING_FIELDS)
    changed = [key for key, value in profile.to_dict().items() if value != defaults[key] and key in keys]
    conditionally_ignored = {
        "climb_walls": not profile.thief and "climb_walls for anyone but a thief",
        "speed": "speed" not in ruleset.fields
        and "spider-climb" not in profile.traits
        and "speed without Spider Climb",
        "athletics": profile.athletics == "half"
        and ruleset.spec.skill != "athletics"
        and "half proficiency in Athletics",
        "traits": ", ".join(trait for trait in profile.traits if trait not in ruleset.effect_kinds),
    }
    ignored = [str(text) for key in changed if (text := conditionally_ignored.get(key) if key in read_fields else key)]
    if not ignored:
        return ""
    return f"-# Kept, but ignored under {ruleset.title}: {escape_markdown(', '.join(ignored))}."


def format_scores(profile: Profile) -> str:
    abilities = f"STR {profile.strength} · DEX {profile.dexterity} · CON {profile.constitution}"
    hp = f"{profile.hp_left}/{profile.hp}" if profile.wounds else profile.hp
    return f"Level {profile.level} · {abilities} · {hp} hp"


def list_profile_details(profile: Profile, ruleset: Ruleset) -> list[str]:
    training_templates = {"none": "", "trained": "{}", "expert": "{} expertise", "half": "half proficiency in {}"}
    text_by_field = {
        "thief": "thief" if profile.thief else "not a thief",
        "athletics": training_templates[profile.athletics].format("Athletics"),
        "acrobatics": training_templates[profile.acrobatics].format("Acrobatics"),
        "saves": profile.saves and f"{format_list([save.upper() for save in profile.saves])} saves",
        "traits": " · ".join(trait for trait in profile.traits if trait in ruleset.effect_kinds),
        "reactions": " · ".join(f"{reaction} reaction" for reaction in profile.reactions),
        "speed": profile.speed and f"speed {format_feet(profile.speed)}",
        "climb_speed": profile.climb_speed and f"climb speed {format_feet(profile.climb_speed)}",
        "check_bonus": profile.check_bonus and f"{format_signed(profile.check_bonus)} to checks",
        "save_bonus": profile.save_bonus and f"{format_signed(profile.save_bonus)} to saves",
        "race": profile.race != "other" and profile.race,
        "armor": "no armour" if profile.armor == "none" else f"{profile.armor} armour",
        "load": f"load {profile.load}",
        "ranks": profile.ranks is not None and f"Climb ranks {profile.ranks}",
        "climb_walls": profile.climb_walls is not None and profile.thief and f"Climb Walls {profile.climb_walls:g}%",
        "exhaustion": profile.exhaustion and f"exhaustion {profile.exhaustion}",
        "weight": f"{profile.weight:,} lb",
    }
    read_fields = list_editable_fields(ruleset)
    details = [str(text) for key, text in text_by_field.items() if text and key in read_fields]
    piton_count = format_count(profile.pitons, "piton")
    return [*details, f"{profile.pitons_left} of {piton_count}" if profile.pitons_used else piton_count]


def format_profile(profile: Profile, ruleset: Ruleset) -> str:
    facts = (f"**{label}:** {value}" for label, value in ruleset.list_facts(profile).items())
    heading = f"### {escape_markdown(profile.name)}"
    return "\n".join(
        (
            heading,
            format_scores(profile),
            " · ".join(list_profile_details(profile, ruleset)),
            f"-# Under {ruleset.title}",
            *facts,
        )
    )


def format_losses(profile: Profile) -> str:
    parts = (
        f"{profile.hp_left}/{profile.hp} hp",
        f"exhaustion {profile.exhaustion}",
        f"{profile.pitons_left}/{profile.pitons} pitons",
    )
    return f"{format_bold(profile.name)}: {' · '.join(parts)}"


def format_import_warnings(warnings: Sequence[str]) -> str:
    return (
        "\n".join(("**Check these:**", *(f"- {escape_markdown(warning)}" for warning in warnings))) if warnings else ""
    )
