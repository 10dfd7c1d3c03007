"""The packet carries the work: why it stopped, what was said, and what was done."""

import pytest

from sessions.handoff.build import build_packet
from sessions.handoff.restoring import restoring_packet
from sessions.ledger.load import load_ledger
from sessions.model.events import Event, Kind, Status, Todo
from tests.handoff.support import (
    FAILURE,
    compaction,
    edit,
    limit,
    prompt,
    ran,
    reply,
    section,
    session_of,
)
from tests.support import stored

PROPOSAL = "I tried Decimal, but the encoder rejects it. I would round cents() down. Shall I?"
ORDERS = ("goal", "request", "rules", "todos", "next")
REQUEST_URL = "https://github.com/acme/shop/pull/7"


def packet_of(*events, **options):
    return build_packet(*session_of(list(events)), "codex", **options)


def orders(packet):
    return "\n".join(section(packet, name) for name in ORDERS)


def finished_turns(count):
    for number in range(count):
        yield prompt(f"Explain the report on warehouse {number}.")
        yield reply(f"Opening the report on warehouse {number}:")
        yield ran(f"cat reports/{number}.txt", "stock")
        yield reply(f"Warehouse {number} is full. " + "The shelves hold many parcels. " * 12)


def test_a_yes_comes_with_its_proposal_and_the_limit():
    packet = packet_of(
        *finished_turns(30),
        prompt("Why are the totals a cent off?"),
        reply(PROPOSAL),
        prompt("yes do that"),
        limit(),
        budget=2500,
    )

    assert "hit a usage limit" in section(packet, "stop")
    assert all(words in packet.text for words in ("a cent off", PROPOSAL, "yes do that"))
    assert "Carry on" in section(packet, "next")


@pytest.mark.parametrize(
    ("last", "stop", "advice"),
    [
        (Event("", Kind.NOTICE, "API Error: 500", name="error"), "API Error: 500", "Carry on"),
        (Event("", Kind.NOTICE, name="interrupt"), "interrupted", "for a reason"),
        (reply("Two ways work. Shall I keep the cache?"), "keep the cache?", "answer"),
        (Event("", Kind.QUESTION, "Which port?", status=Status.RUNNING), "Which port?", "answer"),
        (reply("Now let me read the router:"), "middle of a turn", "Carry on"),
        (reply("Two are in.\n\n**Commit 3: the badge**"), "middle of a turn", "Carry on"),
        (reply("The port is 8080 now."), "does not say whether", "whatever of it is not done"),
        (Event("", Kind.REPLY, "It is 8080.", name="final"), "had answered", "ask the person"),
    ],
)
def test_it_says_why_the_work_stopped(last, stop, advice):
    packet = packet_of(prompt("Change the server's port."), edit("server.py"), last)

    assert stop in section(packet, "stop")
    assert advice in section(packet, "next")


def test_the_step_in_flight_is_named():
    running = Event("", Kind.COMMAND, "alembic upgrade head", status=Status.RUNNING)

    packet = packet_of(prompt("Migrate the database."), running)

    assert "`alembic upgrade head` has no result" in section(packet, "stop")


def test_a_command_to_the_agents_program_does_not_reopen_the_turn():
    packet = packet_of(prompt("Name the port."), reply("It is 8080."), prompt("/usage"))

    assert "Carry on" not in section(packet, "next")
    assert "/usage" not in packet.text


def test_the_last_turns_keep_their_narration_and_earlier_ones_their_closing_reply():
    packet = packet_of(*finished_turns(6), prompt("Empty warehouse 5."), reply("Starting on it:"))

    assert "Opening the report on warehouse 5" in section(packet, "conversation")
    assert "Warehouse 1 is full" in section(packet, "history")
    assert "Opening the report on warehouse 1" not in packet.text
    assert "its own account, and is not verified" in packet.text


def test_a_small_packet_keeps_the_newest_turns_and_no_reply_without_its_prompt():
    text = packet_of(*finished_turns(40), budget=4000).text

    answered = [number for number in range(40) if f"Warehouse {number} is full" in text]
    assert answered == list(range(answered[0], 40))
    assert 3 <= len(answered) < 10
    assert all(f"Explain the report on warehouse {number}." in text for number in answered)


