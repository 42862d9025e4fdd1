"""A baseline bot that only makes Next round's two requests, echoing the first card that it receives."""

import os
from typing import ClassVar

import discord
from discord import ui


class BaselineBot(discord.Client):
    views = None
    webhooks: ClassVar = {}  # by the id of the card that each can edit

    async def on_ready(self):
        print("Ready as an idle bot", flush=True)

    async def on_interaction(self, interaction):
        self.views = self.views or _build_views(interaction.message)
        card, retired = self.views
        posted = await interaction.response.send_message(view=card)
        self.webhooks[posted.message_id] = interaction.followup
        if webhook := self.webhooks.pop(interaction.message.id, None):
            await webhook.edit_message(interaction.message.id, view=retired, attachments=[])
        else:
            await interaction.message.edit(view=retired, attachments=[])


def _build_views(message):
    card = ui.LayoutView.from_message(message)
    retired = ui.LayoutView().add_item(ui.TextDisplay("A round has passed."))
    for view in (card, retired):
        view.stop()
    return card, retired


BaselineBot(intents=discord.Intents(guilds=True), max_messages=None, guild_ready_timeout=0.1).run(
    os.environ["DISCORD_TOKEN"]
)
