"""Finds the agents' logs and reads what is new in them into the history."""
