"""Limits how fast one user can add steps to the database."""

from collections import Counter, deque

from rules.errors import UserError

MAX_STEPS_PER_MINUTE = 60
WINDOW_SECONDS = 60


class StepRateLimiter:
    """Counts each user's steps in a sliding window. It keeps no user id for which every step has expired."""

    def __init__(self) -> None:
        self._steps: deque[tuple[int, int]] = deque()  # Unix time and user id, oldest first
        self._counts_by_user_id: Counter[int] = Counter()

    def record_steps(self, user_id: int, step_count: int, now: int, max_count: int) -> None:
        """Record `step_count` steps, or raise `UserError` if `user_id` would exceed `max_count` in the window."""
        self._expire_steps(now)
        if self._counts_by_user_id[user_id] + step_count > max_count:
            raise UserError(
                f"That is more than {max_count} actions in a minute, so it was not saved. Wait a minute and try again."
            )
        self._steps.extend([(now, user_id)] * step_count)
        self._counts_by_user_id[user_id] += step_count

    def _expire_steps(self, now: int) -> None:
        # A time after `now` means that the clock was set back.
        while self._steps and not 0 <= now - self._steps[0][0] < WINDOW_SECONDS:
            _, user_id = self._steps.popleft()
            self._counts_by_user_id[user_id] -= 1
            if not self._counts_by_user_id[user_id]:
                del self._counts_by_user_id[user_id]
