"""Each scope's settings, the application that owns the database, and the digest of its synced commands."""

from msgspec.json import Decoder
from sqlite_utils import Database

from bot.storage.encoding import encode_json
from rules.base import FrozenStruct
from rules.options import RuleOptions
from rules.rulesets import DEFAULT_RULES


class ScopeSettings(FrozenStruct):
    rules: str = DEFAULT_RULES
    options: RuleOptions = RuleOptions()
    gm_role: int | None = None
    typed_dice: bool = False  # Players may type the dice that they rolled.


_SETTINGS_DECODER = Decoder(ScopeSettings)


class ApplicationMismatchError(Exception):
    """The token's application is not the only one that the database records."""


class SettingsRepository:
    def __init__(self, db: Database) -> None:
        self._db = db

    def get_settings(self, scope_id: int) -> ScopeSettings:
        row = self._db.execute("SELECT body FROM settings WHERE scope_id = ?", (scope_id,)).fetchone()
        return _SETTINGS_DECODER.decode(row[0]) if row else ScopeSettings()

    def save(self, scope_id: int, settings: ScopeSettings) -> None:
        self._db.execute("REPLACE INTO settings (scope_id, body) VALUES (?, ?)", (scope_id, encode_json(settings)))

    def bind_application(self, application_id: int) -> None:
        """Record `application_id` as the database's only application. A new row's empty digest forces a sync."""
        with self._db.atomic():
            self._db.execute("DELETE FROM synced_commands WHERE application_id != ?", (application_id,))
            self._db.execute(
                "INSERT OR IGNORE INTO synced_commands (application_id, digest) VALUES (?, '')", (application_id,)
            )

    def claim_database(self, application_id: int) -> None:
        """Bind the database to `application_id`, or raise `ApplicationMismatchError` if it records another."""
        sql = "SELECT application_id FROM synced_commands WHERE application_id != ?"
        if other_ids := [str(other_id) for (other_id,) in self._db.execute(sql, (application_id,))]:
            raise ApplicationMismatchError(
                f"it is bound to Discord application {', '.join(other_ids)}, "
                f"but DISCORD_TOKEN belongs to application {application_id}. No server's data was changed.\n"
                "If that is a mistake, correct DISCORD_TOKEN, or give this bot its own PITON_DATABASE.\n"
                f"To move the database to this application, set PITON_APPLICATION_ID={application_id}. "
                "The data of each server that has not invited it is then erased after 30 days."
            )
        self.bind_application(application_id)

    def find_synced_digest(self, application_id: int) -> str | None:
        row = self._db.execute(
            "SELECT digest FROM synced_commands WHERE application_id = ?", (application_id,)
        ).fetchone()
        return row[0] if row else None

    def save_synced_digest(self, application_id: int, digest: str) -> None:
        self._db.execute(
            "REPLACE INTO synced_commands (application_id, digest) VALUES (?, ?)", (application_id, digest)
        )
