"""Every built-in agent passes the conformance tests, in each generation of its log."""

import pytest

from sessions.indexers import registry
from sessions.testing import Conformance
from tests.indexers.fixtures import fixtures


class TestBuiltInAgent(Conformance):
    @pytest.fixture(params=fixtures(), ids=lambda fixture: fixture.__name__)
    def tested_fixture(self, request):
        return request.param


def test_every_agent_has_a_fixture():
    assert {fixture.agent for fixture in fixtures()} == set(registry.BUILT_IN)
