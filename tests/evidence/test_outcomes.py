import pytest

from sessions.model.events import Event, Kind, Status
from tests.evidence.support import FAILED, PASSED, evidence_of, run


def only(*events, **settings):
    [evidence] = evidence_of(*events, **settings).runs
    return evidence


@pytest.mark.parametrize(
    ("line", "output", "summary"),
    [
        ("pytest", "==== 1 failed, 4 passed, 1 skipped in 0.3s ====", "4 passed, 1 failed"),
        ("pytest", "\x1b[32m5 passed\x1b[0m in 0.1s", "5 passed"),
        ("pytest", "ERROR tests/test_a.py\n=== 1 error in 0.1s ===", "1 failed"),
        (
            "python -m unittest",
            "Ran 5 tests in 0.1s\n\nFAILED (failures=1, errors=1)",
            "3 passed, 2 failed",
        ),
        ("python -m unittest", "Ran 5 tests in 0.1s\n\nOK", "5 passed"),
        (
            "npx jest",
            "Test Suites: 1 failed, 1 total\nTests:       2 failed, 7 passed, 9 total",
            "7 passed, 2 failed",
        ),
        ("npx vitest", " Test Files  2 passed (2)\n      Tests  9 passed (9)", "9 passed"),
        ("npx mocha", "  4 passing (9ms)\n  1 failing", "4 passed, 1 failed"),
        ("bun test", " 8 pass\n 0 fail\nRan 8 tests across 2 files. [9ms]", "8 passed"),
        ("node --test", "# tests 3\n# pass 2\n# fail 1", "2 passed, 1 failed"),
        (
            "cargo test",
            "test result: ok. 3 passed; 0 failed;\ntest result: ok. 2 passed; 0 failed;",
            "5 passed",
        ),
        (
            "mvn test",
            "[ERROR] Tests run: 6, Failures: 1, Errors: 0, Skipped: 1",
            "4 passed, 1 failed",
        ),
        ("./gradlew test", "5 tests completed, 2 failed\nBUILD FAILED in 3s", "3 passed, 2 failed"),
        (
            "dotnet test",
            "Passed!  - Failed:     0, Passed:    12, Skipped:     0, Total:    12",
            "12 passed",
        ),
        ("rspec", "10 examples, 1 failure, 2 pending", "7 passed, 1 failed"),
        ("rails test", "4 runs, 9 assertions, 0 failures, 0 errors, 0 skips", "4 passed"),
        ("phpunit", "Tests: 5, Assertions: 9, Failures: 2.", "3 passed, 2 failed"),
        ("phpunit", "OK (5 tests, 9 assertions)", "5 passed"),
        ("ctest", "75% tests passed, 1 tests failed out of 4", "3 passed, 1 failed"),
        (
            "swift test",
            "Executed 2 tests, with 0 failures\nExecuted 7 tests, with 0 failures",
            "7 passed",
        ),
        ("turbo test", "web:test: Tests:  1 failed, 2 passed, 3 total", "2 passed, 1 failed"),
    ],
)
def test_counts_are_read_behind_a_pipe(line, output, summary):
    evidence = only(run(f"{line} 2>&1 | tail", output))
    assert (evidence.outcome, evidence.summary) == (
        "failed" if "failed" in summary else "passed",
        summary,
    )


@pytest.mark.parametrize(
    ("event", "outcome"),
    [
        (
            run("go test ./... | tail", "ok  \tshop\t0.1s\n--- FAIL: TestSum (0.00s)\nFAIL"),
            "failed",
        ),
        (run("go test ./... | tail", "ok  \tshop\t(cached)"), "passed"),
        (
            run("go test -v ./... | head -2", "--- PASS: TestA (0s)\n--- PASS: TestB (0s)"),
            "unknown",
        ),
        (run("go test ./... | grep -v ^ok"), "passed"),
        (run("go test -run None", "ok  \tshop\t0.1s [no tests to run]"), "unknown"),
        (run("go build ./... 2>&1 | head"), "passed"),
        (run("go build ./... 2>&1 | head", "./a.go:3:1: undefined: x"), "failed"),
        (run("tsc | tail", "a.ts(1,2): error TS2304: Cannot find name 'x'."), "failed"),
        (run("eslint . | tail", "✖ 2 problems (0 errors, 2 warnings)"), "passed"),
        (run("eslint . | grep cart"), "unknown"),
        (run("pytest | grep cart"), "unknown"),
        (run("pytest", "log: error, the request failed\nFAIL: on purpose\n" + PASSED), "passed"),
        (run("npm test", FAILED), "failed"),
        (run("pytest", PASSED + "\nCoverage is too low", 1), "failed"),
        (run("pytest && git push", PASSED + "\nrejected", 1), "passed"),
        (run('make >/dev/null; echo "exit $?"', "exit 2"), "failed"),
        (run("make >/dev/null && echo fine || echo broken", "fine"), "passed"),
        (run("pytest", code=None), "unknown"),
        (run("pytest", code=None, status=Status.RUNNING), "unknown"),
        (run("pytest", "bash: pytest: command not found", 127), "blocked"),
        (run("python -m pytest | tail", "/usr/bin/python: No module named pytest"), "blocked"),
        (
            run(
                "pytest", "E   ModuleNotFoundError: No module named 'shop.tax'\n1 error in 0.1s", 2
            ),
            "failed",
        ),
        (run("npm test", "Error: listen EPERM: operation not permitted", 1), "blocked"),
        (run("cargo build", "Could not resolve host: crates.example", 101), "blocked"),
        (run("pytest", "PermissionError: Operation not permitted\n" + FAILED, 1), "failed"),
        (run("timeout 5 pytest", "...", 124), "blocked"),
        (run("pytest", code=None, status=Status.INTERRUPTED), "blocked"),
        (run("pytest", code=None, status=Status.REFUSED), "blocked"),
    ],
)
def test_outcomes(event, outcome):
    assert only(event).outcome == outcome


