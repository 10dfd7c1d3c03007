"""A sample history and a scratch repository, in a home of their own."""
