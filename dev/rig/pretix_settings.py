"""Django settings for a throwaway pretix on SQLite."""

import gc

from pretix.settings import *  # noqa: F403
from pretix.settings import DATABASES, MIDDLEWARE


class NoMigrations:
    """Makes `migrate --run-syncdb` create the tables directly, which is seven times faster."""

    def __contains__(self, app: str) -> bool:
        return True

    def __getitem__(self, app: str) -> None:
        return None


MIGRATION_MODULES = NoMigrations()

MIDDLEWARE.append("rig.pretix_faults.fail_after_commit")

# Several workers and the seeding process write to one file.
DATABASES["default"]["OPTIONS"] = {
    "timeout": 60,
    "transaction_mode": "IMMEDIATE",
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=OFF;",
    "cached_statements": 4000,
}
# SQLite would parse the whole schema for each new connection.
DATABASES["default"]["CONN_MAX_AGE"] = None

gc.set_threshold(50_000, 20, 100)
