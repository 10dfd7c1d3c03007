"""Finds the step after which a command first fails, by running it on checkpoints."""
