from contextlib import asynccontextmanager

import pytest

from sessions.demo.stage import staged
from sessions.tui.app import SessionsApp
from tests.tui.support import settle


@pytest.fixture
def demo():
    with staged() as folder:
        yield folder


@pytest.fixture
def running():
    @asynccontextmanager
    async def run(size=(140, 40), demo=False):
        async with SessionsApp(demo).run_test(size=size) as pilot:
            await settle(pilot)
            yield pilot

    return run
