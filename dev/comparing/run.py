"""Drives the calls of each shop, and judges each one."""

import json
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from pathlib import Path
from random import Random

from django.db import transaction
from django_scopes import scopes_disabled
from pretix.base.services.waitinglist import assign_automatically
from pretix.plugins.sendmail.models import ScheduledMail

from rig.client import Client
from rig.mailbox import Mailbox
from rig.organizer import Organizer
from rig.pretix_server import PretixServer
from rig.process import free_port
from rig.server import Server, settings_for
from rig.shop import Api

from .agent import Answer, make_call
from .calls import TOOLS, UNDOABLE, Call, draw_call
from .changes import show_catalog, show_changes
from .effects import Effects
from .features import draw_features
from .fees import compare_fees
from .letters import compare_letters
from .overview import compare_overview
from .picker import Picker
from .preview import Preview
from .rows import Rows
from .sales import add_orders
from .seats import compare_seats
from .shop import Shop
from .state import Observer, State
from .tally import Tally
from .totals import Difference, compare_counts, compare_mail, compare_money

INVALID = ("conflict", "invalid_argument", "not_found")


def compare_shops(
    folder: Path,
    pretix: PretixServer,
    mailbox: Mailbox,
    organizer: Organizer,
    api: Api,
    *,
    seed: int,
    numbers: Iterator[int],
    actions: int,
    verbose: bool = False,
) -> Iterator[Tally]:
    """Gives each shop's figures, until so many actions have been executed."""
    token, policy = secrets.token_hex(16), folder / "policy.toml"
    policy.write_text("[[budget]]\nmails = 1000000\n")
    settings = {
        "MCP_BEARER_TOKEN": token,
        "MCP_AUTO_APPROVE": ",".join(TOOLS),
        "POLICY_FILE": str(policy),
        "RATE_LIMIT_PER_MINUTE": "0",
        "PII_MODE": "full",
        "MIRROR_SYNC_SECONDS": "0",
        "SMTP_URL": f"smtp://127.0.0.1:{mailbox.port}",
        "MAIL_FROM": "Harbour Events <tickets@example.org>",
        "NUDGE_SENDS_PER_MINUTE": "60000",
    }
    server = Server(folder, free_port(), settings_for(pretix.url, organizer) | settings)
    server.start()
    client = Client(server.url, token)
    try:
        for number in numbers:
            tally, rng = Tally(shops=1), Random(f"{seed}/{number}")
            with scopes_disabled():
                with timed(tally, "building shops"):
                    with transaction.atomic():
                        features = draw_features(rng, number)
                        shop = Shop(organizer, api, f"shop{number}", features, rng)
                    add_orders(shop)
                    title = f"--seed {seed} --shop {number}"
                    run = ShopRun(shop, server, client, mailbox, tally, title, verbose)
                run.make_calls(min(rng.randint(40, 60), actions))
            if "panicked" in server.log.read_text():
                raise RuntimeError(
                    f"The server panicked at {title}:\n{server.log.read_text()[-3000:]}"
                )
            if not tally.executed:
                raise RuntimeError(f"Nothing was executed at {title}:\n{tally.report()}")
            yield tally
            if (actions := actions - tally.executed.total()) <= 0:
                break
    finally:
        server.stop()


@contextmanager
def timed(tally: Tally, what: str) -> Iterator[None]:
    start = time.monotonic()
    yield
    tally.milliseconds[what] += round((time.monotonic() - start) * 1000)


