"""Builders for messages and their components."""

from collections.abc import Iterable
from io import BytesIO
from typing import Any, NamedTuple

import discord
from discord import ButtonStyle, SelectOption, ui

from bot.formatting.text import separate_blocks
from bot.rendering.image import RenderedImage
from bot.views.component_ids import ComponentName, build_custom_id

Item = ui.Item[Any]

MAX_MESSAGE_LENGTH = 4_000
MAX_SELECT_OPTIONS = 25


class Message(NamedTuple):
    view: ui.LayoutView
    files: tuple[discord.File, ...] = ()
    mentioned_ids: tuple[int, ...] = ()  # the only users that Discord may notify

    @property
    def is_download(self) -> bool:
        return any(isinstance(item, ui.File) for item in self.view.walk_children())

    @property
    def custom_ids(self) -> list[str]:
        items = self.view.walk_children()
        return [item.custom_id for item in items if isinstance(item, ui.Button | ui.Select) and item.custom_id]


def build_message(
    *items: Item | str | None, files: Iterable[discord.File] = (), mentioned_ids: Iterable[int] = ()
) -> Message:
    """Build a message of `items`. Strings become text displays, and empty items are skipped."""
    view = ui.LayoutView(timeout=None)
    for item in _convert_items(items):
        view.add_item(item)
    view.stop()  # otherwise discord.py keeps the view in memory and dispatches its interactions
    return Message(view, tuple(files), tuple(mentioned_ids))


def copy_message(posted: discord.Message) -> Message:
    """Rebuild the components of `posted`, without its files."""
    view = ui.LayoutView.from_message(posted, timeout=None)
    assert isinstance(view, ui.LayoutView)
    view.stop()
    return Message(view)


def remove_images(message: Message) -> Message:
    """Remove the galleries from the view of `message`, and return it without files."""
    for item in list(message.view.walk_children()):
        if isinstance(item, ui.MediaGallery):
            (item.parent if isinstance(item.parent, ui.Container) else message.view).remove_item(item)
    return message._replace(files=())


def build_container(*items: Item | str | None, color: int | None = None) -> Item:
    return ui.Container(*_convert_items(items), accent_color=color)


def _convert_items(items: Iterable[Item | str | None]) -> list[Item]:
    return [ui.TextDisplay(separate_blocks(item)) if isinstance(item, str) else item for item in items if item]


def build_row(*items: Item | None) -> Item:
    return ui.ActionRow(*filter(None, items))


def build_button(label: str, name: ComponentName, *arguments: int, style: ButtonStyle = ButtonStyle.secondary) -> Item:
    return ui.Button(label=label, custom_id=build_custom_id(name, *arguments), style=style)


def build_select(placeholder: str, options: list[SelectOption], name: ComponentName, *arguments: int) -> Item | None:
    """Build a row with a select of the first 25 `options`, or return None if there are none."""
    if not options:
        return None
    custom_id = build_custom_id(name, *arguments)
    return build_row(ui.Select(custom_id=custom_id, placeholder=placeholder, options=options[:MAX_SELECT_OPTIONS]))


def build_gallery(image: RenderedImage | None) -> tuple[Item | None, list[discord.File]]:
    """Return the gallery that shows `image`, and the files to attach for it."""
    if not image:
        return None, []
    file = discord.File(BytesIO(image.png), "picture.png")
    return ui.MediaGallery(discord.MediaGalleryItem(file, description=image.alt)), [file]


def build_image_message(text: str, image: RenderedImage | None, *rows: Item | None) -> Message:
    gallery, files = build_gallery(image)
    return build_message(build_container(text, gallery, *rows), files=files)


def build_download(text: str, file_name: str, content: bytes) -> Message:
    file = discord.File(BytesIO(content), file_name)
    return build_message(text, ui.File(file), files=[file])


def build_confirmation(question: str, label: str, name: ComponentName, *arguments: int) -> Message:
    return build_message(question, build_row(build_button(label, name, *arguments, style=ButtonStyle.danger)))
