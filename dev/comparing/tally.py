"""The figures of a run, and the targets that they must meet."""

from collections import Counter
from dataclasses import dataclass, field

MOST_UNSUPPORTED = 0.05
FAILED_BELOW = 0.01


@dataclass
class Tally:
    """Each counter's keys start with the tool."""

    shops: int = 0
    crashes: int = 0
    # How often the reports were held against pretix's order overview.
    overviews: int = 0
    # Calls that were not refused as conflict, invalid_argument or not_found.
    valid: int = 0
    # Those that were approved, by policy or by a person.
    approved: int = 0
    executed: Counter[str] = field(default_factory=Counter)
    invalid: Counter[str] = field(default_factory=Counter)
    unsupported: Counter[str] = field(default_factory=Counter)
    unpriced: Counter[str] = field(default_factory=Counter)
    hedged: Counter[str] = field(default_factory=Counter)
    failed: Counter[str] = field(default_factory=Counter)
    differences: Counter[str] = field(default_factory=Counter)
    # How often pretix really had each effect: what never happens is not tested.
    seen: Counter[str] = field(default_factory=Counter)
    milliseconds: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        for name, value in vars(other).items():
            setattr(self, name, getattr(self, name) + value)

    @property
    def unsupported_share(self) -> float:
        return (self.unsupported.total() + self.unpriced.total()) / max(self.valid, 1)

    @property
    def failed_share(self) -> float:
        return self.failed.total() / max(self.approved, 1)

    def missed_targets(self) -> list[str]:
        targets = {
            "the run reaches its end": not self.crashes and bool(self.executed),
            "no difference": not self.differences,
            "at most 5 % unsupported or unpriced": self.unsupported_share <= MOST_UNSUPPORTED,
            "under 1 % failed after approval": self.failed_share < FAILED_BELOW,
        }
        return [target for target, is_met in targets.items() if not is_met]

    def line(self) -> str:
        return (
            f"{self.executed.total()} executed in {self.shops} shops, "
            f"{self.differences.total()} differences; of {self.valid} valid calls "
            f"{self.unsupported_share:.1%} unsupported or unpriced and "
            f'{self.hedged.total() / max(self.valid, 1):.1%} with "up to" or "possibly"; '
            f"{self.failed_share:.2%} of {self.approved} failed after approval"
        )

    def report(self) -> str:
        sections = {
            "Executed": self.executed,
            "Effects that pretix had": self.seen,
            "Refused as invalid": self.invalid,
            'With "up to" or "possibly"': self.hedged,
            "Refused as unsupported": self.unsupported,
            "Unpriced": self.unpriced,
            "Failed after approval": self.failed,
            "Differences": self.differences,
        }
        lines = []
        for title, counts in sections.items():
            lines.append(f"{title}: {counts.total()}")
            lines += [f"{count:7} {key}" for key, count in sorted(counts.items())]
        each = max(self.executed.total(), 1) * 1000
        spent = [f"{what} {time / each:.2f}" for what, time in self.milliseconds.most_common()]
        lines.append(f"Order overviews compared: {self.overviews}")
        lines += [f"Seconds per executed action: {', '.join(spent)}", self.line()]
        missed = [f"Missed: {target}" for target in self.missed_targets()]
        return "\n".join(lines + (missed or ["All targets are met."]))
