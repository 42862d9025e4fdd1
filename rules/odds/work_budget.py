"""A limit on the work of one odds job. It is counted and not timed, so a busy machine gives the same answers.

One unit of work is about a microsecond of CPU. Each costly loop charges for itself before it runs.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from rules.errors import UserError

MAX_JOB_WORK = 1_800_000
MAX_COMPARISON_WORK = 2_400_000  # for a best plan under every ruleset


class WorkLimitError(UserError):
    """The job has used up its work budget."""


@dataclass
class _WorkBudget:
    remaining: float


_budgets: ContextVar[tuple[_WorkBudget, ...]] = ContextVar("budgets", default=())


@contextmanager
def limit_work(max_work: float = MAX_JOB_WORK) -> Iterator[None]:
    """Allow the enclosed code `max_work` units, within any enclosing limit. It can also decorate a function."""
    token = _budgets.set((*_budgets.get(), _WorkBudget(max_work)))
    try:
        yield
    finally:
        _budgets.reset(token)


def charge_work(units: float) -> None:
    """Subtract `units` from every enclosing limit. Raise `WorkLimitError` if that exceeds one."""
    for budget in _budgets.get():
        budget.remaining -= units
        if budget.remaining < 0:
            raise WorkLimitError(
                "These odds are too much to work out. Try a shorter route, fewer climbers or hazards, or no rope team."
            )
