"""Formatting of a ruleset's summary and of the settings for new climbs."""

from bot.formatting.text import escape_markdown
from rules.damage import CUMULATIVE_CAP, MAX_SURVIVABLE_MISS, get_fall_style
from rules.options import RuleOptions
from rules.ruleset_spec import GENERIC_D20, TABLE_KEYS, RulesetSpec, list_differences
from rules.rulesets import BASE_RULESETS
from rules.rulesets.base import Ruleset

EXHAUSTION_DESCRIPTIONS = {
    "2014": "1 disadvantage on checks · 2 half the feet · 3 disadvantage on saves · 4 a fall halves hit points first",
    "2024": "−2 a level on every check and save",
}
CHECK_FREQUENCY_LABELS = {"once": "once a pitch", "100ft": "each 100 ft", "round": "every round"}


def format_rules(ruleset: Ruleset, options: RuleOptions) -> str:
    lines = [f"### {ruleset.title}", *(f"- {escape_markdown(point)}" for point in ruleset.spec.summary)]
    if differences := format_differences(ruleset.spec):
        lines.append(f"**House rules{', which come first' if ruleset.spec.summary else ''}:** {differences}")
    if options.checks and "checks" in ruleset.options:
        lines.append(f"- This table checks {CHECK_FREQUENCY_LABELS[options.checks]} instead.")
    if ruleset.has_exhaustion:
        exhaustion_table = options.exhaustion or "2014"
        lines.append(
            f"**Exhaustion ({exhaustion_table}):** {EXHAUSTION_DESCRIPTIONS[exhaustion_table]} · 5 stuck · 6 dead."
        )
    round_duration = "a minute" if ruleset.has_minute_rounds else f"{ruleset.spec.round_seconds} seconds"
    lines.append(f"**Falls:** {_format_falls(ruleset, options)}")
    return "\n".join((*lines, _format_protection(ruleset.spec), f"-# A round is {round_duration}."))


def format_differences(spec: RulesetSpec) -> str:
    """Format each value of `spec` that differs from the built-in ruleset that it extends, with the original."""
    base = BASE_RULESETS[spec.key].spec
    parts = []
    for key, value in list_differences(spec, base).items():
        if key in ("title", "summary") or value == {}:
            continue
        label, original = _format_key(key), getattr(base, key)
        if key in TABLE_KEYS and isinstance(value, dict):
            entries = (_format_change(spec, name, number, dict(original).get(name)) for name, number in value.items())
            parts.append(f"{label}: {', '.join(entries)}")
        else:
            parts.append(_format_change(spec, label, value, original))
    return " · ".join(parts)


def _format_key(key: str) -> str:
    return key.replace("_", " ").replace("dc", "DC").replace("dexterity", "Dexterity").replace("armor", "armour")


def _format_change(spec: RulesetSpec, label: str, value: object, original: object) -> str:
    has_original = spec.key != GENERIC_D20 and original is not None
    return f"{label} {_format_value(value)}" + (f" (normally {_format_value(original)})" if has_original else "")


def _format_value(value: object) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    if isinstance(value, tuple):
        return ", ".join(map(str, value)) or "none"
    return "before each move" if value is None else str(value)


def _format_protection(spec: RulesetSpec) -> str:
    faces = {0: "no face", 1: "a 1"}.get(spec.piton_holds_on, f"1–{spec.piton_holds_on}")
    first_die, *later_dice = (f"d{sides}" for sides in spec.piton_dice)
    dice = f"for the first tried, then {', '.join(later_dice)}" if later_dice else "for each"
    return (
        f"**Pitons** need a belayer. One holds on {faces}: a {first_die} {dice}. Then the belayer makes "
        "a Strength check at half the feet fallen. A belayer above needs no piton.\n"
        f"**Rope teams** make Strength saves, from DC {spec.rope_save_dc} and 5 more for each companion, "
        "and one who fails is pulled off."
    )


def _format_falls(ruleset: Ruleset, options: RuleOptions) -> str:
    spec = ruleset.spec
    die, caught_die = f"d{spec.fall_die}", f"d{spec.caught_fall_die}"
    cumulative_damage = f"1{die} for 10 ft, 3{die} for 20, 6{die} for 30 and so on"
    flat_cap = f", to {spec.max_flat_dice}{die} at most" if spec.max_flat_dice else ""
    style = get_fall_style(ruleset, options)
    if style == "injury":
        return (
            "a Constitution save at DC 8 + 2 for each 10 ft, or a lasting injury, from a sprain to a lost limb. "
            f"Missing by more than {MAX_SURVIVABLE_MISS} kills. A caught fall is safe."
        )
    free_fall_damage = {
        "exploding": f"{cumulative_damage}, and every {spec.fall_die} adds another die.",
        "cumulative": f"{cumulative_damage}, to {CUMULATIVE_CAP}{die} at most.",
        "flat": f"1{die} for each 10 ft{flat_cap}.",
    }[style]
    caught_fall_damage = (
        f"1{caught_die} for each 10 ft" if options.caught_falls == "linear" else f"as many plain {caught_die}s"
    )
    massive_damage_note = " Damage left over that reaches your full hit points kills." if spec.fifth_edition else ""
    return f"{free_fall_damage} A caught fall rolls {caught_fall_damage}.{massive_damage_note}"


def format_settings(ruleset: Ruleset, options: RuleOptions, gm_role: int | None, *, typed_dice: bool) -> str:
    spec = options.house_rules
    house_rules = format_differences(ruleset.spec) or "none"
    if spec and spec.key != ruleset.key:
        house_rules = f"none in force. Those for {spec.title} are kept"
    lines = (
        "### Settings for new climbs",
        f"**Rules:** {ruleset.title}",
        f"**Falls:** {options.falls or f'the edition’s own ({ruleset.spec.falls})'}",
        f"**Caught falls:** {options.caught_falls or 'table'}",
        f"**Exhaustion:** {options.exhaustion or '2014'}"
        + ("" if ruleset.has_exhaustion else " (not used by these rules)"),
        f"**Checks:** {CHECK_FREQUENCY_LABELS[options.checks] if options.checks else 'the edition’s own'}"
        + ("" if "checks" in ruleset.options else " (not used by these rules)"),
        f"**House rules:** {house_rules}",
        f"**Typed dice:** {_format_value(typed_dice)}",
        f"**GM role:** {f'<@&{gm_role}>' if gm_role else 'none'}",
    )
    return "\n".join(lines)
