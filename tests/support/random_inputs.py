"""Plausible and invalid values for command options and modal fields, by option or field name."""

import json

from tests.support.character_exports import build_beyond_character, build_foundry_actor

INVALID_VALUE_PROBABILITY = 0.08
AWKWARD_NAMES = ("**Bo**", "@everyone", "all", "2", "Zoë 🧗", "a_b|c`d", "Ada, Jr", "none", "W" * 32, "[x](y)", "İß")
INVALID_TEXTS = (
    *("0", "-1", "1e9", "nan", "9" * 30, "1.5", "²", "٣", "1d0", "1/0", "d", ",", ":", "#", "```", "\\", "%s {0}"),
    *("\u200b", "\u202eabc", "<@1>", "🧗" * 50, "*" * 100, "_a" * 3000, "0 m", "1000d1000", "x: y"),
)
LENGTHS = ("10", "20", "35", "60", "9 m", "5 ft", "1", "0")
SCORES = ("8", "12", "16", "20", "1", "30")
PLAUSIBLE_TEXTS = {
    **dict.fromkeys(("height", "feet", "drop", "along", "piton_every", "gap"), LENGTHS),
    **dict.fromkeys(("str", "dex", "con", "hp", "level", "dc", "die", "ranks", "pitons", "risk"), SCORES),
    "name": ("Ada", "Crag", "Fighter", *AWKWARD_NAMES),
    "scores": ("16 14 12", "3 3 3", "20, 20, 20"),
    "dice": ("1d20+5", "4d6kh3", "3d6!", "1d20 adv", "6#4d6kh3", "2d6 **fire**", "100d100"),
    "damage": ("1", "2d6+2 piercing", "1d4-5", "40", "500"),
    "bonus": ("-2", "1d4", "+5", "-1d6"),
    "save": ("dex 13", "con 30", "str 1"),
    "saves": ("str, dex", "con", "none"),
    "traits": ("lucky", "reliable, slow-fall", "spider-climb", "none"),
    "add": ("Rockfall: DC 13 Dex save, 2d6, half, each round", "*Wind*: 50%, 1d4", "Ice: DC 10 Str save"),
    "link": ("https://www.dndbeyond.com/characters/123", "123", "https://example.invalid/characters/1"),
    "pitches": (
        "20 rock wide\n20 ice perch",
        "30 overhang slippery dc 16 wide pitons 5, 15\n! Bats: DC 12 Dex save, 1d4, each round",
        "10 rock\n15 m dc 18 hidden | A *note*",
        "\n".join(["5 rock perch | " + "_n" * 30] * 50),
    ),
}
DEFAULT_TEXTS = ("1", "2", "3", "10", "yes", "no")
INVALID_FILES = (b"", b"\xff\xfe\x00", b"{}", b"[]", b"name = 3", b"[[pitches]]", b"extends = 'x'", b"[" * 5000)
HOUSE_RULE_FILES = (
    b'extends = "bones"\npiton_dice = "d6, d6, d8"\nfall_die = 4',
    b'extends = "3e"\n[surface_dc]\noverhang = 30',
    b'extends = "bx"\ntitle = "B/X (Jo\'s v1.2)"',
)
PLAUSIBLE_FILES = {
    "settings": HOUSE_RULE_FILES,
    "climber import": (
        b'name = "Imported"\nstr = 14\nhp = 20',
        json.dumps(build_foundry_actor()).encode(),
        json.dumps(build_beyond_character()).encode(),
    ),
    "route import": (
        b'name = "Crag"\n[[pitches]]\nheight = 20\nsurface = "rock"',
        b'name = "Crag"\n[[pitches]]\nheight = 30\ndc = 12\nhazards = ["Bats: 1d4"]',
    ),
}


def choose_text(random, name, suggestions=(), max_length=6000):
    """Return a value for the text option or field `name`, usually one of `suggestions` if there are any."""
    if random.random() < INVALID_VALUE_PROBABILITY:
        return random.choice((*INVALID_TEXTS, *AWKWARD_NAMES))[:max_length]
    return str(random.choice(suggestions or PLAUSIBLE_TEXTS.get(name, DEFAULT_TEXTS)))[:max_length]


def choose_integer(random, minimum, maximum):
    """Return an integer from `minimum` to `maximum`, which Discord enforces. None means Discord's own limit."""
    minimum, maximum = 1 - 2**53 if minimum is None else minimum, 2**53 - 1 if maximum is None else maximum
    if random.random() < 2 * INVALID_VALUE_PROBABILITY:
        return random.choice((minimum, maximum))
    return min(maximum, max(minimum, random.choice((0, 1, 1, 2, 2, 3, 10, 15, 20))))


def choose_file(random, command_name, exported_files):
    """Return a file name and content for an attachment of `command_name`, sometimes one of `exported_files`."""
    is_plausible = random.random() < 0.7 and command_name in PLAUSIBLE_FILES
    content = random.choice(PLAUSIBLE_FILES[command_name] if is_plausible else (*INVALID_FILES, *exported_files))
    return "upload.json" if content.startswith(b"{") else "upload.toml", content
