import os
import sys

from mcp import Client, StdioServerParameters

from sessions.mcp.server import server
from sessions.mcp.tools import MAX_BYTES
from tests.handoff.support import DATA_RULE, SIGNATURE_RULE, prompt, ran, session_of, story


async def call(client, tool, **arguments):
    result = await client.call_tool(tool, arguments)
    return ("error: " if result.is_error else "") + result.content[0].text


async def test_the_command_serves_read_only_tools_over_stdio(home):
    session_of(story(), home)
    session_of(story(), "/elsewhere", "s2")
    command = StdioServerParameters(
        command=sys.executable, args=["-m", "sessions", "mcp"], env=dict(os.environ), cwd=home
    )

    async with Client(command) as client:
        tools = (await client.list_tools()).tools
        assert [tool.name for tool in tools] == [
            "search",
            "brief",
            "timeline",
            "ledger",
            "packet",
            "blame",
        ]
        assert all(tool.annotations.read_only_hint and tool.description for tool in tools)
        assert "1 of 1 sessions" in await call(client, "search", query="discount")
        assert "7 command [exit 0]: rm -r data" in await call(client, "timeline", first_step=-3)
        assert f"✗ step 6: {DATA_RULE} (broken at 7" in await call(client, "ledger", session="s1")
        assert SIGNATURE_RULE in await call(client, "packet")


async def test_other_projects_are_hidden_unless_the_user_widens_it():
    session_of([prompt("Add a discount.")], "/shop", "same-1")
    for name in ("same-2", "same-21"):
        session_of([prompt("Plan the secret discount.")], "/other", name)

    async with Client(server("/shop")) as client:
        for query in ("discount", "secret", "project:other", ""):
            assert "same-2" not in await call(client, "search", query=query)
        for tool in ("brief", "timeline", "ledger", "packet"):
            assert (await call(client, tool, session="same-2")).endswith("with --all-projects.")
            assert "Add a discount." in await call(client, tool, session="same")
    async with Client(server(None)) as client:
        assert "secret" in await call(client, "timeline", session="same-2")


async def test_output_is_bounded_and_bad_input_is_explained():
    session_of(
        [prompt("Go. " * 9000), *(ran("cat big", "行\n" * 9000) for _ in range(30))], "/shop"
    )

    async with Client(server("/shop")) as client:
        timeline = await call(client, "timeline", session="s1", steps=10**9, full=True)
        assert "Shortened" in timeline
        assert len(timeline.encode()) <= MAX_BYTES
        assert len((await call(client, "packet", session="s1", budget=10**9)).encode()) <= MAX_BYTES
        assert "No session matches" in await call(client, "ledger", session="nothing")
