"""The rig's pretix, less some costs that change nothing in what it does."""

import gc

from rig.pretix_settings import *  # noqa: F403
from rig.pretix_settings import DATABASES  # type: ignore[attr-defined]

# SQLite parses the whole schema for each new connection, and compiles each statement again.
DATABASES["default"]["CONN_MAX_AGE"] = None
DATABASES["default"]["OPTIONS"]["cached_statements"] = 4000

gc.set_threshold(50_000, 20, 100)
