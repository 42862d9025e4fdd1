"""A simulated user. Each method sends an interaction immediately and returns it, to await its response."""

from typing import NamedTuple

from discord import AppCommandOptionType, Permissions

from tests.support.fake_discord import payloads
from tests.support.fake_discord.models import walk_components
from tests.support.fake_discord.server import FakeDiscord

COMMAND, COMPONENT, AUTOCOMPLETE, MODAL_SUBMIT = 2, 3, 4, 5
BUTTON, SELECT, TEXT_INPUT, LABEL = 2, 3, 4, 18


class Upload(NamedTuple):
    name: str
    content: bytes


class User(NamedTuple):
    discord: FakeDiscord
    id: int
    channel: payloads.Channel
    manages_server: bool = False

    def run_command(self, command, /, **options):
        return self._send(COMMAND, self._build_command_data(command, options))

    def autocomplete(self, command, focused, /, **options):
        return self._send(AUTOCOMPLETE, self._build_command_data(command, options, focused))

    def click(self, message, label):
        return self.click_custom_id(message, message.custom_ids[label])

    def click_custom_id(self, message, custom_id):
        """Click a button by its `custom_id`, whether or not the message still has it."""
        return self._send(COMPONENT, {"component_type": BUTTON, "custom_id": custom_id}, message)

    def select(self, message, placeholder, *values):
        """Choose `values`. Return None if they are still selected, because a client then sends nothing."""
        custom_id = message.custom_ids[placeholder]
        if message.selections.get((self.id, custom_id)) == values:
            return None
        message.selections[self.id, custom_id] = values
        return self._send(COMPONENT, {"component_type": SELECT, "custom_id": custom_id, "values": values}, message)

    async def get_choice_label(self, command, option, value, /, **options):
        """Return the label of the suggestion for `value`, which a client sends after a paste or a channel switch."""
        response = await self.autocomplete(command, option, **{option: ""}, **options).wait_for_response()
        return next(choice["name"] for choice in response["data"]["choices"] if choice["value"] == value)

    def submit(self, opener, /, **field_values):
        """Submit the modal that `opener` received. `field_values` are keyed by `custom_id`; a select takes a list."""
        modal, fields = opener.callback["data"], []
        for field in (part for part in walk_components(modal["components"]) if "custom_id" in part):
            key, default = ("value", field.get("value") or "") if field["type"] == TEXT_INPUT else ("values", [])
            filled = {"type": field["type"], "custom_id": field["custom_id"]}
            fields.append({"type": LABEL, "component": filled | {key: field_values.get(field["custom_id"], default)}})
        return self._send(MODAL_SUBMIT, {"custom_id": modal["custom_id"], "components": fields}, opener.clicked)

    def _build_command_data(self, command, values, focused=None):
        name, *subcommands = command.split()
        declared = root_command = _get_by_name(self.discord.commands, name)
        for subcommand in subcommands:
            declared = _get_by_name(declared["options"], subcommand)
        resolved = {"attachments": {}, "users": {}}
        options = [
            self._build_option(_get_by_name(declared["options"], key), value, resolved) | {"focused": key == focused}
            for key, value in values.items()
        ]
        for depth, subcommand in enumerate(reversed(subcommands), 1):
            options = [{"type": depth, "name": subcommand, "options": options}]
        return {"id": str(root_command["id"]), "type": 1, "name": name, "options": options, "resolved": resolved}

    def _build_option(self, declared, value, resolved):
        if declared["type"] == AppCommandOptionType.attachment.value:
            upload, value = value, str(next(self.discord.ids))
            self.discord.files[int(value)] = upload.content
            url = f"{self.discord.url}/files/{value}/{upload.name}"
            file = {"id": value, "filename": upload.name, "size": len(upload.content), "url": url, "proxy_url": url}
            resolved["attachments"][value] = file
        elif declared["type"] == AppCommandOptionType.user.value:
            value = str(value.id)
            resolved["users"][value] = payloads.build_user(value)
        return {"type": declared["type"], "name": declared["name"], "value": value}

    def _send(self, interaction_type, data, clicked=None):
        payload = {
            "type": interaction_type,
            "data": data,
            "version": 1,
            "application_id": str(payloads.APPLICATION_ID),
            "attachment_size_limit": 10 * 2**20,
            "app_permissions": str(self.channel.permissions.value),
            "channel": payloads.build_channel(self.channel),
        }
        if self.channel.guild:
            member = payloads.build_member(self.id, Permissions(manage_guild=self.manages_server).value)
            payload |= {"guild_id": str(self.channel.guild), "member": member}
        else:
            payload["user"] = payloads.build_user(self.id)
        if clicked:
            payload["message"] = clicked.to_payload()
        return self.discord.create_interaction(self.channel, clicked, payload)


def _get_by_name(declared, name):
    return {item["name"]: item for item in declared}[name]
