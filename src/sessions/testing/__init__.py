"""The tests that every indexer must pass, for the built-in agents and those of other packages.

Write a `Fixture` that logs the shared story in the agent's format, and subclass `Conformance`.
It needs pytest, which the extra `sessions[testing]` installs.
"""

import pytest

pytest.register_assert_rewrite(f"{__name__}.conformance")

from sessions.testing.conformance import Conformance  # noqa: E402
from sessions.testing.disk import Disk  # noqa: E402
from sessions.testing.fixture import Fixture  # noqa: E402
from sessions.testing.reading import events_of, indexed, problems_of  # noqa: E402
from sessions.testing.story import STORY, Act  # noqa: E402

__all__ = ["STORY", "Act", "Conformance", "Disk", "Fixture", "events_of", "indexed", "problems_of"]
