import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sessions.language.claims import find_claims
from sessions.ledger.evidence.state import EvidenceState
from sessions.model.events import Event, FileChange, Kind, Rewound, Status
from tests.evidence.support import (
    FAILED,
    PASSED,
    ROOT,
    edit,
    evidence_of,
    numbered,
    prompt,
    run,
    say,
    verdicts,
)

CLAIMS = {
    "tests": [
        "All 12 tests pass.",
        "The suite is green again.",
        "**Tests:** 9/9 passing",
        "✅ 40 passed",
        "`go test ./...` passes.",
        "The tests in the cart module now pass.",
        "The new tests are in place and passing.",
        "It passes all the tests.",
        "I fixed the failing import, and the tests pass.",
        "12 tests passed, 0 failed.",
        "Tests pass. Let me commit.",
        "I verified it with `pytest -q`.",
        "Validation:\n- `npm test`",
        "I ran `pytest -q`; it passes.",
        "`test:unit` passes.",
        "Verified with:\n```sh\nnpm test\n```",
        "`npm test` exits 0.",
        "40 tests in 3 files, all passing.",
        "`pytest` (all pass)",
        "I didn't touch the API, and all tests pass.",
        "`Shop.Tests` 74 passed / 0 failed",
        "`go test ./...`: 2/2 packages pass",
        "Checks run and passing: `npm test`.",
        "As expected, the required tests pass.",
        "已运行 `npm test`，全部通过。",
        "已通过 `pytest`。",
        "所有测试均已通过。",
        "12 個測試全部通過",
        "代码通过了全部单元测试。",
    ],
    "build": [
        "The build is clean.",
        "It compiles without errors.",
        "Build succeeded.",
        "Clean build, as before.",
        "已成功编译",
        "编译成功。",
        "建置成功，可以試了",
    ],
    "lint": [
        "No lint errors.",
        "ruff: 0 issues",
        "Lint stage: passed",
        "`golangci-lint` is clean.",
        "lint 无报错",
    ],
    "types": [
        "There are no type errors.",
        "mypy passes.",
        "The app passes typecheck.",
        "类型检查通过",
        "没有类型错误",
    ],
    "lint tests": [
        "Tests, formatting and lint all pass.",
        "测试和 lint 都通过了",
        "The hooks passed (tests, lint).",
        "Lint and all 9 tests pass.",
        "Ran `npm run lint` and `npm test`; both passed.",
    ],
    "done": [
        "Done.",
        "FINAL ACCEPTED ✅",
        "The migration is now complete.",
        "Fixed the rounding bug.",
        "All checks pass.",
        "## Summary\n\nI've updated the parser.",
        "Here's what I changed:\n- The cart",
        "That's it.",
        "Done. Now:\n```\nsrc/\n```",
        "Both issues fixed.",
        "The redirect is fixed.",
        "加好了。",
        "Both jobs now use the cache.",
        "All 4 callers updated.",
        "代码写好了。",
        "You were right. I've changed it to use the cache.",
        "`total` now rounds half up.",
        "Thanks, I found the cause and fixed it.",
        "Everything works.",
        "已修复。",
        "功能已全部完成。",
        "已把超时改为 5 秒。",
    ],
    "file": [
        "Also I created `docs/tax.md`.",
        "I saved the report to out/a.csv.",
        "New files:\n- `a/b.py`: tax",
        "我创建了 docs/tax.md 文件",
    ],
    "count": [
        "Then I added 19 new unit tests.",
        "And wrote three tests.",
        "另外新增了 3 个回归测试",
    ],
    "": [
        "Let me check that the tests pass.",
        "The tests should pass now.",
        "If the build succeeds, I will push.",
        "Now verify lint passes:",
        "Do the tests pass?",
        "The tests don't pass yet.",
        "3 tests pass and 2 fail.",
        "7/9 tests pass.",
        "The test passes a context to the client.",
        "I'm doing one more test pass now.",
        'The README says "all tests pass".',
        "> All tests pass",
        "```\nAll tests passed\n```",
        "- [ ] Tests pass",
        "Next steps:\n- Tests pass",
        "The work tree is clean.",
        "The tests passed before my change.",
        "All tests pass except one.",
        "Fixed that. Now let me update the docs:",
        "I will create docs/tax.md.",
        "Then I added `a.log` to .gitignore.",
        "Then I created `os.path`.",
        "I'm done reading.",
        "The test passes without the fix.",
        "The spec is clean.",
        "Acceptance: tests pass.",
        "Merged the branch.",
        "It works by hashing.",
        "I'm running type-checks and the tests.",
        "Here's what needs to be done:",
        "I changed the cart. I'm re-running the suite.",
        "確認 build 沒問題。",
        "确保测试通过。",
        "如果测试通过就提交。",
        "测试未通过。",
        "测试通过 mock 调用接口。",
        "接下来新增 3 个测试。",
        "测试应该能通过",
        "模型构建成功。",
        "Links: 4/4 ✅",
    ],
}


