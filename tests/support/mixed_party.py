"""A level 3 party of which three are barred from a DC 15 wall."""

from rules.profile import Profile

MIXED_PARTY = (
    Profile("Fighter", 3, 16, 10, 16, 31, athletics="trained", saves=("str", "con")),
    Profile("Wizard", 3, 8, 12, 13, 17),
    Profile("Cleric", 3, 14, 8, 14, 24),
    Profile("Rogue", 3, 10, 16, 12, 21, acrobatics="expert", saves=("dex",), thief=True),
    Profile("Ranger", 3, 12, 14, 14, 28, athletics="trained", saves=("str", "dex")),
)


async def start_with_mixed_party(server, **start_options):
    """Start a climb with `start_options`, join one new member as each climber, and return the members by name."""
    await server.gm("climb start", join=False, **start_options or {"height": 100, "dc": 15})
    players = {profile.name: server.create_member(profile.name.lower()) for profile in MIXED_PARTY}
    for profile in MIXED_PARTY:
        server.save_profile(players[profile.name], profile)
        await players[profile.name].click_button("Join")
    return players
