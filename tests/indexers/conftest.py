import pytest

from sessions.testing import Disk


@pytest.fixture
def disk(home):
    with Disk(home, on_write=bool) as disk:
        yield disk
