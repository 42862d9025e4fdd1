"""Download of a public character from D&D Beyond's unofficial endpoint, the only host besides Discord in use."""

import re
from collections.abc import Callable
from http import HTTPStatus

import aiohttp

from bot.importers.dnd_beyond import CHANGED_FORMAT_MESSAGE, PRIVATE_CHARACTER_MESSAGE
from rules import limits
from rules.errors import UserError

CHARACTER_URL = "https://character-service.dndbeyond.com/character/v5/character/{character_id}"
TIMEOUT_SECONDS = 10
RATE_WINDOW_SECONDS = 60
MAX_REQUESTS_PER_USER = 5
MAX_REQUESTS_PER_BOT = 30

_LINK_PATTERN = re.compile(
    r"(?:(?:https?://)?(?:www\.)?(?:dndbeyond\.com|ddb\.ac)/(?:profile/[^/\s]+/)?characters/)?"
    r"(?P<id>[1-9][0-9]{0,11})(?:[/?#]\S*)?",
    re.IGNORECASE,
)
_OUTAGE_MESSAGE = (
    "D&D Beyond is not answering. Try again in a few minutes, or type the climber in with /climber create."
)
_MESSAGES_BY_STATUS: dict[int, str] = {
    HTTPStatus.UNAUTHORIZED: PRIVATE_CHARACTER_MESSAGE,
    HTTPStatus.FORBIDDEN: PRIVATE_CHARACTER_MESSAGE,
    HTTPStatus.NOT_FOUND: "D&D Beyond has no such character. Check the link, and that the character is public.",
    HTTPStatus.TOO_MANY_REQUESTS: _OUTAGE_MESSAGE,
}


def parse_character_id(link: str) -> int:
    """Return the id in `link`, which is a sheet's URL, a sharing URL or the id alone."""
    if match := _LINK_PATTERN.fullmatch(link.strip().strip("<>")):
        return int(match["id"])
    raise UserError(
        "That is not the link of a D&D Beyond character. Open the sheet and copy its address, "
        "which ends in /characters/ and a number."
    )


class CharacterDownloader:
    def __init__(self, clock: Callable[[], int]) -> None:
        """Limit the request rate by `clock`, which returns the time in seconds."""
        self._clock = clock
        self._recent_requests: list[tuple[int, int]] = []  # time and user id

    async def download_character(self, user_id: int, character_id: int) -> bytes:
        """Return the response body for `character_id`. Raise `UserError` on any failure, or over the rate limit."""
        self._record_request(user_id)
        try:
            async with (
                aiohttp.ClientSession(timeout=aiohttp.ClientTimeout(total=TIMEOUT_SECONDS)) as session,
                session.get(CHARACTER_URL.format(character_id=character_id), allow_redirects=False) as response,
            ):
                return await _read_body(response)
        except (aiohttp.ClientError, TimeoutError):
            raise UserError(_OUTAGE_MESSAGE) from None

    def _record_request(self, user_id: int) -> None:
        now = self._clock()
        recent = [(time, user) for time, user in self._recent_requests if 0 <= now - time < RATE_WINDOW_SECONDS]
        if len(recent) >= MAX_REQUESTS_PER_BOT or sum(user == user_id for _, user in recent) >= MAX_REQUESTS_PER_USER:
            raise UserError("Piton has asked D&D Beyond for too many characters just now. Try again in a minute.")
        self._recent_requests = [*recent, (now, user_id)]


async def _read_body(response: aiohttp.ClientResponse) -> bytes:
    if response.status != HTTPStatus.OK:
        is_outage = response.status >= HTTPStatus.INTERNAL_SERVER_ERROR
        raise UserError(
            _OUTAGE_MESSAGE if is_outage else _MESSAGES_BY_STATUS.get(response.status, CHANGED_FORMAT_MESSAGE)
        )
    body = bytearray()
    async for chunk in response.content.iter_any():  # decompressed, so Content-Length is no bound
        body += chunk
        if len(body) > limits.MAX_FILE_BYTES:
            raise UserError(
                f"That character is over {limits.MAX_FILE_BYTES / 1e6:g} MB. Type it in with /climber create."
            )
    return bytes(body)
