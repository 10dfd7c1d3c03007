"""Changes our entries in an agent's config file, and leaves every other byte as it is."""

Path = tuple[str | int, ...]  # The keys and indexes that lead to a value.
