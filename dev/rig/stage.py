"""A scratch folder with a pretix and servers, all of which end with it."""

import secrets
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path

from .client import Client
from .mailbox import Mailbox
from .organizer import Organizer
from .pretix_server import PretixServer
from .process import ROOT, free_port
from .server import Server, settings_for
from .shop import Api, organizer_api


class Stage:
    def __init__(self, folder: Path, cleanup: ExitStack) -> None:
        self.folder, self.cleanup = folder, cleanup
        self.servers = cleanup.enter_context(ExitStack())

    @cached_property
    def mailbox(self) -> Mailbox:
        mailbox = Mailbox()
        mailbox.controller.start()
        self.cleanup.callback(mailbox.controller.stop)
        return mailbox

    @cached_property
    def pretix(self) -> PretixServer:
        pretix = PretixServer(self.folder / "pretix", free_port(), self.mailbox.port, workers=2)
        pretix.start()
        self.cleanup.callback(pretix.stop)
        pretix.attach()
        return pretix

    def organizer(self, slug: str = "") -> tuple[Organizer, Api]:
        url = self.pretix.url
        organizer = Organizer(slug or f"org{secrets.token_hex(4)}", "Harbour Events")
        return organizer, organizer_api(url, organizer.slug, organizer.owner_token)

    def server(self, organizer: Organizer, **settings: str) -> tuple[Server, Client]:
        folder = self.folder / secrets.token_hex(4)
        folder.mkdir()
        server = Server(folder, free_port(), settings_for(self.pretix.url, organizer) | settings)
        token = server.run("agent", "add", "assistant").stdout.strip()
        server.start()
        self.servers.callback(server.stop)
        return server, Client(server.url, token)


@contextmanager
def stage(name: str, *, keeps_evidence: bool = False) -> Iterator[Stage]:
    """With `keeps_evidence`, the folder stays if the run fails."""
    folder, has_failed = Path(tempfile.mkdtemp(f"-{name}", dir=ROOT / ".dev")), True
    try:
        with ExitStack() as cleanup:
            yield Stage(folder, cleanup)
        has_failed = False
    finally:
        if has_failed and keeps_evidence:
            print(f"The evidence is in {folder}", file=sys.stderr)
        else:
            shutil.rmtree(folder)
