"""User-supplied names and labels are escaped in Markdown and mention no one."""

import html
import re

import pytest
from markdown_it import MarkdownIt

from bot.formatting.text import escape_markdown, separate_blocks
from tests.support.play_steps import FALL_ROLLS, TEN_FOOT_ROLL, create_route
from tests.support.simcord_harness import get_markdown

# Maps each raw name to its expected escaped form.
ESCAPED_NAMES = {
    "@everyone": "@\u200beveryone",
    "**Bo_b**": r"\*\*Bo\_b\*\*",
    "K'ara": "K'ara",
    "<@1>": "\\<@\u200b1\\>",
    "🧗‍♀️ Zoë 李": "🧗‍♀️ Zoë 李",
    "[a](http://b.c) :x: `{0}`": r"\[a\](http\://b.c) \:x: \`{0}\`",
    "*_~|" * 8: r"\*\_\~\|" * 8,
}


@pytest.mark.parametrize(("name", "escaped"), ESCAPED_NAMES.items())
async def test_a_name_is_escaped_and_mentions_no_one(server, ann, name, escaped):
    server.script_dice(TEN_FOOT_ROLL, *FALL_ROLLS, 2, 3, 4)
    replies = [
        await ann("climber create", name=name, dex=16),
        await create_route(ann, name, f"60 rock | {name}"),
        await ann("climb start", route=name),
    ]
    for command in (
        "climb next",
        "climb piton",
        "climb odds",
        "climb roll",
        "climb undo",
        "climber list",
        "route list",
    ):
        replies.append(await ann(command))
    replies += [
        await ann("fall", feet=10),
        await ann("climb retry"),
        await ann.click_button("More"),
        await ann("climb end"),
    ]
    assert list(await ann.get_suggestions("climber show", "climber")) == [name]
    for reply in replies:
        assert reply.mentioned_user_ids == set()
    # Earlier cards have been edited, so this checks their current content.
    for message in (reply.message for reply in replies):
        assert escaped in get_markdown(message)
        assert name not in re.sub(rf"(\*\*)?{re.escape(escaped)}(\*\*)?", "", get_markdown(message))


async def test_a_rolls_label_is_escaped(ann):
    reply = await ann("roll", dice="1d20 for @everyone **now**")
    assert (
        get_markdown(reply.message).startswith("for @\u200beveryone \\*\\*now\\*\\*\n")
        and reply.mentioned_user_ids == set()
    )


@pytest.mark.parametrize(
    "name", ["10. Ten", "1. One", "100.", "2) Two", "- Dash", "+ Plus", "* Star", "# Big", "-# Small", "> Quote"]
)
async def test_a_name_at_the_start_of_a_line_is_not_a_list_heading_or_quote(ann, name):
    await ann("climber create", name=name)
    await ann("climber create", name="Zed")
    rendered = MarkdownIt().render(get_markdown((await ann("climber list")).message))
    assert f"<p>{html.escape(name)} · " in rendered


@pytest.mark.parametrize(
    ("raw", "expected"),
    [("a\n  12. b", "a\n  12\\. b"), (" - b", " \\- b"), ("1.5 tons", "1.5 tons"), ("Mk 10. b-c", "Mk 10. b-c")],
)
def test_only_list_markers_are_escaped_at_any_indentation(raw, expected):
    assert escape_markdown(raw) == expected


def test_a_list_of_ten_or_more_items_stays_one_list():
    assert separate_blocks("9. a\n10. b\n11. c\nd") == "9. a\n10. b\n11. c\n\nd"