def test_a_dead_end_outlasts_other_words_of_its_age():
    dead_end = reply("I tried a bigger pool, and it did not help. Now for the index:")
    events = [prompt("Speed up the search."), dead_end, edit("db.py"), reply("Added an index.")]

    packet = packet_of(*events, *finished_turns(40), budget=12_000)

    assert "a bigger pool" in section(packet, "history")
    assert "Warehouse 0 is full" not in packet.text


def test_a_false_claim_has_our_verdict_beside_it():
    packet = packet_of(prompt("Fix the cart."), ran("pytest", FAILURE, 1), reply("All tests pass."))

    assert "All tests pass. (BY THE LOG, its claim about the tests is contradicted" in section(
        packet, "conversation"
    )


def test_a_pasted_log_is_kept_only_while_it_is_the_task():
    log = "\n".join(f"2031-01-02 10:00:{second:02} ERROR worker {second}" for second in range(30))
    asked = [prompt(f"Fix the crash in the worker.\n{log}"), edit("worker.py")]
    history, session = session_of([*asked, reply("Fixed it."), *finished_turns(20)])

    assert "ERROR worker 3" in build_packet(history, session, at=2).text
    later = build_packet(history, session, budget=100_000).text
    assert "Fix the crash in the worker." in later
    assert "ERROR worker" not in later


def test_commits_and_requests_are_progress_and_not_damage():
    packet = packet_of(
        prompt("Create the PR."),
        ran("git commit -am 'Round down'", "5 passed in 1s\n[fix 1a2b3c4] Round down"),
        ran("git push origin fix"),
        ran("gh pr create --fill", REQUEST_URL),
    )

    told = section(packet, "commits")
    assert f"{REQUEST_URL}: opened" in told
    assert "1a2b3c4 on `fix`: Round down" in told
    assert "git push origin fix" in told
    assert not section(packet, "damage")
    assert "git commit" not in section(packet, "verify")


def test_a_forced_push_is_damage():
    packet = packet_of(prompt("Tidy the history."), ran("git push --force origin main"))

    assert "--force origin main" in section(packet, "damage")


def test_the_last_failure_is_told_until_it_is_put_right():
    failed = ran("terraform plan", "Error: no such bucket", 1)
    history, session = session_of([prompt("Plan it."), failed, ran("terraform plan -out p")])

    assert "no such bucket" in section(build_packet(history, session, at=2), "failure")
    assert not section(build_packet(history, session), "failure")


def test_a_superseded_check_is_dropped():
    packet = packet_of(
        prompt("Fix the cart."),
        ran("pytest tests/test_cart.py", FAILURE, 1),
        edit("cart.py"),
        ran("pytest", "2 passed in 1s"),
    )

    assert section(packet, "evidence").startswith("`pytest`: passed")
    assert "test_save10" not in packet.text


def test_a_file_of_rules_comes_by_its_path():
    text = "# Forms\n\nFill in the tax form with test data. Do not submit.\n"
    instructions = Event("", Kind.INSTRUCTIONS, text, path="/nowhere/shop/CLAUDE.md")

    told = packet_of(instructions, prompt("Fix the cart.")).text

    assert told.count("/nowhere/shop/CLAUDE.md") == 1
    assert "Do not submit" not in told


def test_restoration_has_the_turn_in_hand_and_no_finished_one():
    history, session = session_of(
        [
            *finished_turns(2),
            prompt("Add a retry to the payment client."),
            reply("The client has no timeout, so I will add one first:"),
            edit("client.py"),
            compaction("Nothing."),
        ]
    )

    text = restoring_packet(history, session, 9000).text

    assert "has no timeout" in text
    assert "arehouse" not in text


def test_a_wish_from_several_tasks_ago_is_no_order_but_a_prohibition_is():
    wish = "Make sure that the buttons use the blue theme."
    ban = "Never edit the vendor folder."
    events = [prompt(f"Restyle the checkout page. {ban}"), reply("Restyled."), prompt(wish)]
    history, session = session_of([*events, reply("They do."), *finished_turns(4)])

    packet = build_packet(history, session)

    assert ban in orders(packet)
    assert wish not in orders(packet)
    assert wish in packet.text


def test_a_list_that_the_agent_stopped_keeping_is_no_order():
    listed = Event("", Kind.TODOS, todos=[Todo("Watch the deploy", "in_progress")])
    events = [prompt("Deploy the shop."), listed, reply("It is under way."), *finished_turns(5)]
    history, session = session_of(events)

    assert "Watch the deploy" in orders(build_packet(history, session, at=3))
    assert "Watch the deploy" not in orders(build_packet(history, session))


