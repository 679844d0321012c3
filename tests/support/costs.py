"""What each tool's sample asks of pretix, when its event is a series of a given size."""

import time
from dataclasses import dataclass, replace

from rig.large import Series, grow, spare_products
from rig.shop import Event
from samples import SAMPLES
from support.app import App
from support.nudging import mail_settings
from support.world import EMAIL, NAME, World

# A series takes these calls only with a date.
NEED_A_DATE = ("create_order", "create_quota", "get_availability", "send_vouchers")


# Each quota that somebody waits for costs a request, so these samples get a date of their own.
WAIT = ("list_waiting_list", "send_waiting_list_voucher")
# Their samples work only once.
SPENT = ("execute_pending_action", "withdraw_pending_action", "stop_nudge")
# These answer from the mirror, which reads the whole shop once and keeps up with it from then on.
MIRRORED = [
    "sales_summary",
    "sales_report",
    "sales_across_events",
    "list_open_balances",
    "check_voucher_velocity",
    "detect_voucher_spikes",
    "preview_nudge_audience",
    "send_lifecycle_nudge",
    "list_nudges",
    "get_nudge_report",
    "stop_nudge",
]


@dataclass
class Cost:
    """Of a read, or of planning a change. `paths` are the requests to pretix."""

    paths: list[str]
    seconds: float
    result: dict


class SeriesWorld(World):
    def __init__(self, folder, pretix, organizer, shop, mailbox, products, repeats=False):
        """`products` is how many `grow` may add in all."""
        settings = {"NUDGE_MAX_PER_DAY": "100", "RATE_LIMIT_PER_MINUTE": "0", "LOG_LEVEL": "info"}
        app = App(folder, pretix, organizer, repeats=repeats, **mail_settings(mailbox), **settings)
        store = Event(shop, "store", live=False)
        self.organizer, self.spare = organizer, spare_products(organizer, store, 3 * products)
        super().__init__(app, shop, mailbox, kind=Series)
        self.unpublished, self.dates = Series(shop, "unpublished", live=False), []
        app.start()

    def grow(self, size):
        self.dates += grow(self.organizer, self.live, size, self.spare)
        for event in (self.series, self.unpublished):
            grow(self.organizer, event, replace(size, orders=0), self.spare)

    def prepare(self, name):
        """Returns the tool and its arguments."""
        tool, usual = name.partition(":")[0], self.live.date
        self.live.date = self.dates[2] if name in WAIT else usual
        arguments = VARIANTS[name](self) if name in VARIANTS else next(SAMPLES[name](self))
        self.live.date = usual
        if name in NEED_A_DATE:
            arguments["subevent"] = usual
        if name == "change_order":
            arguments["add"][0]["subevent"] = usual
        return tool, ({"event": "live"} if self.takes(tool, "event") else {}) | arguments

    def await_mirror(self):
        while not self.app.call("sales_summary", event="live")["complete"]:
            pass
        self.app.call("detect_voucher_spikes", event="live")

    def takes(self, tool, argument):
        return argument in self.app.agent.tools[tool]["inputSchema"]["properties"]

    def cost(self, tool, arguments):
        preview_only = {"dry_run": True} if self.takes(tool, "dry_run") else {}
        self.app.proxy.paths.clear()
        started = time.perf_counter()
        result = self.app.call(tool, **arguments, **preview_only)
        return Cost(list(self.app.proxy.paths), time.perf_counter() - started, result)

    def whole_cost(self, tool, arguments):
        """The requests for a change from its planning to its last read-back."""
        app = self.app
        app.proxy.paths.clear()
        result = app.call(tool, **arguments)
        action = result["pending_action_id"]
        while app.action(action)["state"] == "planning":
            time.sleep(0.2)
        if app.action(action)["state"] == "pending":
            app.run("approve", action)
            app.execute(action)
        ended = app.ended(action)
        assert ended["state"] == "executed" and not ended.get("differences"), ended
        return list(app.proxy.paths)


def ticket(w, **more):
    return {"item": w.live.ticket, "subevent": w.live.date} | more


def guest_list(w):
    start = w.live.get(f"subevents/{w.live.date}/")["date_from"]
    rows = f"Name,Email,Date\n{NAME},{EMAIL},{start}"
    return {"item": w.live.ticket, "guest_list": rows}


def moved(w):
    order = w.order()
    change = {"position_id": order["positions"][0]["id"], "subevent": w.dates[3]}
    return {"code": order["code"], "change": [change]}


def attendees_of_a_date(w):
    [door] = w.live.all("checkinlists/", subevent=w.dates[1])
    return {"exporter": "checkinlist", "options": {"list": door["id"]}}


def small_export(w):
    created = w.app.at_once("create_export", event="live", **attendees_of_a_date(w))["created"]
    return {"export_id": created["export_id"]}


# Calls that no sample makes, or makes only on a small shop.
VARIANTS = {
    "create_order:pasted": guest_list,
    "create_voucher:holding": lambda w: ticket(w, block_quota=True),
    "create_voucher:quota": lambda w: {
        "quota": w.live.quota,
        "subevent": w.live.date,
        "block_quota": True,
    },
    "create_voucher:dated": lambda w: ticket(w, price_mode="percent", value=20),
    "change_order:moved": moved,
    "cancel_orders:date": lambda w: {"subevent": w.dates[1]},
    "create_export:date": attendees_of_a_date,
    "get_export": small_export,
    "update_product:price": lambda w: {"item_id": w.live.ticket, "default_price": 48},
    "update_quota:size": lambda w: {"quota_id": w.live.quota, "size": 900},
    "update_subevent:moved": lambda w: {"subevent_id": w.dates[4], "date_from": "2039-01-01 10:00"},
    "update_event:series": lambda w: {"name": "Harbour Museum"},
    "check_event_readiness:series": lambda w: {"event": "unpublished"},
    "publish_event:series": lambda w: {"event": "unpublished"},
}

NAMES = sorted({*SAMPLES, *VARIANTS}, key=lambda name: (name in MIRRORED, name))
