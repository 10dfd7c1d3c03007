"""How far a session got: how it ended, what it committed, and its final checks."""