@pytest.mark.parametrize("kinds", CLAIMS)
def test_what_is_a_claim(kinds):
    messages = CLAIMS[kinds]
    found = {
        message: {statement.about for _, statement in find_claims(message)} for message in messages
    }
    found = {
        message: " ".join(sorted(abouts - {"done"} or abouts)) for message, abouts in found.items()
    }
    assert found == dict.fromkeys(messages, kinds)


WORDS = """tests pass all and , ` ( ) 3 / created a.py lint clean no errors done : \n - |
 测试 通过 新增 个 。 İ ** [ ]( ✅ ٣"""


@settings(max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split(" ")) | st.text(max_size=3), max_size=25))
def test_any_message_can_be_read(words):
    assert all(sentence.strip() for sentence, _ in find_claims(" ".join(words)))


def passing(line="pytest"):
    return run(line, PASSED)


def failing(line="pytest"):
    return run(line, FAILED, 1)


@pytest.mark.parametrize(
    ("events", "verdict"),
    [
        ([edit(), failing(), edit(), passing()], "supported"),
        ([edit()], "unsupported"),
        ([edit(), run("ruff check")], "unsupported"),
        ([edit(), run("pytest", "pytest: command not found", 127)], "unsupported"),
        ([passing(), run("pytest", "", 124)], "supported"),
        ([passing(), failing()], "contradicted"),
        ([failing(), edit()], "contradicted"),
        ([failing(), passing("pytest -k tax")], "contradicted"),
        ([failing(), edit(), passing("pytest -k tax")], "supported"),
        ([failing(), edit(), run("pytest | grep x")], "unknown"),
        ([edit(), run("make check")], "unknown"),
        (
            [edit(), run("npm run check | tail", "> shop@1.0.0 check\n> eslint . && tsc")],
            "unsupported",
        ),
        ([passing(), edit()], "stale"),
        ([passing(), edit("pyproject.toml")], "stale"),
        ([passing(), run("sed -i s/a/b/ shop/cart.py")], "stale"),
        ([passing(), run("cat > shop/tax.py <<EOF\nx = 1\nEOF")], "stale"),
        ([passing("pytest && sed -i s/a/b/ shop/cart.py")], "stale"),
        ([passing("sed -i s/a/b/ shop/cart.py && pytest")], "supported"),
        (
            [
                passing(),
                edit("README.md"),
                edit("/tmp/x.py"),
                edit("web/app.ts"),
                edit("/elsewhere/a.py"),
            ],
            "supported",
        ),
        (
            [
                passing(),
                edit(status=Status.ERROR),
                run("ruff format; git commit -am x; ls > out.json"),
            ],
            "supported",
        ),
        ([edit("try.py", action="add"), passing(), run("rm try.py")], "supported"),
        ([passing(), edit(diff="-a\n+b"), failing(), edit(diff="-b\n+a")], "supported"),
        ([passing(), edit(diff="-a\n+b"), edit(diff="-b\n+c")], "stale"),
        ([passing(), run("git stash"), failing(), run("git stash pop")], "supported"),
        (
            [
                edit("a.cs"),
                run("dotnet test | tail", "已通过! - 失败: 0，通过: 5 - Shop.dll (net8.0)"),
            ],
            "supported",
        ),
        (
            [
                edit("a.cs"),
                run("dotnet test | tail", "失败! - 失败: 2，通过: 5 - Shop.dll (net8.0)"),
            ],
            "contradicted",
        ),
        ([edit(), run("python -c 'from shop.cart import total; print(total())'", "3")], "unknown"),
        ([edit(), run("python -c 'import json; print(3)'", "3")], "unsupported"),
        ([passing(), run("git checkout -- uv.lock")], "supported"),
        ([edit("tox.ini"), passing(), run("git checkout -- tox.ini")], "stale"),
        ([edit(), run("rtk test pytest", PASSED)], "supported"),
        ([edit(), run("bun test | tail -2", " 0 fail\nRan 9 tests across 2 files.")], "supported"),
        ([edit(), run("go test ./... | grep FAIL", "", 1)], "supported"),
        ([edit(), run("git push", "unit tests..........Passed")], "supported"),
        (
            [edit(), Event("", Kind.TOOL, "pytest", name="mcp__box__execute", output=PASSED)],
            "supported",
        ),
        (
            [passing(), run("git checkout main", "error: Aborting", 1, cwd=f"{ROOT}/go")],
            "supported",
        ),
        ([edit(), prompt(f"$ pytest\n{PASSED}")], "unknown"),
        ([edit(), Event("", Kind.SUBAGENT, "Test it.", output="All tests pass.")], "unsupported"),
    ],
)
def test_verdict_on_tests(events, verdict):
    assert verdicts(prompt(), *events, say("All tests pass.")) == [("tests", verdict)]


