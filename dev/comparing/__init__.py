"""Holds each preview against what pretix really does. Run it with dev/differential.

It reads nothing of the server but its answers. Modules that import pretix need `attach()` first.
"""
