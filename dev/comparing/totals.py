"""Holds the head of a preview against what happened: money, counts and mail."""

from collections import Counter
from collections.abc import Iterator

from .effects import Effects
from .preview import SENTENCES, UNKNOWN_FLOW, Preview, Sum
from .state import ZERO

# What kind of difference it is, and the particulars.
Difference = tuple[str, str]


def compare_money(preview: Preview, effects: Effects) -> Iterator[Difference]:
    for flow in sorted((preview.money.keys() | effects.money.keys()) - {UNKNOWN_FLOW}):
        unsaid = Sum(None if UNKNOWN_FLOW in preview.money else ZERO, True)
        if flow == "in cancelled tickets":
            # It goes unsaid unless it is more than the cancelled sales.
            unsaid = Sum(preview.money.get("in cancelled sales", unsaid).amount, False)
        said, real = preview.money.get(flow, unsaid), effects.money[flow]
        if said.amount is None:
            continue
        if said.amount < real.least or (said.is_exact and said.amount > real.most):
            yield flow, f"previewed {'' if said.is_exact else 'up to '}{said.amount}, really {real}"


def compare_counts(preview: Preview, effects: Effects) -> Iterator[Difference]:
    # A row with the new deadline says as much as the sentence.
    deadlines = sum(row.label.endswith("[expires]") for row in preview.rows)
    for name in SENTENCES.values():
        certain, possible, real = (
            preview.certain[name],
            preview.possible[name],
            effects.counts[name],
        )
        most = certain + possible + deadlines * (name == "deadlines renewed")
        # That nothing changes at the door may go unsaid.
        may_be_fewer = name == "door still admits" and (not certain or len(preview.parts) > 1)
        if certain > real.most or (most < real.least and not may_be_fewer):
            yield name, f"previewed {certain} and possibly {possible} more, really {real}"


def compare_mail(
    preview: Preview, recipients: list[str], offers: int, copies: int
) -> Iterator[Difference]:
    """`copies` are those of a mail that has just been scheduled."""
    certain, possible, real = preview.mails, preview.possible_mails, Counter(recipients)
    unnamed = certain.count + possible.count - len(certain.named + possible.named)
    strangers = real - Counter(certain.named + possible.named)
    if len(recipients) < certain.count or Counter(certain.named) - real:
        yield "mail not sent", f"pretix mailed {recipients}"
    elif strangers.total() > unnamed + preview.announced:
        yield "mail not previewed", f"pretix mailed {recipients}"
    if offers > preview.offers:
        yield "waiting-list offers", f"previewed up to {preview.offers}, really {offers}"
    if copies != preview.scheduled:
        yield "scheduled mail", f"previewed {preview.scheduled} copies, really {copies}"
