"""`/climber import link:` and the refresh button, against a loopback stand-in for D&D Beyond."""

import pytest
from aiohttp import web

from bot.importers import dnd_beyond_download
from bot.importers.dnd_beyond_download import CharacterDownloader, parse_character_id
from rules.errors import UserError
from rules.limits import MAX_FILE_BYTES
from tests.support.character_exports import build_stats
from tests.support.fake_dnd_beyond import build_response
from tests.support.simcord_harness import get_buttons

LINK = "https://www.dndbeyond.com/characters/123"
REFRESH_LABEL = "Refresh from D&D Beyond"


def test_the_real_url_is_removed_in_tests():
    assert not hasattr(dnd_beyond_download, "CHARACTER_URL")


@pytest.mark.parametrize(
    "link",
    [LINK, f"<{LINK}/builder?x=4#/5>", " 123 ", "ddb.ac/characters/123/aB9", "dndbeyond.com/profile/u7/characters/123"],
)
def test_only_the_id_is_taken_from_a_link(link):
    assert parse_character_id(link) == 123


@pytest.mark.parametrize(
    "link", ["Bran", "dndbeyond.com/campaigns/123", "example.invalid/characters/123", "9" * 13, "12a"]
)
def test_other_text_is_not_a_link(link):
    with pytest.raises(UserError, match="not the link"):
        parse_character_id(link)


async def test_a_linked_climber_is_refreshed_after_edits_and_a_restart(beyond, server, ann, bob):
    assert "Imported from D&D Beyond" in (await ann("climber import", link=f"{LINK}/builder?x=4")).text
    await ann("climber edit", field="pitons", value="2")
    await ann("climber edit", field="name", value="Brandy")
    await ann("climber rest")
    await server.restart_bot()
    beyond.respond = lambda: build_response(stats=build_stats(12, 18, 14))
    panel = (await ann("climber show")).message
    assert "Updated from D&D Beyond" in (await ann.click_button(REFRESH_LABEL, panel)).text
    (profile,) = server.get_saved_profiles(ann).values()
    assert (profile.name, profile.dexterity, profile.pitons) == ("Brandy", 18, 2)
    assert beyond.paths == ["/character/123"] * 2
    assert REFRESH_LABEL not in get_buttons((await bob("climber create", name="Bo")).message)


@pytest.mark.parametrize(
    ("respond", "expected"),
    [
        (lambda: web.Response(status=403), "Character Privacy to Public"),
        (lambda: web.json_response({"success": False, "data": {}}), "Character Privacy to Public"),
        (lambda: web.Response(status=404), "Check the link"),
        (lambda: web.Response(status=503), "not answering"),
        (lambda: web.Response(status=302, headers={"Location": "/elsewhere"}), "may have changed"),
        (lambda: web.Response(text="<html>"), "may have changed"),
        (lambda: web.json_response({"success": True, "data": {"name": "Bran"}}), "may have changed"),
        (lambda: web.Response(body=b" " * (MAX_FILE_BYTES + 1)), "over 5 MB"),
    ],
)
async def test_a_failed_download_says_what_to_do(beyond, ann, respond, expected):
    beyond.respond = respond
    assert expected in (await ann("climber import", link=LINK)).error_message
    assert beyond.paths == ["/character/123"]


async def test_a_timeout_is_an_outage(beyond, monkeypatch):
    monkeypatch.setattr(dnd_beyond_download, "TIMEOUT_SECONDS", 0.05)
    beyond.is_answering.clear()
    with pytest.raises(UserError, match="not answering"):
        await CharacterDownloader(lambda: 0).download_character(1, 123)


@pytest.mark.parametrize("user_ids", [[1] * 5, range(2, 32)])
async def test_requests_are_limited_for_each_user_and_in_total(beyond, user_ids):
    now = 0
    downloader = CharacterDownloader(lambda: now)
    for user_id in user_ids:
        await downloader.download_character(user_id, 123)
    with pytest.raises(UserError, match="in a minute"):
        await downloader.download_character(1, 123)
    now = 60
    await downloader.download_character(1, 123)
    assert len(beyond.paths) == len(user_ids) + 1


async def test_import_takes_one_source_and_a_pdf_points_to_the_link(beyond, ann):
    pdf = ("sheet.pdf", b"%PDF-1.7\n")
    assert "either" in (await ann("climber import")).error_message
    assert "either" in (await ann("climber import", file=pdf, link=LINK)).error_message
    assert "give its link" in (await ann("climber import", file=pdf)).error_message
    assert not beyond.paths
