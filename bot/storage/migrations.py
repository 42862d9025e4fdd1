"""The schema. A released migration is never edited: add another below it."""

from sqlite_utils import Database, Migrations

from bot.storage.format_2_migration import migrate_to_format_2

migrations = Migrations("piton")


@migrations()
def first_release(db: Database) -> None:
    # AUTOINCREMENT, because ids live on in old buttons and must never come to mean something else.
    tables = """
    CREATE TABLE climbers (
        id INTEGER PRIMARY KEY AUTOINCREMENT, owner INTEGER NOT NULL, profile TEXT NOT NULL
    ) STRICT;
    CREATE INDEX climbers_by_owner ON climbers (owner);

    CREATE TABLE active_climbers (
        owner INTEGER NOT NULL, place INTEGER NOT NULL,
        climber INTEGER NOT NULL REFERENCES climbers ON DELETE CASCADE,
        PRIMARY KEY (owner, place)
    ) STRICT;
    CREATE INDEX active_climbers_by_climber ON active_climbers (climber);

    CREATE TABLE climbs (
        id INTEGER PRIMARY KEY AUTOINCREMENT, place INTEGER NOT NULL, channel INTEGER NOT NULL,
        revision INTEGER NOT NULL DEFAULT 0, head INTEGER NOT NULL DEFAULT 0, epoch INTEGER NOT NULL DEFAULT 0,
        touched INTEGER NOT NULL DEFAULT 0,
        card INTEGER, card_from INTEGER NOT NULL DEFAULT 1, shown INTEGER NOT NULL DEFAULT 0
    ) STRICT;
    CREATE INDEX climbs_by_channel ON climbs (channel);
    CREATE INDEX climbs_by_place ON climbs (place);

    CREATE TABLE steps (
        climb INTEGER NOT NULL REFERENCES climbs ON DELETE CASCADE, revision INTEGER NOT NULL,
        parent INTEGER NOT NULL, round INTEGER NOT NULL, events TEXT NOT NULL, state TEXT,
        PRIMARY KEY (climb, revision)
    ) STRICT;

    CREATE TABLE participants (
        user INTEGER NOT NULL, climb INTEGER NOT NULL REFERENCES climbs ON DELETE CASCADE,
        PRIMARY KEY (user, climb)
    ) STRICT;
    CREATE INDEX participants_by_climb ON participants (climb);

    CREATE TABLE kept_losses (
        climb INTEGER NOT NULL REFERENCES climbs ON DELETE CASCADE,
        climber INTEGER NOT NULL REFERENCES climbers ON DELETE CASCADE,
        wounds INTEGER NOT NULL, exhaustion INTEGER NOT NULL, pitons INTEGER NOT NULL,
        PRIMARY KEY (climb, climber)
    ) STRICT;
    CREATE INDEX kept_losses_by_climber ON kept_losses (climber);

    CREATE TABLE routes (
        id INTEGER PRIMARY KEY AUTOINCREMENT, place INTEGER NOT NULL, author INTEGER,
        name TEXT NOT NULL, climbed INTEGER NOT NULL DEFAULT 0, scene TEXT NOT NULL
    ) STRICT;
    CREATE INDEX routes_by_place ON routes (place);

    CREATE TABLE drafts (
        id INTEGER PRIMARY KEY AUTOINCREMENT, user INTEGER NOT NULL, place INTEGER NOT NULL,
        kind TEXT NOT NULL, body TEXT NOT NULL,
        UNIQUE (user, place, kind)
    ) STRICT;

    CREATE TABLE settings (place INTEGER PRIMARY KEY, body TEXT NOT NULL) STRICT;
    CREATE TABLE servers (place INTEGER PRIMARY KEY, removed INTEGER) STRICT;
    CREATE TABLE synced_commands (application INTEGER PRIMARY KEY, digest TEXT NOT NULL) STRICT
    """
    for statement in tables.split(";"):
        db.execute(statement)


migrations(name="format_2")(migrate_to_format_2)
