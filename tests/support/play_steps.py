"""Setup steps and queries shared by the integration tests."""

from rules.profile import Profile

# On a DC 15 wall, a climber from `save_climber` gains d20 + 3 ft a round.
TEN_FOOT_ROLL = 7
FALL_ROLLS = (1, 1, 1)  # a slip, then two failed saves


def save_climber(user, name, **fields):
    profile = Profile(name, **{"strength": 16, "dexterity": 16, "constitution": 14, "hp": 30} | fields)
    return user.server.save_profile(user, profile)


async def join_as(user, name, **fields):
    save_climber(user, name, **fields)
    return await user("climb join")


async def start_with_party(server, **start_options):
    """Start a climb with `start_options`. Ann joins as Ada and Bob as Bo; the GM does not join."""
    await server.gm("climb start", join=False, **start_options or {"height": 60, "dc": 15})
    await join_as(server.ann, "Ada")
    await join_as(server.bob, "Bo")


async def create_route(author, name, pitches, **modal_values):
    return await author.submit_modal(await author("route create"), name=name, pitches=pitches, **modal_values)


async def select_action(user, label):
    return await user.select_option(await user.click_button("More"), label)


async def read_log(user, **options):
    _, content = await (await user("climb log", **options)).read_attachment()
    return content.decode()


def get_heights(server):
    climb = server.get_climb_record().climb
    return [climb.get_height(climber) for climber in climb.climbers]


async def start_configured_climb(services, caller, config):
    """Start a climb with `config` in a channel that has none, without Discord, and return its record."""
    draft_id = services.repositories.drafts.save(caller.user_id, caller.scope_id, config)
    return (await services.climb_start.resume_start(caller, draft_id)).record
