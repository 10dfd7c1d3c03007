"""Lines that linters and formatters print."""

from sessions.ledger.evidence.signs.sign import OutputSign

SIGNS = {
    "ruff-passed": OutputSign(
        "passed",
        "lint",
        "All checks passed!",
        matches=["All checks passed!"],
        misses=["All checks pending"],
    ),
    "no-issues": OutputSign(
        "passed",
        "lint",
        " issues",
        r"0 issues\.?$|No issues found",
        matches=["0 issues."],
        misses=["10 issues."],
    ),
    "eslint-biome-passed": OutputSign(
        "passed",
        "lint",
        "No ",
        r"\W*No ESLint warnings or errors|Checked \d+ files? in .*No fixes applied",
        matches=["Checked 9 files in 4ms. No fixes applied."],
        misses=["No files were checked"],
    ),
    "editor-no-diagnostics": OutputSign(
        "passed",
        "lint",
        '"diagnostics": []',
        matches=['"diagnostics": []'],
        misses=['"diagnostics": ['],
    ),
    "editor-error": OutputSign(
        "failed",
        "lint",
        '"severity": "Error"',
        matches=['"severity": "Error",'],
        misses=['"severity": "Hint",'],
    ),
    "rubocop-passed": OutputSign(
        "passed",
        "lint",
        "no offenses detected",
        matches=["9 files inspected, no offenses detected"],
        misses=["9 files inspected"],
    ),
    "prettier-passed": OutputSign(
        "passed",
        "lint",
        "All matched files use ",
        matches=["All matched files use Prettier code style!"],
        misses=["Checking formatting..."],
    ),
    "oxlint-passed": OutputSign(
        "passed",
        "lint",
        " 0 errors",
        r"Found \d+ warnings? and 0 errors",
        matches=["Found 2 warnings and 0 errors."],
        misses=["Imported with 0 errors"],
    ),
    "eslint-only-warnings": OutputSign(
        "passed",
        "lint",
        " problem",
        r"\W*\d+ problems? \(0 errors",
        matches=["✖ 2 problems (0 errors, 2 warnings)"],
        misses=["✖ 2 problems (1 error, 1 warning)"],
    ),
    "pre-commit-passed": OutputSign(
        "passed", "lint", "..Passed", matches=["ruff.......Passed"], misses=["ruff.......Skipped"]
    ),
    "pre-commit-failed": OutputSign(
        "failed", "lint", "..Failed", matches=["ruff.......Failed"], misses=["ruff.......Skipped"]
    ),
    "eslint-errors": OutputSign(
        "failed",
        "lint",
        " problem",
        r"\W*\d+ problems? \([1-9]",
        matches=["✖ 2 problems (1 error, 1 warning)"],
        misses=["✖ 2 problems (0 errors, 2 warnings)"],
    ),
    "issues-found": OutputSign(
        "failed",
        "lint",
        " issue",
        r"[1-9]\d* issues?[:.]$|\W*(?:warn\W*)?Code style issues found|Format issues found",
        matches=["3 issues:", "[warn] Code style issues found in 2 files."],
        misses=["3 issues are open"],
    ),
    "ruff-oxlint-errors": OutputSign(
        "failed",
        "lint",
        "Found ",
        r"Found (?:\d+ warnings? and )?[1-9]\d* errors?(?:\.| \(.*[1-9]\d* remaining\)\.)$",
        matches=["Found 2 errors."],
        misses=["Found 2 errors (2 fixed, 0 remaining)."],
    ),
    "rubocop-failed": OutputSign(
        "failed",
        "lint",
        " detected",
        r".*?\b[1-9]\d* offenses? detected(?!.*corrected)",
        matches=["9 files inspected, 2 offenses detected"],
        misses=["2 offenses detected, 2 offenses corrected"],
    ),
    "would-reformat": OutputSign(
        "failed",
        "lint",
        "ould reformat",
        r"[Ww]ould reformat",
        matches=["Would reformat: a.py"],
        misses=["You could reformat it"],
    ),
    "eslint-error-line": OutputSign(
        "failed",
        "lint",
        "  error  ",
        r"\d+:\d+ +error ",
        matches=["12:5  error  'x' is unused"],
        misses=["12:00:05  error  disk is full"],
    ),
}
