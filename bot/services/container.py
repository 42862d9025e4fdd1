"""Builds the repositories and services that share one database."""

from collections.abc import Callable

from sqlite_utils import Database

from bot.services.advice import AdviceService
from bot.services.climb_start import ClimbStartService
from bot.services.climbers import ClimberService
from bot.services.climbs import ClimbService
from bot.services.drafts import DraftService
from bot.services.odds import OddsService
from bot.services.party import PartyService
from bot.services.plans import PlanService
from bot.services.privacy import PrivacyService
from bot.services.routes import RouteService
from bot.services.runs import RunService
from bot.services.settings import SettingsService
from bot.services.step_rate import StepRateLimiter
from bot.storage.climb_queries import ClimbQueries
from bot.storage.climbers import ClimberRepository
from bot.storage.climbs import ClimbRepository
from bot.storage.drafts import DraftRepository
from bot.storage.erasure import ErasureRepository
from bot.storage.routes import RouteRepository
from bot.storage.settings import SettingsRepository
from bot.storage.writer import ThreadedWriter, Writer
from rules.dice import DiceSource


class Repositories:
    """The storage layer. Cogs and views reach it only through a service."""

    def __init__(self, db: Database) -> None:
        self.climb_queries = ClimbQueries(db)
        self.climbers = ClimberRepository(db)
        self.climbs = ClimbRepository(db)
        self.drafts = DraftRepository(db)
        self.erasure = ErasureRepository(db)
        self.routes = RouteRepository(db)
        self.settings = SettingsRepository(db)


class Services:
    def __init__(
        self, db: Database, dice: DiceSource, clock: Callable[[], int], read_db: Database | None = None
    ) -> None:
        """Build every service on `db`. `clock` returns the Unix time in seconds.

        With `read_db`, a second connection to the same file, writes run on their own thread and reads use `read_db`.
        """
        self.db, self.dice, self.clock = db, dice, clock
        self.writer = ThreadedWriter(db) if read_db else Writer(db)
        self.max_steps_per_minute: int | None = None  # for each user; `create_bot` sets it
        self.step_rate_limiter = StepRateLimiter()
        self._read_db = read_db or db
        self._write_repositories, self._read_repositories = Repositories(db), Repositories(self._read_db)
        self.advice = AdviceService(self)
        self.climb_start = ClimbStartService(self)
        self.climbers = ClimberService(self)
        self.climbs = ClimbService(self)
        self.drafts = DraftService(self)
        self.odds = OddsService(self)
        self.party = PartyService(self)
        self.plans = PlanService(self)
        self.privacy = PrivacyService(self)
        self.routes = RouteService(self)
        self.runs = RunService(self)
        self.settings = SettingsService(self)

    @property
    def repositories(self) -> Repositories:
        """Return the repositories on the calling thread's connection."""
        return self._write_repositories if self.writer.is_current_thread() else self._read_repositories

    def close(self) -> None:
        self.writer.close()
        self._read_db.close()
