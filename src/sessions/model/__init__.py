"""What every agent's log becomes: sessions and their events."""
