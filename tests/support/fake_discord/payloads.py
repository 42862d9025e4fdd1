"""Discord's JSON for users, servers and channels."""

from typing import NamedTuple

from discord import Permissions

APPLICATION_ID = 900_000_000_000_000_001
CHANNELS_PER_GUILD, ROLES_PER_GUILD = 20, 10
FIRST_GUILD = 200_000_000_000
PAST_TIMESTAMP = "2024-01-01T00:00:00+00:00"
INVITE_PERMISSIONS = Permissions(
    view_channel=True, send_messages=True, send_messages_in_threads=True, attach_files=True
)


class Channel(NamedTuple):
    id: int
    guild: int | None  # None for a DM
    permissions: Permissions = INVITE_PERMISSIONS  # the bot's own
    thread: bool = False
    private: bool = False  # a private thread, of which the bot is not a member

    @property
    def allows_uploads(self):
        """Return whether Attach Files applies. It is implicitly denied without the permission to send messages."""
        can_send = self.permissions.send_messages_in_threads if self.thread else self.permissions.send_messages
        return self.guild is None or (can_send and self.permissions.attach_files)

    @property
    def allows_channel_edits(self):
        return self.guild is None or (self.permissions.view_channel and not self.private)


def get_guild_id(number):
    """Return the id of guild `number`. Consecutive guilds map to consecutive shards."""
    return (FIRST_GUILD + number) << 22


def build_user(user_id):
    return {"id": str(user_id), "username": f"user{user_id}", "discriminator": "0", "avatar": None}


def build_member(user_id, permissions=0):
    return {
        "user": build_user(user_id),
        "roles": [],
        "flags": 0,
        "joined_at": PAST_TIMESTAMP,
        "permissions": str(permissions),
    }


def build_application():
    names = {"id": str(APPLICATION_ID), "name": "Piton", "description": "", "icon": None, "verify_key": ""}
    return names | {"bot_public": True, "bot_require_code_grant": False, "owner": build_user(1), "flags": 0}


def build_channel(channel):
    if channel.guild is None:
        return {"id": str(channel.id), "type": 1, "recipients": []}
    common = {"id": str(channel.id), "guild_id": str(channel.guild), "name": f"table-{channel.id % 1000}"}
    if channel.thread:
        metadata = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": PAST_TIMESTAMP}
        counts = {"message_count": 0, "member_count": 0, "thread_metadata": metadata}
        return (
            common
            | counts
            | {"type": 12 if channel.private else 11, "parent_id": str(channel.guild + 1), "owner_id": "1"}
        )
    overwrites = [{"id": str(channel.guild + role), "type": 0, "allow": "1024", "deny": "2048"} for role in (0, 1001)]
    return common | {"type": 0, "position": 0, "topic": "Where the party meets", "permission_overwrites": overwrites}


def build_guild(guild_id):
    roles = [guild_id, *range(guild_id + 1001, guild_id + 1000 + ROLES_PER_GUILD)]
    return {
        "id": str(guild_id),
        "name": f"Server {guild_id}",
        "owner_id": "1",
        "unavailable": False,
        "member_count": 50,
        "members": [build_member(APPLICATION_ID)],
        "roles": [{"id": str(role), "name": f"Role {role}", "permissions": "1024", "colors": {}} for role in roles],
        "channels": [build_channel(Channel(guild_id + 1 + number, guild_id)) for number in range(CHANNELS_PER_GUILD)],
    }
