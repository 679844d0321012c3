import os

# CI sets it. docs/testing.md says what it changes.
FULL_SIZE = bool(os.environ.get("FULL_SIZE"))
