"""A real pretix under gunicorn, with its data in one folder."""

import gc
import logging
import os
import shutil
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

from .process import ROOT, stop, wait_until_listening


class PretixServer:
    def __init__(self, folder: Path, port: int, mail_port: int, workers: int = 1) -> None:
        self.workers = workers
        self.folder = folder
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self.environment = {
            "DJANGO_SETTINGS_MODULE": "rig.pretix_settings",
            "PYTHONPATH": str(ROOT / "dev"),
            "PRETIX_PRETIX_DATADIR": str(folder),
            "PRETIX_PRETIX_URL": self.url,
            "PRETIX_PRETIX_ECB_RATES": "off",
            # For webhooks to the server under test.
            "PRETIX_PRETIX_ALLOW_HTTP_TO_PRIVATE_NETWORKS": "on",
            "PRETIX_MAIL_HOST": "127.0.0.1",
            "PRETIX_MAIL_PORT": str(mail_port),
        }

    def start(self) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        self._create_database()
        log = self.folder / "gunicorn.log"
        concurrency = [f"--workers={self.workers}", f"--threads={4 // self.workers}"]
        command = ["gunicorn", "rig.pretix_wsgi", *concurrency, "--preload"]
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                [sys.executable, "-m", *command, f"--bind=127.0.0.1:{self.port}"],
                env=os.environ | self.environment,
                cwd=self.folder,
                stdout=output,
                stderr=output,
            )
        wait_until_listening(self.process, self.port, log)

    def stop(self) -> None:
        stop(self.process)

    def attach(self) -> None:
        """Lets this process use pretix's ORM on the same database."""
        import django

        # Playwright's event loop would otherwise make Django refuse every query.
        os.environ.update(self.environment, DJANGO_ALLOW_ASYNC_UNSAFE="1")
        django.setup()
        # pretix's logging set-up would print every request and mail of this process.
        logging.disable(logging.INFO)
        # What pretix has loaded stays, so the garbage collector need not walk it again and again.
        gc.freeze()

    def python(self, *arguments: str) -> str:
        """Runs Python with this pretix's settings, and returns what it prints."""
        environment = os.environ | self.environment
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, env=environment, cwd=self.folder, text=True).strip()

    def _create_database(self) -> None:
        database = self.folder / "db.sqlite3"
        empty = ROOT / ".dev" / f"empty-pretix-{version('pretix')}.sqlite3"
        if empty.exists():
            shutil.copy(empty, database)
            return
        self.python("-m", "django", "migrate", "--run-syncdb", "-v0")
        Path(shutil.copy(database, empty.with_suffix(f".{os.getpid()}"))).rename(empty)
