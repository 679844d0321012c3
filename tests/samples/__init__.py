"""One real call of every tool.

A sample yields the tool's arguments (`event` defaults to the live one), is sent the result, and
then checks it against pretix itself.
"""

from importlib import import_module
from inspect import getmembers, isgeneratorfunction
from pkgutil import iter_modules

MODULES = [import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__)]
SAMPLES = dict(member for module in MODULES for member in getmembers(module, isgeneratorfunction))
