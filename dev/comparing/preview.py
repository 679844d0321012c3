"""Reads a preview as a person would: only its text."""

import re
from collections import Counter
from dataclasses import dataclass, field
from decimal import Decimal
from typing import NamedTuple

# How each counted sentence starts: a pattern, with N for the number.
SENTENCES = {
    "pretix issues N ticket": "tickets issued",
    "pretix cancels N ticket": "tickets cancelled",
    "The door starts to admit N ticket": "door admits",
    "The door stops admitting N ticket": "door refuses",
    "The door still admits N ticket": "door still admits",
    "pretix records N check-in": "check-ins",
    "pretix replaces N barcode": "barcodes replaced",
    "pretix loads N gift card": "cards loaded",
    "pretix empties N gift card": "cards emptied",
    "The buyer keeps the value of N gift card": "cards keep value",
    "The customer gets N membership": "memberships granted",
    "The customer gets back N membership": "memberships granted",
    "The customer loses N membership": "memberships ended",
    "pretix cancels N invoice": "invoices cancelled",
    "pretix issues N invoice": "invoices issued",
    "pretix cancels N open payment": "payments cancelled",
    "pretix sets a new payment deadline for N order": "deadlines renewed",
    "Buyers get back N voucher use": "voucher uses returned",
    "The shop stops taking N voucher": "vouchers stopped",
    "More products can be bought with N voucher": "vouchers widened",
    "What comes with N product": "bundles changed",
    "N tickets? (?:is|are) let in whatever": "entries forced",
    "pretix records N exit": "exits",
    "N scans? no longer count": "scans undone",
    "N scanners? can be paired": "scanners added",
    "N seats? (?:is|are) taken off sale": "seats blocked",
    "N seats? (?:is|are) no longer blocked": "seats unblocked",
    "N tickets? changes? (?:its|their) seat": "seats changed",
    "pretix adds N membership": "memberships given",
}
UNKNOWN_FLOW = "may be at stake"
SCHEDULED = r"A scheduled mail, of which pretix would send (\d+) cop(?:y|ies) with today's orders"


class Sum(NamedTuple):
    # None if it is unpriced.
    amount: Decimal | None
    is_exact: bool


class Row(NamedTuple):
    label: str
    before: str | None
    after: str
    is_certain: bool


@dataclass
class Part:
    summary: str
    rows: list[Row] = field(default_factory=list)


@dataclass
class Mails:
    count: int = 0
    named: list[str] = field(default_factory=list)


class Preview:
    def __init__(self, text: str) -> None:
        self.text = text
        self.money: dict[str, Sum] = {}
        self.certain: Counter[str] = Counter()
        self.possible: Counter[str] = Counter()
        self.mails, self.possible_mails, self.offers = Mails(), Mails(), 0
        self.announced = self.scheduled = self.unseated = 0
        # The cells under each heading.
        self.tables: dict[str, list[list[str]]] = {}
        self._table: list[list[str]] = []
        # A claim that is not understood must not pass as true.
        self.unread: list[str] = []
        summary, *lines = text.partition("\nRequest details")[0].split("\n")
        self.parts = [Part(summary)]
        for line in lines:
            self._read(line)
        self.parts = self.parts[1:] or self.parts

    @property
    def rows(self) -> list[Row]:
        return [row for part in self.parts for row in part.rows]

    @property
    def is_unpriced(self) -> bool:
        has_no_total = any(row.after == "not known" for row in self.rows)
        return has_no_total or any(one.amount is None for one in self.money.values())

    @property
    def hedges(self) -> list[str]:
        found = {
            "a sum": any(s.amount is not None and not s.is_exact for s in self.money.values()),
            "a result": self.possible or not all(row.is_certain for row in self.rows),
            "mail": self.possible_mails.count,
            "waiting-list offers": self.offers,
        }
        return [what for what, is_hedged in found.items() if is_hedged]

    def _read(self, line: str) -> None:
        head, _, rest = line.partition(": ")
        if head == "Money":
            self._read_money(rest)
        elif head == "Mail":
            for clause in rest.split("; "):
                self._read_mail(clause)
        elif head in ("Result", "Possibly"):
            self._read_count(rest, self.certain if head == "Result" else self.possible)
        elif lapsed := re.match(r"Note: (\d+) tickets? of (?:an )?expired or cancelled", line):
            self.unseated += int(lapsed[1])
        elif re.match(r"\d+\. ", line):
            self.parts.append(Part(line))
        elif heading := re.fullmatch(r"  (\S.* \(.* \| .*\)):", line):
            self._table = self.tables.setdefault(heading[1], [])
        elif line.startswith("    "):
            self._table.append(line.strip().split(" | "))
        elif row := re.fullmatch(r"  (Possibly · )?(\S.*?): (?:(.*) → )?(.*)", line):
            self.parts[-1].rows.append(Row(row[2], row[3], row[4], not row[1]))

    def _read_money(self, text: str) -> None:
        if found := re.fullmatch(r"(?:(up to )?(-?[\d.]+) [A-Z]{3}|an unknown amount) (.+)", text):
            self.money[found[3]] = Sum(Decimal(found[2]) if found[2] else None, not found[1])
        else:
            self.unread.append(text)

    def _read_mail(self, text: str) -> None:
        if found := re.fullmatch(r"(possibly )?(\d+) mails? to (.+?)(?: and \d+ more)?", text):
            mails = self.possible_mails if found[1] else self.mails
            mails.count, mails.named = int(found[2]), found[3].split(", ")
        elif found := re.fullmatch(r"up to (\d+) waiting-list offers? later", text):
            self.offers = int(found[1])
        elif found := re.fullmatch(r"At most (\d+) messages?", text):
            self.announced = int(found[1])
        elif found := re.fullmatch(SCHEDULED, text):
            self.scheduled = int(found[1])
        elif text != "None":
            self.unread.append(text)

    def _read_count(self, text: str, counts: Counter[str]) -> None:
        for start, name in SENTENCES.items():
            if found := re.match(start.replace("N ", r"(\d+) "), text):
                counts[name] += int(found[1])
                return
        self.unread.append(text)
