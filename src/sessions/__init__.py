"""Search, audit, rewind and hand off the sessions of coding agents."""

__version__ = "0.1.0"
