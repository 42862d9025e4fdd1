"""A step that applies any action and publishes its card, without a command for that action."""

from bot.services.permissions import Caller


async def publish_action(user, action):
    """Apply `action` as `user` through the services, and return the card that announces it."""
    server = user.server
    await server.bot.services.climbs.apply_action(Caller(user.id, server.guild.id, user.channel.id), action)
    return await user("climb status")
