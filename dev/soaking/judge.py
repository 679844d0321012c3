"""Holds the server's account of an action against its preview, and against pretix."""

from collections.abc import Iterator
from decimal import Decimal

from comparing.preview import Preview
from rig.shop import Json

from .cases import Case
from .host import Host
from .jobs import Traces

NOT_APPLIED = {"failed", "skipped", "not_run"}
# For a state, the outcomes that its steps may have.
STEPS_OF = {"executed": {"done"}, "partial": {"done", *NOT_APPLIED}}


def breaches(
    host: Host, case: Case, account: Json | None, traces: Traces, mails: int
) -> Iterator[str]:
    if max(traces.applied) > 1:
        yield f"applied twice: {traces.applied}"
    if any(traces.applied) and not case.is_approved:
        yield f"applied without approval: {traces.applied}"
    if account is None:
        if case.mark not in host.dropped and not case.notes:
            yield "it is not on record, though no restore has dropped it"
    elif case.mark in host.open_in_backup:
        if "may have run" not in account.get("problem", ""):
            yield f"it is {account['state']} after a restore, and does not say that it may have run"
    else:
        yield from of_steps(host, case, account, traces.applied)
        yield from of_outcome(case, account, traces, mails)


def of_steps(host: Host, case: Case, account: Json, applied: list[int]) -> Iterator[str]:
    state, action = account["state"], account["pending_action_id"]
    steps = [step["state"] for step in account.get("steps", [])] or ["not_run"] * len(applied)
    pairs = zip(steps, applied, strict=True)
    if any(step != "unknown" and count != (step == "done") for step, count in pairs):
        yield f"its steps are {steps}, but pretix shows {applied}"
    if state == "unknown":
        doubts = "SELECT idempotency_key FROM steps WHERE action_id = ? AND state = 'unknown'"
        keys = {key for (key,) in host.server.sql(doubts, action)}
        if not keys or not keys <= host.proxy.forgotten_keys:
            yield f"unknown for no reason: {account['problem']}"
    elif not set(steps) <= STEPS_OF.get(state, NOT_APPLIED):
        yield f"{state}, but its steps are {steps}"
    if case.keys_at_cut is not None and host.keys(action) - case.keys_at_cut:
        yield f"a request left after the {case.decision}"


def of_outcome(case: Case, account: Json, traces: Traces, mails: int) -> Iterator[str]:
    result, state = account.get("result", {}), account["state"]
    if case.preview and not account["preview"].endswith(case.preview):
        yield "its preview has changed since it was proposed"
    if differences := result.get("differences"):
        yield f"it reports differences: {differences}"
    if state not in STEPS_OF:
        if mails and state != "unknown":
            yield f"it is {state}, yet {mails} mails arrived"
        return
    told = Preview(
        account["preview"] if state == "executed" else "\n".join(["", *result["applied"]])
    )
    said: dict[str, Decimal | None] = {what: one.amount for what, one in told.money.items()}
    if said != {what: amount for what, amount in traces.money.items() if amount}:
        yield f"it is {state} and says {said}, but pretix shows {traces.money}"
    if not told.mails.count <= mails <= told.mails.count + told.possible_mails.count:
        yield f"it is {state} and says {told.mails.count} mails, but {mails} arrived"
