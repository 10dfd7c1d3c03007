import gc
import os
import shutil

import pytest
import zstandard
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from sessions import folders
from sessions.indexers.base import records
from tests.safety.logs import put, row, texts, unread

ONE, TWO, THREE = (row(number, text) for number, text in enumerate(("一 one", "two", "three")))
ALL = ["一 one", "two", "three"]


@pytest.mark.parametrize(
    "content",
    [
        b"\xef\xbb\xbf" + b"\n".join((ONE, TWO, THREE, b"")),
        b"\r\n".join((ONE, TWO, THREE, b"")),
        b"\n" + b"\n \n".join((ONE, TWO, THREE, b"")),
        b"\n".join((ONE, TWO, THREE)),
    ],
    ids=["byte-order mark", "CRLF", "blank lines", "no final newline"],
)
def test_a_file_as_people_save_it_reads_as_a_clean_one(home, cli, content):
    put(home, content)
    assert (texts(cli), unread(cli)) == (ALL, [])


@pytest.mark.parametrize("bad", [b"\xff", rb"\ud83d"], ids=["invalid byte", "lone surrogate"])
def test_a_bad_character_costs_only_itself(home, cli, bad):
    put(home, [TWO.replace(b"two", b"tw" + bad + b"o")])
    assert texts(cli) == ["tw\ufffdo"]


@pytest.mark.parametrize(
    "line",
    [
        row(9, "torn")[:30],
        b"[1, 2]",
        b"null",
        b"\0" * 40,
        b"[" * 100_000,
        b'{"type": "user", "message": {"content": [7]}}',
    ],
    ids=["torn", "a list", "null", "zeros", "deep", "odd content"],
)
def test_a_damaged_line_is_reported_and_the_rest_is_read(home, cli, line):
    put(home, [ONE, line, TWO, THREE])
    assert texts(cli) == ALL
    assert len(unread(cli)) == 1


def test_a_record_that_was_run_into_a_torn_one_is_kept(home, cli):
    put(home, [ONE, row(9, "torn")[:30] + TWO, THREE])
    assert texts(cli) == ALL


def test_a_field_of_the_wrong_type_costs_only_that_field(home, cli):
    put(home, [row(1, "kept", gitBranch={"a": 1}, timestamp=[])])
    assert texts(cli) == ["kept"]


def test_twins_and_times_that_go_backwards_keep_the_order_of_the_log(home, cli):
    put(
        home,
        [
            row(30, "yes", uuid=None),
            row(30, "yes", uuid=None),
            row(5, "earlier"),
            row(6, "undated", timestamp=None),
        ],
    )
    assert texts(cli) == ["yes", "yes", "earlier", "undated"]


def test_a_line_past_the_limit_is_refused_and_the_rest_is_read(home, cli, monkeypatch):
    monkeypatch.setattr(records, "MAX_LINE_BYTES", 1 << 20)
    put(home, [ONE, row(9, "x" * (3 << 20)), TWO, THREE])
    assert (texts(cli), unread(cli)) == (ALL, ["a line longer than 1 MiB"])


def test_a_compressed_bomb_is_refused(home, cli, monkeypatch):
    monkeypatch.setattr(records, "MAX_UNPACKED_BYTES", 1 << 20)
    path = home / ".codex/archived_sessions/rollout-2027-01-02T10-00-00-bomb.jsonl.zst"
    path.parent.mkdir(parents=True)
    path.write_bytes(zstandard.compress(b" " * (8 << 20) + b"\n"))
    put(home, [ONE])
    assert texts(cli) == ALL[:1]
    assert "unpacks to more than" in unread(cli)[0]


def test_a_log_that_shrinks_is_replaced_or_vanishes_takes_nothing_with_it(home, cli):
    path = put(home, [ONE, TWO])
    texts(cli)
    put(home, [ONE])
    assert texts(cli) == ALL[:2]
    put(home, [TWO, THREE])
    assert texts(cli) == ALL
    path.unlink()
    cli("index", "--rebuild")

    assert cli("list", "--json").json[0]["archived"]
    assert cli("search", "three", "--json").json[0]["step"] == 3
    assert "three" in cli("handoff", "s1", "--to", "codex", "--print").out


def test_a_moved_log_is_the_same_session(home, cli):
    path = put(home, [ONE, TWO])
    texts(cli)
    path.parent.rename(path.parent.with_name("-renamed"))
    assert [(session["archived"], session["steps"]) for session in cli("list", "--json").json] == [
        (False, 2)
    ]


@pytest.mark.skipif(os.name == "nt", reason="needs links")
def test_link_loops_and_things_that_are_no_files_are_passed_over(home, cli):
    folder = put(home, [ONE]).parent
    (folder / "loop").symlink_to(folder)
    (folder / "self.jsonl").symlink_to(folder / "self.jsonl")
    (folder / "folder.jsonl").mkdir()
    os.mkfifo(folder / "pipe.jsonl")
    assert [session["id"] for session in cli("list", "--json").json] == ["s1"]


def test_a_windows_log_and_no_git_still_give_a_ledger_and_a_packet(home, cli, monkeypatch):
    put(home, [row(1, "Fix it. Never touch data/.", cwd="C:\\Users\\me\\shop")])
    monkeypatch.setenv("PATH", "")
    assert "Never touch data/." in cli("handoff", "s1", "--to", "codex", "--print").out
    assert "git is not on PATH" in cli("doctor").out
    assert "--workspace" in cli("rewind", "s1", "--before", "1").err


WORDS = ["alpha", "bravo", "调试", "delta"]


@seed(9)
@settings(
    max_examples=10, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(
    st.lists(st.tuples(st.sampled_from(WORDS), st.booleans()), min_size=1, max_size=8),
    st.lists(st.floats(0, 1), max_size=4),
)
def test_a_log_read_in_any_pieces_gives_what_it_does_whole_and_the_index_equals_a_rebuild(
    home, cli, steps, cuts
):
    def found():
        return [[hit["step"] for hit in cli("search", word, "--json").json] for word in WORDS]

    calls = [
        row(
            n,
            [{"type": "tool_use", "id": f"c{n}", "name": "Bash", "input": {"command": "ls"}}],
            "assistant",
        )
        if call
        else row(n, word)
        for n, (word, call) in enumerate(steps)
    ]
    results = [
        row(20 + n, [{"type": "tool_result", "tool_use_id": f"c{n}", "content": word}])
        for n, (word, _) in enumerate(steps)
    ]
    content = b"\n".join([*calls, *results, b""])
    outcomes = []
    for ends in ([*sorted(cuts), 1], [1]):
        gc.collect()  # Closes the databases: Windows deletes no open file.
        shutil.rmtree(folders.cache())
        shutil.rmtree(folders.data())
        for end in ends:
            put(home, content[: round(end * len(content))])
            cli("search", "alpha")
        outcomes.append((cli("show", "s1", "--json").json["events"], found()))
        cli("index", "--rebuild", "--no-ledgers")
        assert found() == outcomes[-1][1]
    assert outcomes[0] == outcomes[1]
