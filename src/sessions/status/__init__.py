"""What each running session is doing, and whether it needs the person."""
