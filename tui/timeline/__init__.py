"""One session: its steps, the size of its context, and its ledger."""
