"""Which sessions have a live process. It reads no history, so any layer above may ask."""
