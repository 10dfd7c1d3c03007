"""Looking after our own files: what is in them, what went wrong, and removing things for good."""
