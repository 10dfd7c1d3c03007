"""The first screen: search, the list of sessions, and a preview."""
