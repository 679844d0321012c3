"""Real parts for the demo and the tests: pretix, a mail server and the pretix-mcp binary."""