class ShopRun:
    def __init__(
        self,
        shop: Shop,
        server: Server,
        client: Client,
        mailbox: Mailbox,
        tally: Tally,
        title: str,
        verbose: bool,
    ) -> None:
        self.shop, self.server, self.client, self.mailbox = shop, server, client, mailbox
        self.tally, self.title, self.verbose = tally, title, verbose
        self.observer = Observer(shop)
        self.undoable: list[str] = []
        self._serve_waiting_list()
        self.state = self.observer.look()

    def make_calls(self, actions: int) -> None:
        self._compare_overview()
        for _ in range(actions * 6):
            if self.tally.executed.total() == actions:
                break
            if call := draw_call(Picker(self.shop, self.state), self.undoable):
                self._try(call)
        self._compare_overview()

    def _compare_overview(self) -> None:
        with timed(self.tally, "overviews"):
            found = list(compare_overview(self.shop.event, self.client))
        self.tally.overviews += 1
        self.tally.differences.update(f"reports: {kind}" for kind, _ in found)
        for kind, particulars in found:
            print(f"=== reports ({self.title})\nDIFFERENCE {kind}: {particulars}\n", flush=True)

    def _serve_waiting_list(self) -> int:
        """What pretix's cron would do next. Returns how many people get an offer."""
        settings = self.shop.event.settings
        if not (settings.waiting_list_enabled and settings.waiting_list_auto):
            return 0
        return int(assign_automatically.apply(args=(self.shop.event.pk,), throw=True).get())

    def _send_scheduled_mails(self) -> int:
        """As pretix's cron would once they are due. Returns how many copies leave."""
        mark = len(self.mailbox.received)
        due = ScheduledMail.objects.filter(event=self.shop.event, rule__enabled=True)
        for mail in due.filter(state=ScheduledMail.STATE_SCHEDULED):
            mail.send()
            mail.rule.enabled = False
            mail.rule.save(update_fields=["enabled"])
        return len(self.mailbox.received) - mark

    def _try(self, call: Call) -> None:
        before, mark = self.state, len(self.mailbox.received)
        with timed(self.tally, "calls"):
            answer = make_call(self.server, self.client, call)
        with timed(self.tally, "observing"):
            received = self.mailbox.received[mark:]
            recipients = [to for to, _ in received]
            after = self.state = self.observer.look()
            copies = self._send_scheduled_mails()
            offers = self._serve_waiting_list()
            del self.mailbox.received[mark:]
            preview = Preview(answer.preview)
            rows = Rows(preview, before, after)
            named = {id for id in rows.by_order if id}
            found = [("read-back", difference) for difference in answer.differences]
            if answer.state == "executed":
                effects = Effects(before, after, named, self.shop.unit)
                found += [("unreadable", line) for line in preview.unread]
                found += compare_money(preview, effects)
                found += compare_counts(preview, effects)
                found += compare_mail(preview, recipients, offers, copies)
                found += rows.compare()
                found += compare_seats(preview, before, after)
                found += compare_fees(self.shop, preview, before, after)
                found += compare_letters(call, preview, before, after, received)
                spans = (effects.money | effects.counts).items()
                self.tally.seen.update(name for name, span in spans if span.least)
                self.tally.seen.update(["mail"] * bool(recipients) + ["offers"] * bool(offers))
            elif answer.state != "partial" and (recipients or copies or has_changed(before, after)):
                found.append(("changed", f"it is {answer.state}, yet pretix has changed"))
            is_notable = self._count(call, answer, preview, found)
            if is_notable or self.verbose:
                self._print(call, answer, found, list(show_changes(before, after, named)))
            if self._age_deadlines(before, after) or offers:
                self.state = self.observer.look()

    def _age_deadlines(self, before: State, after: State) -> bool:
        """Within one day pretix would set the same deadline again, and that could not be seen."""
        fresh = [
            (id, order.expires)
            for id, order in after.orders.items()
            if order.expires
            and (id not in before.orders or before.orders[id].expires != order.expires)
        ]
        for id, expires in fresh:
            self.shop.event.orders.filter(pk=id).update(expires=expires - timedelta(minutes=1))
        return bool(fresh)

    def _count(self, call: Call, answer: Answer, preview: Preview, found: list[Difference]) -> bool:
        """Returns whether somebody should look at the call."""
        tally, tool = self.tally, call.tool
        if answer.state == "refused":
            code = answer.problem.partition(":")[0]
            if code not in (*INVALID, "not_allowed"):
                found.append(("error", answer.problem))
            (tally.invalid if code in INVALID else tally.unsupported)[
                f"{tool}: {answer.cause}"
            ] += 1
            tally.valid += code not in INVALID
        else:
            tally.valid += 1
            tally.approved += 1
            if preview.is_unpriced:
                tally.unpriced[tool] += 1
            if preview.hedges:
                tally.hedged[f"{tool}: {', '.join(preview.hedges)}"] += 1
            if answer.state == "executed":
                tally.executed[tool] += 1
                self.undoable += [answer.action] * (tool in UNDOABLE)
            else:
                tally.failed[f"{tool}: {answer.state}: {answer.cause}"] += 1
        tally.differences.update({f"{tool}: {kind}" for kind, _ in found})
        return bool(found) or answer.state not in ("executed", "refused")

    def _print(
        self, call: Call, answer: Answer, found: list[Difference], changes: list[str]
    ) -> None:
        lines = [f"=== {call.tool} is {answer.state} ({self.title}) {answer.problem}"]
        lines += [f"DIFFERENCE {kind}: {particulars}" for kind, particulars in found]
        lines += [str(self.shop.features), json.dumps(call.arguments)]
        lines += [f"  | {line}" for line in answer.preview.splitlines()]
        print("\n".join(lines + changes) + "\n", flush=True)


def has_changed(before: State, after: State) -> bool:
    def facts(state: State) -> object:
        # pretix closes a sold-out quota when anybody looks at it.
        catalog = {k: v for k, v in show_catalog(state).items() if not k.startswith("quota")}
        quotas = {id: q._replace(closed=False) for id, q in state.catalog.quotas.items()}
        return state.orders, catalog, quotas, state.holdings

    return facts(before) != facts(after)