@pytest.mark.parametrize(
    ("event", "expected"),
    [
        (run("ruff check && pytest", "All checks passed!\n" + FAILED, 1), ["passed", "failed"]),
        (run("mypy . && pytest", FAILED, 1), ["passed", "failed"]),
        (run("ruff check && pytest", "Found 2 errors.", 1), ["failed"]),
        (run("pytest a | tail; pytest b | tail", f"{FAILED}\n{PASSED}"), ["failed", "passed"]),
    ],
)
def test_each_check_of_a_line_has_its_own_outcome(event, expected):
    assert [check.outcome for check in evidence_of(event).runs] == expected


NODE_REPORT = """▶ cart
  ✖ sums prices (1.5ms)
  ✔ is empty (0.1ms)
✖ cart (3.1ms)
ℹ pass 1
ℹ fail 1

✖ failing tests:

test at cart.test.js:2:26
✖ sums prices (1.5ms)
  AssertionError: 2 !== 3
"""
PYTEST_REPORT = """____ TestCart.test_sum ____
E   TypeError: the rate is undefined
FAILED a.py::TestCart::test_sum - TypeError: the r...
FAILED b.py::test_tax - assert 0
2 failed in 0.1s
"""
GO_REPORT = """--- FAIL: TestSum (0.00s)
    --- FAIL: TestSum/empty (0.00s)
        cart_test.go:9: got 2
FAIL\tshop\t0.1s
"""
CARGO_REPORT = """test tests::sums ... FAILED
---- tests::sums stdout ----
thread 'tests::sums' panicked at src/lib.rs:1:44:
no tax
test result: FAILED. 0 passed; 1 failed;
"""


@pytest.mark.parametrize(
    ("line", "output", "failures"),
    [
        ("node --test", NODE_REPORT, ["sums prices - AssertionError: 2 !== 3"]),
        (
            "node --test",
            NODE_REPORT.replace("\n", "\r\n"),
            ["sums prices - AssertionError: 2 !== 3"],
        ),
        (
            "pytest",
            PYTEST_REPORT,
            [
                "a.py::TestCart::test_sum - TypeError: the rate is undefined",
                "b.py::test_tax - assert 0",
            ],
        ),
        ("go test ./...", GO_REPORT, ["TestSum/empty - cart_test.go:9: got 2"]),
        ("cargo test", CARGO_REPORT, ["tests::sums - no tax"]),
        (
            "turbo test",
            "web:test:  ● sums\nweb:test:\nweb:test:  no tax\nweb:test: Tests: 1 failed",
            ["sums - no tax"],
        ),
        ("go test ./...", "a.go:3:1: undefined: x", ["a.go:3:1: undefined: x"]),
    ],
)
def test_each_failing_test_is_named_once_with_its_error(line, output, failures):
    assert only(run(line, output, 1)).failures == failures


def test_subsets():
    lines = [
        "pytest -q tests/",
        "go test ./...",
        "npm test",
        "pytest -k tax",
        "pytest tests/test_a.py",
        "go test ./a",
    ]
    assert [only(run(line)).subset for line in lines] == [False] * 3 + [True] * 3


def test_the_place_is_recorded():
    lines = [
        "cd /home/dev/shop && pytest",
        "cd api && pytest",
        "docker exec db pytest",
        "ssh ci 'cd /srv; pytest'",
    ]
    assert [only(run(line)).where for line in lines] == ["", "api", "container db", "ssh ci /srv"]


def test_checks_hidden_in_hooks_scripts_and_tools():
    assert only(run("git commit -m x", "ruff.....Failed", 1)).about == ["lint"]
    assert only(run("./go.sh", PASSED)).about == ["tests"]
    assert only(run("npm run validate", f"> shop validate\n> tsc && eslint .\n{PASSED}")).about == [
        "tests",
        "lint",
        "types",
    ]
    assert only(Event("", Kind.TOOL, name="mcp__ide__run_tests", output=FAILED)).outcome == "failed"
    assert (
        evidence_of(
            run("cat old.log", PASSED), run("git commit -m x", "[main 1a2b3c] x, 1 file changed")
        ).runs
        == []
    )


def test_the_users_own_checks():
    assert only(run("./gate --fast", "no", 1), patterns=[("./gate", "lint")]).about == ["lint"]


def test_output_sent_to_a_file_is_joined_when_it_is_read():
    evidence = only(
        run("pytest > /tmp/out 2>&1 &"),
        run("tail /tmp/other", PASSED),
        run("tail /tmp/out", FAILED),
    )
    assert (evidence.step, evidence.outcome) == (1, "failed")
