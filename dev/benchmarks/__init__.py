"""The parts of dev/bench. Each prints its figures, and what it holds them to."""
