"""What opens on top of a screen. Each calls the same core as its command does."""