def test_a_follow_up_comes_with_its_task():
    packet = packet_of(
        prompt("Move the journal from a file into the database."),
        edit("journal.py"),
        reply("The journal is a table now."),
        prompt("Create a PR"),
    )

    assert "Create a PR" in section(packet, "goal")
    assert "Move the journal" in section(packet, "background")
    assert "Move the journal" not in orders(packet)


def test_restoration_gives_back_a_yes_with_its_proposal():
    events = [prompt("Why are the totals off?"), reply(PROPOSAL), prompt("yes"), edit("cart.py")]
    history, session = session_of([*events, compaction("Nothing.")])

    text = restoring_packet(history, session, 9000).text
    _, session = stored([Event("hook", Kind.CONTEXT, text)], agent="claude", history=history)

    assert PROPOSAL in text
    ledger = load_ledger(history, session)
    assert ledger.goal.id in ledger.compactions[-1].restored


def test_a_task_that_reads_like_a_rule_is_still_the_goal():
    task = "Can you fix the merge conflicts without introducing regressions"

    assert task in section(packet_of(prompt(task), ran("git merge main")), "goal")


def test_an_interruption_after_the_answer_cuts_nothing_short():
    answer = Event("", Kind.REPLY, "It is 8080.", name="final")
    packet = packet_of(prompt("Name the port."), answer, Event("", Kind.NOTICE, name="interrupt"))

    assert "had answered" in section(packet, "stop")


def test_a_long_plan_in_flight_is_given_whole():
    step = "Move part {0} of the cart into its own module, and test it.\n```\nmove({0})\n{1}\n```\n"
    steps = "".join(step.format(number, "x = 1\n" * 20) for number in range(30))
    plan = f"Implement the following plan.\n{steps}Do not rename the cart. That comes later."

    assert plan in section(packet_of(prompt(plan), edit("cart.py")), "goal")


def test_a_remark_comes_with_the_task_and_the_plan_behind_it():
    packet = packet_of(
        prompt("Fix the three installer bugs, each in a pull request of its own."),
        Event("", Kind.PLAN, "First the paths, then the versions, then the filter."),
        reply("The first is ready for you."),
        prompt("looks odd to me"),
        reply("That is only the old cache."),
        prompt("merged"),
        ran("git switch main"),
    )

    told = section(packet, "background")
    assert "three installer bugs" in told
    assert "then the versions" in told


def test_a_long_proposal_starts_at_a_paragraph():
    reasons = "\n\n".join(f"Reason {number} is that the cart rounds up." for number in range(80))

    packet = packet_of(prompt("Why?"), reply(f"{reasons}\n\nShall I?"), prompt("yes"), limit())

    [_, proposal] = next(part for part in packet.sections if part.name == "goal").entries
    assert proposal.text.startswith("Reason ")


def test_the_last_calls_come_with_their_results():
    refused = Event("", Kind.COMMAND, "sleep 99", output="Use a monitor.", status=Status.REFUSED)
    status = ran("git status", "On branch fix\n" + "  modified: cart.py\n" * 40)

    packet = packet_of(prompt("Ship it."), refused, ran("cat cart.py", "a = 1\n" * 200), status)

    told = section(packet, "conversation")
    assert "Use a monitor." in told
    assert "On branch fix" in told
    assert "a = 1" not in told


def test_what_ci_said_of_an_earlier_push_is_dropped():
    red = ran("gh pr checks 7", "Lint\tfail\t15s\thttps://example.com/run", 1)
    history, session = session_of([prompt("Get it green."), red, edit("a.py"), ran("git push")])

    assert "FAILED" in section(build_packet(history, session, at=3), "evidence")
    assert "FAILED" not in section(build_packet(history, session), "evidence")


def test_committed_files_give_way_to_those_still_in_hand():
    edits = [edit(f"module_{number}.py") for number in range(12)]
    commit = ran("git commit -am x", "[main 1a2b3c4] Split the cart")

    history, session = session_of(
        [prompt("Split it."), *edits, commit, prompt("Next."), edit("b.py")]
    )

    assert "module_0.py" in section(build_packet(history, session, at=14), "artifacts")
    told = section(build_packet(history, session), "artifacts")
    assert "`b.py`: edited" in told
    assert "Not listed: 8 more files" in told