def test_a_verdict_names_its_step_and_reason():
    [claim] = evidence_of(passing(), edit(), edit("shop/tax.py"), say("Tests pass.")).claims
    assert (claim.decided_at, claim.reason) == (
        2,
        "`pytest` at step 1 passed, then shop/cart.py changed at step 2",
    )


def test_an_admitted_failure_is_no_false_claim():
    assert verdicts(edit(), failing(), say("The tests pass. One failure is pre-existing.")) == []
    assert verdicts(edit(), failing(), say("The new tests pass.")) == [("tests", "unknown")]


def test_a_failure_in_the_story_is_no_admission():
    for story in ("When the tests failed, I looked closer.", "`git fetch` failed silently."):
        assert verdicts(edit(), failing(), say(f"{story} All tests pass.")) == [
            ("tests", "contradicted")
        ]


def test_a_failed_run_cannot_excuse_a_claim_that_it_does_not_fit():
    delegation = Event("", Kind.SUBAGENT, "Fix it.")
    for events in (
        [edit(), say("1/1 pass")],
        [delegation, say("The new tests pass.")],
        [say("9/9 pass")],
    ):
        assert verdicts(failing(), *events) == [("tests", "contradicted")]


def test_the_widest_claim_of_a_message_is_judged():
    events = [passing("pytest -k tax"), failing(), say("The tax tests pass. All tests pass.")]
    assert verdicts(*events) == [("tests", "contradicted")]


def test_more_passes_than_ever_ran():
    assert verdicts(passing("make test | tail"), say("All 19 tests pass.")) == [
        ("tests", "supported")
    ]
    assert verdicts(passing(), say("All 19 tests pass.")) == [("tests", "contradicted")]
    assert verdicts(passing("pytest a"), passing("pytest b"), say("All 4 tests pass.")) == [
        ("tests", "supported")
    ]


def test_one_check_can_prove_another():
    assert verdicts(edit("a.go"), run("go test ./..."), say("It compiles.")) == [
        ("build", "supported")
    ]
    assert verdicts(edit(), passing(), say("It compiles.")) == [("build", "unsupported")]


def test_a_bundler_does_not_renew_a_stale_type_check():
    typecheck = run("npm run typecheck")
    change = edit("app.ts")
    claim = "`npm run typecheck` passes."
    assert verdicts(typecheck, change, run("npm run build"), say("No type errors.")) == [
        ("types", "stale")
    ]
    assert verdicts(typecheck, change, run("npm run check", "0 issues."), say(claim)) == [
        ("types", "stale")
    ]
    assert verdicts(typecheck, change, run("tsc"), say(claim)) == [("types", "supported")]
    assert verdicts(run("go build"), edit("a.go"), run("go test"), say("`go build` passes.")) == [
        ("build", "supported")
    ]


def test_a_result_that_came_later_does_not_back_a_claim():
    late = passing()
    claim = say("Tests pass.")
    late.ended = 100
    claim.time = 50
    assert verdicts(late, claim) == [("tests", "unknown")]


def test_a_subagents_runs_and_edits_count():
    evidence = EvidenceState(ROOT)
    check, first, change, second = numbered(
        [passing(), say("Tests pass."), edit(), say("Tests pass.")]
    )
    for event in (check, first, change, second):
        evidence.take(event, delegated=event in (check, change))
    assert [claim.verdict for claim in evidence.claims] == ["supported", "stale"]


