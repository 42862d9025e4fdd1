import logging

from bot.cli.server import RedactingFormatter


def test_tokens_are_kept_out_of_a_logged_traceback():
    error = OSError("Bot hunter2 cannot reach /interactions/12/hunter3/callback or /webhooks/34/hunter4?wait=1")
    line = RedactingFormatter("hunter2").format(logging.makeLogRecord({"exc_info": (OSError, error, None)}))
    assert "cannot reach" in line and "hunter" not in line
