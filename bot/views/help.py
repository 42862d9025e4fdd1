"""The pages of `/help`."""

from collections.abc import Mapping

from bot.formatting.help import GM_HELP, PLAYER_HELP, link_commands
from bot.views.component_ids import ComponentName
from bot.views.components import Message, build_button, build_container, build_message, build_row


def build_help_page(command_ids: Mapping[str, int], *, for_gms: bool) -> Message:
    other_page = build_button("For players" if for_gms else "For GMs", ComponentName.HELP, int(not for_gms))
    text = link_commands(GM_HELP if for_gms else PLAYER_HELP, command_ids)
    return build_message(build_container(text, build_row(other_page)))
