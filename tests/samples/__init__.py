"""One real call of every tool.

A sample yields the tool's arguments (`event` defaults to the live one), is sent the result, and
then checks it against pretix itself.
"""

from inspect import getmembers, isgeneratorfunction

from . import approvals, catalog, door, events, nudges, orders, reports, vouchers

MODULES = (approvals, catalog, door, events, nudges, orders, reports, vouchers)
SAMPLES = dict(member for module in MODULES for member in getmembers(module, isgeneratorfunction))