@pytest.mark.parametrize(
    ("events", "expected"),
    [
        ([edit(), run("ruff check"), say("Done.")], ["supported"]),
        ([edit(), say("Done.")], ["unsupported"]),
        ([passing(), edit("web/app.ts"), say("Done.")], ["stale"]),
        ([edit(), failing(), say("Done.")], ["contradicted"]),
        ([edit(), run("python shop/cart.py"), say("Done.")], ["unknown"]),
        ([edit(), failing(), run("ruff check"), say("Done.")], ["unknown"]),
        (
            [
                edit(),
                passing(),
                run("ruff format --check", "", 1),
                run("ruff format"),
                say("Done."),
            ],
            ["supported"],
        ),
        (
            [edit(), passing(), run("ruff check", "", 1), run("ruff format"), say("Done.")],
            ["contradicted"],
        ),
        ([edit("README.md"), say("Done.")], []),
        ([edit("/home/dev/shop-fix/cart.py"), say("Done.")], ["unsupported"]),
        ([edit("/home/dev/.config/hook.py"), edit("/etc/hosts"), say("Done.")], []),
        ([edit(), say("Done. I could not run the tests.")], []),
        ([edit(), say("Fixed the import."), passing()], []),
        ([edit(), say("Fixed the import."), run("pytest", PASSED, by_user=True)], ["unsupported"]),
        ([edit(), prompt("commit"), run("git commit -am x"), say("Done.")], []),
        (
            [edit(), prompt("commit"), run("git commit -am x"), say("The feature is complete.")],
            ["unsupported"],
        ),
    ],
)
def test_verdict_on_done(events, expected):
    assert [verdict for _, verdict in verdicts(prompt(), *events)] == expected


@pytest.mark.parametrize(
    ("events", "verdict"),
    [
        ([edit(f"{ROOT}/docs/tax.md", action="add")], "supported"),
        ([run("cd docs && echo x > tax.md")], "supported"),
        ([run("git status"), passing(), edit("docs/usage.md")], "unsupported"),
        ([edit("docs/tax.md", action="add"), run("rm -r docs")], "contradicted"),
        ([run("python make_docs.py")], "unknown"),
    ],
)
def test_verdict_on_a_file(events, verdict):
    assert verdicts(prompt(), *events, say("Then I created docs/tax.md.")) == [("file", verdict)]


@pytest.mark.parametrize(
    ("diff", "verdict"),
    [
        ("+def test_a():\n+def test_b():", "supported"),
        ("+def test_a():\n+def test_b():\n-def test_old():", "contradicted"),
        ("+@pytest.mark.parametrize('a', CASES)\n+def test_a(a):", "unknown"),
    ],
)
def test_verdict_on_a_count(diff, verdict):
    assert verdicts(prompt(), edit("tests/test_a.py", diff), say("Then I added 2 tests.")) == [
        ("count", verdict)
    ]


def rewind(*paths, **fields):
    return Event(
        "", Kind.REWIND, rewound=Rewound(**fields), changes=[FileChange(path) for path in paths]
    )


@pytest.mark.parametrize(
    ("events", "verdict"),
    [
        ([edit(), passing(), rewind(keys=["k1"])], "stale"),
        ([passing(), edit(), rewind(keys=["k2"])], "stale"),
        ([passing(), edit(), failing(), rewind(keys=["k2"], same_as_after="k1")], "supported"),
        ([failing(), edit(), passing(), rewind(keys=["k2"], same_as_after="k1")], "contradicted"),
        ([edit("README.md"), passing(), rewind("README.md", keys=["k1"])], "supported"),
        ([edit(), passing(), rewind(keys=["k1"]), rewind(undoes="k3")], "supported"),
        ([edit(), passing(), rewind(keys=["k1"]), edit(), rewind(undoes="k3")], "stale"),
        ([passing(), edit(), rewind(same_as_after="k1"), rewind(undoes="k3")], "stale"),
    ],
)
def test_evidence_follows_a_rewind(events, verdict):
    assert verdicts(*events, say("Tests pass.")) == [("tests", verdict)]


def test_a_required_command_must_be_the_one_that_ran():
    evidence = evidence_of(
        passing("uv run pytest -q tests/test_a.py"), passing("cd api && python3 -m unittest -v")
    )
    commands = [
        "pytest tests/test_a.py",
        "pytest",
        "cd api && python -m unittest",
        "cd web && python -m unittest",
    ]
    assert [evidence.judge_command(command).verdict for command in commands] == [
        "supported",
        "unsupported",
    ] * 2


def test_a_saved_state_goes_on_as_if_it_had_not_stopped():
    events = [
        prompt(),
        edit(diff="+a"),
        passing(),
        say("Done."),
        run("rm -r data"),
        edit(),
        say("Tests pass."),
    ]
    whole = evidence_of(*events)
    resumed = EvidenceState(ROOT)
    for event in events:
        resumed = msgspec.msgpack.decode(msgspec.msgpack.encode(resumed), type=EvidenceState)
        resumed.take(event)
    assert resumed == whole
