"""pretix with its views loaded before gunicorn forks.

Otherwise each worker's first request takes three seconds, which a benchmark charges to whoever
happens to send it.
"""

import gc
from importlib import import_module

from pretix.wsgi import application

import_module("pretix.multidomain.maindomain_urlconf")
# The workers then share this memory, and their garbage collectors leave it alone.
gc.freeze()

__all__ = ["application"]
