"""Sales figures from the mirror, beside a client that pages through the orders."""

import random
import statistics
import time
from decimal import Decimal
from functools import partial

from rig.client import Client
from rig.history import Sale, add_sales, add_vouchers, ago
from rig.organizer import Organizer
from rig.server import Server
from rig.shop import Event
from rig.stage import Stage

from .bench import call_ms, hold, median_ms, peak_mb, seconds, tell


def seed(organizer: Organizer, event: Event, orders: int) -> None:
    """A month of orders with one or two tickets. There are half as many vouchers, some used."""
    rng = random.Random(orders)
    items = [event.add_product(f"Ticket {number}", "49.00") for number in range(8)]
    shared = add_vouchers(organizer, event, 100, max_usages=5000)
    single = [
        voucher
        for batch in range(10)
        for voucher in add_vouchers(organizer, event, orders // 20 - 10, tag=f"batch{batch}")
    ]
    rng.shuffle(single)
    sales = []
    for _ in range(orders):
        status = rng.choices("pnec", [85, 5, 5, 5])[0]
        sale = Sale(ago(days=rng.uniform(0.01, 30)), item=rng.choice(items))
        sale.fields["status"] = status
        if (chance := rng.random()) < 0.4:
            sale.voucher = single.pop() if chance < 0.2 else rng.choice(shared)
            sale.discount = Decimal(10)
        else:
            sale.tickets = rng.choice([1, 2])
        sales.append(sale)
    for leaked in sales[:60]:
        leaked.placed, leaked.voucher = ago(hours=rng.uniform(1, 20)), shared[0]
    add_sales(organizer, event, sales)


def page_through(event: Event) -> Decimal:
    paid = (order for order in event.all("orders/") if order["status"] == "p")
    return sum((Decimal(order["total"]) for order in paid), Decimal(0))


def first_sync(agent: Client, event: Event) -> None:
    while not agent.call("sales_summary", event=event.slug)["complete"]:
        pass


def catch_up_ms(event: Event) -> float:
    query = {"modified_since": ago().isoformat(), "ordering": "last_modified", "include": "code"}
    return median_ms(lambda: event.get("orders/", **query))


def measure(
    here: Stage, orders: int, speed_up: int, rounds: int
) -> tuple[Server, Client, Event, float]:
    organizer, shop = here.organizer()
    event = Event(shop, "fair")
    seed(organizer, event, orders)
    pagings, syncs = [], []
    for _ in range(rounds):
        here.servers.close()
        started = time.perf_counter()
        revenue = page_through(event)
        pagings.append(time.perf_counter() - started)
        server, agent = here.server(organizer)
        syncs.append(seconds(partial(first_sync, agent, event)))
        assert Decimal(agent.call("sales_summary", event="fair")["revenue"]["paid"]) == revenue
    paging, syncing = statistics.median(pagings), statistics.median(syncs)
    warm = call_ms(agent, "sales_summary", event="fair")
    tell(f"{orders} orders: paging once, s", paging)
    tell("  first sync, s", syncing)
    tell("  warm sales_summary, ms", warm)
    tell("  an empty catch-up alone, ms", catch_up_ms(event))
    hold("  times faster than paging", 1000 * paging / warm, least=speed_up)
    hold("  first sync ÷ paging", syncing / paging, most=1)
    return server, agent, event, warm


def multiply(server: Server, times: int) -> None:
    """Copies the mirror's orders under other codes: pretix would take an hour to serve them."""
    with server.database() as db:
        for table in ("mirror_orders", "mirror_lines", "mirror_payments"):
            db.execute(f"CREATE TEMP TABLE copy AS SELECT * FROM {table}")
            for _ in range(times - 1):
                db.execute("UPDATE copy SET code = code || 'X'")
                db.execute(f"INSERT INTO {table} SELECT * FROM copy")
            db.execute("DROP TABLE copy")


def run(here: Stage) -> None:
    # Runs of a few seconds swing by more than the difference between the two.
    *_, small_ms = measure(here, 2_000, speed_up=100, rounds=5)
    server, agent, event, large_ms = measure(here, 20_000, speed_up=1000, rounds=1)
    hold("Slowdown at ten times the orders", large_ms / small_ms, most=3)

    assert agent.call("detect_voucher_spikes", event="fair")["count"] > 0
    scan = call_ms(agent, "detect_voucher_spikes", event="fair") - catch_up_ms(event)
    hold("Scan of 10,000 vouchers beyond the catch-up, ms", scan, most=200)
    hold("Peak memory, MB", peak_mb(server), most=60)

    multiply(server, 10)
    assert sum(agent.call("sales_summary", event="fair")["orders"].values()) == 200_000
    catch_up = catch_up_ms(event)
    for what, tool, arguments in (
        ("sales_summary", "sales_summary", {}),
        ("sales_summary by_item", "sales_summary", {"by_item": True}),
        ("sales_report by day", "sales_report", {"group_by": "day"}),
    ):
        took = call_ms(agent, tool, event="fair", **arguments) - catch_up
        tell(f"200,000 orders: {what} beyond the catch-up, ms", took)
