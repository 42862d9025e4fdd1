"""The base class of the services, and the decorators through which every write runs."""

import functools
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any, Concatenate, ParamSpec, TypeVar

from bot.services.permissions import Caller

if TYPE_CHECKING:
    from bot.services.container import Repositories, Services

P = ParamSpec("P")
T = TypeVar("T")
S = TypeVar("S", bound="Service")


class Service:
    def __init__(self, services: "Services") -> None:
        self._services = services

    @property
    def _repositories(self) -> "Repositories":
        return self._services.repositories


def write_operation(method: Callable[Concatenate[S, P], T]) -> Callable[Concatenate[S, P], Coroutine[Any, Any, T]]:
    """Turn the synchronous `method` into a coroutine that runs it on the writer, outside any transaction.

    Use `transaction` instead, unless `method` runs a PRAGMA that SQLite rejects inside a transaction.
    """

    @functools.wraps(method)
    async def run(service: S, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return await service._services.writer.run_operation(lambda: method(service, *args, **kwargs))

    return run


def transaction(method: Callable[Concatenate[S, P], T]) -> Callable[Concatenate[S, P], Coroutine[Any, Any, T]]:
    """Turn the synchronous `method` into a coroutine that commits if it returns and rolls back if it raises.

    `method` runs on the writer, and must load whatever it changes: a record that was loaded before the `await`
    may be out of date. If its first argument is a `Caller`, the steps that it stores count towards their rate limit.
    """

    @functools.wraps(method)
    async def run(service: S, /, *args: P.args, **kwargs: P.kwargs) -> T:
        services = service._services

        def run_with_rate_limit() -> T:
            climbs = services.repositories.climbs
            initial_count = climbs.inserted_step_count
            result = method(service, *args, **kwargs)
            step_count, max_count = climbs.inserted_step_count - initial_count, services.max_steps_per_minute
            if step_count and max_count and args and isinstance(caller := args[0], Caller):
                services.step_rate_limiter.record_steps(caller.user_id, step_count, services.clock(), max_count)
            return result

        return await services.writer.run_transaction(run_with_rate_limit)

    return run
