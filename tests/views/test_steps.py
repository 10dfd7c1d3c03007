"""Every front end paints the same row."""

import pytest

from sessions.indexers.base.tools import call_event
from sessions.mcp.tools import Tools
from sessions.model.events import Event, Kind, Rewound, Status, Todo
from sessions.tui.widgets.text import wrapped
from sessions.views.steps import step_row
from tests.support import stored

QUESTIONS = {
    "questions": [
        {
            "question": "Which database?",
            "options": [{"label": "SQLite", "description": "One file"}, {"label": "Postgres"}],
        }
    ]
}


def every_view(cli, session):
    return {
        "show": cli("show", session, "--full").out,
        "mcp": Tools(None).timeline(session, full=True),
        "markdown": cli("export", session, "--format", "markdown").out,
        "html": cli("export", session, "--format", "html").out,
    }


def test_every_view_tells_of_rewinds_undone_steps_and_long_calls(cli):
    stored(
        [
            Event("1", Kind.PROMPT, "Tidy up", undone=True),
            Event("2", Kind.COMMAND, "make clean", time=1.7e9, ended=1.7e9 + 125, exit_code=0),
            Event("3", Kind.REWIND, "Rewind step 2: 1 file", rewound=Rewound(["2"])),
        ]
    )
    for name, text in every_view(cli, "s1").items():
        for words in ("undone in the agent", "exit 0, 2m 05s", "taken back by a rewind"):
            assert words in text, name


def test_a_question_is_shown_with_its_choices_and_stays_a_tool_call_in_json(cli):
    asking = call_event({}, "1", "AskUserQuestion", QUESTIONS)
    stored([asking])
    for name, text in every_view(cli, "s1").items():
        assert "Which database?" in text, name
        assert "- SQLite: One file" in text, name
        assert "label" not in text.rpartition("</style>")[2], name
    [event] = cli("show", "s1", "--json").json["events"]
    assert (event["kind"], event["question"]) == ("tool", True)


def test_a_host_that_serves_the_question_tool_over_mcp_asks_the_person_too():
    assert call_event({}, "1", "mcp__desk__AskUserQuestion", QUESTIONS).kind is Kind.QUESTION


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("mcp__wiki__ask_question", {"question": "What is a monad?"}),
        ("AskUserQuestion", {"questions": "not a list"}),
        ("AskUserQuestion", {"questions": [3, {"question": None}]}),
    ],
)
def test_other_calls_are_not_taken_for_questions(tool, arguments):
    assert call_event({}, "1", tool, arguments).kind is Kind.TOOL


def test_the_todo_in_hand_is_not_named_as_done():
    todos = [Todo("Write it", "completed"), Todo("Test it", "in_progress")]
    row = step_row(Event("1", Kind.TODOS, todos=todos), "")
    assert row.headline == "1 of 2 todos done"
    assert [note.text for note in row.notes] == ["in progress: Test it"]


def test_a_short_call_shows_no_duration():
    event = Event("1", Kind.COMMAND, "ls", time=10, ended=12, exit_code=2, status=Status.ERROR)
    assert step_row(event, "").remark == "exit 2"


@pytest.mark.parametrize(("lead", "indent"), [("    ", 4), ("- ", 2), ("  12. ", 6), ("", 0)])
def test_a_wrapped_line_keeps_its_indent(lead, indent):
    first, *rest = (line.plain for line in wrapped(lead + "word " * 20 + "end", 30))
    assert first.startswith(lead + "word")
    assert {len(line) - len(line.lstrip()) for line in rest} == {indent}
    assert " ".join([first, *rest]).count("word") == 20
