"""The pretix-mcp binary, run in a folder of its own with only the settings it is given."""

import os
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from typing import Any

from .organizer import Organizer
from .process import ROOT, stop, wait_until_listening

BINARY = Path(os.environ.get("PRETIX_MCP_BINARY", ROOT / "target" / "debug" / "pretix-mcp"))
DATABASE = "pretix-mcp.sqlite3"


def settings_for(pretix_url: str, organizer: Organizer) -> dict[str, str]:
    return {
        "PRETIX_BASE_URL": pretix_url,
        "PRETIX_API_TOKEN": organizer.service_token,
        "PRETIX_ORGANIZER": organizer.slug,
        "MCP_CAPABILITIES": "read,write,write:high-risk",
    }


class Server:
    def __init__(self, folder: Path, port: int, settings: dict[str, str]) -> None:
        self.folder = folder
        self.port = port
        self.url = f"http://127.0.0.1:{port}"
        self.settings = {"MCP_PORT": str(port)} | settings
        self.log = folder / "server.log"
        self.process: subprocess.Popen[bytes] | None = None

    def start(self, binary: Path = BINARY, **options: Any) -> None:
        with self.log.open("ab") as output:
            self.process = subprocess.Popen(
                [binary, "serve"],
                env=self.settings,
                cwd=self.folder,
                stdout=output,
                stderr=output,
                **options,
            )
        wait_until_listening(self.process, self.port, self.log)

    def stop(self) -> None:
        if self.process:
            stop(self.process)

    def kill(self) -> None:
        if self.process:
            self.process.kill()
            self.process.wait()

    def restart(self, **settings: str) -> None:
        self.stop()
        self.settings |= settings
        self.start()

    def database(self) -> closing[sqlite3.Connection]:
        path = self.folder / DATABASE
        return closing(sqlite3.connect(path, timeout=30, isolation_level=None))

    def sql(self, statement: str, *values: object) -> list[Any]:
        with self.database() as database:
            return database.execute(statement, values).fetchall()

    def run(
        self, *arguments: str, stdin: str = "", check: bool = True, **settings: str
    ) -> subprocess.CompletedProcess[str]:
        """Runs another command of the binary beside the server."""
        result = subprocess.run(
            [BINARY, *arguments],
            env=self.settings | settings,
            cwd=self.folder,
            input=stdin,
            capture_output=True,
            text=True,
            timeout=120,
            check=False,
        )
        if check and result.returncode != 0:
            raise RuntimeError(f"{arguments}: {result.stdout}{result.stderr}")
        return result
