"""What a session owes, what it proved and what it claimed, computed from its events."""
