"""Which session, step and prompt wrote each line of a file."""
