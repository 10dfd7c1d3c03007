import pytest

from sessions.language.rules import rule_score, rules_in


def quotes(text, **options):
    return [rule.text for rule in rules_in(text, **options)]


@pytest.mark.parametrize(
    "text",
    [
        "Never log access tokens.",
        "dont touch the billing module",
        "nevr push on fridays",
        "the importer shoudl not drop rows",
        "Keep the public API as it is",
        "leave the fixtures alone",
        "no new dependencies",
        "stdlib only",
        "use pnpm, not npm",
        "Ask me before you delete anything",
        "stop adding comments everywhere",
        "Reply in Spanish",
        "I don't want any global state",
        "I'd rather we used plain SQL",
        "the endpoint has to stay backwards compatible",
        "every handler needs a timeout",
        "After each step, run the linter",
        "From now on write commit messages in the imperative",
        "If a migration fails, do not retry it",
        "vendor/ is off limits",
        "Refactor the parser without changing its behaviour",
        "we don't use classes in this codebase",
        "could you please avoid recursion here?",
        "functions should be at most 40 lines",
        "you can't change the wire format",
        "indent with tabs, not spaces",
        "it's important that old clients keep working",
        "remember that we target Python 3.9",
        "nothing should be written outside the cache folder",
        "this needs to work offline",
        "don't forget to update the changelog",
        "Under no circumstances restart the database",
        "please don't use emojis in the output",
        "write the comments in German",
        "let's not rename anything",
        "it's better to crash than to guess",
        "I care a lot about startup time",
        "next time ask before installing things",
        "Team convention: one class per file",
        "I think it should reject empty names",
        "write small functions",
        "git add the fixtures as you work",
        "apply only the safe fixes",
        "Should never block the main thread",
        "[auth.py](src/auth.py) must not import the web layer",
        "one migration per table",
        "short answers please",
        "work in a scratch worktree",
        "I'll tag the release myself",
        "IE support is not required",
        "we use poetry here",
        "try not to touch the stylesheets",
        "patch the parser not the fixtures",
        "if you get stuck, open an issue",
        "the importer should fail on unknown columns",
        "timestamps should carry a zone",
        "代码要简洁",
        "拿不准就先问我",
        "不要引入新的依赖",
        "注释必须用英文",
        "别动数据库配置",
        "只改前端",
        "以后每次提交前都要跑一遍 lint",
        "請保持現有的介面不變",
        "接口返回格式不能变",
        "回答请用中文",
        "先不用写测试",
    ],
)
def test_a_rule_is_quoted_whole(text):
    assert quotes(text) == [text]


@pytest.mark.parametrize(
    "text",
    [
        "Add a dark mode toggle",
        "I don't know why it fails",
        "don't worry about it",
        "never mind",
        "it always crashes on startup",
        "the callback never fires",
        "that must be a caching bug",
        "no errors in the console",
        "no, the other file",
        "should we always validate input?",
        "why do you never run the tests",
        "keep going",
        "I have to leave soon",
        "that should do it",
        "it only happens on Windows",
        "the button should be blue",
        "looks fine for now",
        "nothing happens when I click",
        "you can't see the image?",
        'The log says "you must restart the server"',
        "TypeError: argument must be a string",
        "```\n# Never edit this file\n```",
        "> Do not reply to this message",
        "@@ -1,2 +1,2 @@\n- # never retry\n+ # always retry",
        "  12:5  error  'x' is assigned but never used  no-unused-vars",
        "No tests found",
        "when everything is ready, update the docs",
        "the header should show the logo",
        "the changelog must be updated",
        "this should solve the timeout without a restart",
        "make sure to look at the README",
        "there is a worker that must run as root",
        "find the places where we load the config but don't validate it",
        "add tests for all endpoints",
        "test is failing for each branch",
        "no reply received",
        "I did not want a second dialog",
        "滑块拖不动",
        "桌面应用打不开",
        "use the deploy skill for the staging site",
        "use the short title instead of the slug",
        "enlarge the pane so that I can read it when scrolling",
        "Login failed: the token must have 40 characters",
        "following the link gives a 404",
        "I got this warning: Slow image. Make sure it has a width.",
        "<system_note>\nAlways answer briefly.\n</system_note>",
        "刚才已经保留了旧的配置",
        "点击后一直保持加载状态",
        "为什么不能运行",
        "要不要加个缓存",
        "这两个有什么区别",
        "每次打开都会闪退",
        "页面不能正常显示",
    ],
)
def test_other_talk_is_no_rule(text):
    assert quotes(text) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("fix the login bug but don't change the schema", ["don't change the schema"]),
        (
            "add paging, keep the URLs stable, never cache errors",
            ["keep the URLs stable", "never cache errors"],
        ),
        ("Read the dump (don't print the rows) and fix the parser", ["don't print the rows"]),
        ("Don't edit a.py, b.py or c.py. Then add a test.", ["Don't edit a.py, b.py or c.py."]),
        (
            "the proxy is Ana's job, so leave it alone",
            ["the proxy is Ana's job, so leave it alone"],
        ),
        (
            "Startup stays under a second. That is non-negotiable.",
            ["Startup stays under a second."],
        ),
        ("Don't touch anything except these:", ["Don't touch anything except these"]),
        ("never force push, why is the branch behind?", ["never force push"]),
        (
            "I see this error: no such table. Don't reset the database.",
            ["Don't reset the database."],
        ),
        (
            "tidy the imports please don't reorder them",
            ["tidy the imports please don't reorder them"],
        ),
        ("speed up the export make sure the totals match", ["make sure the totals match"]),
        ("继续，顺便整理日志，不要删除备份", ["不要删除备份"]),
    ],
)
def test_only_the_ruling_clauses_are_quoted(text, expected):
    assert quotes(text) == expected


def test_headings_say_what_the_items_of_a_plan_are():
    plan = """## Background
- The old queue should drain slowly.
## Constraints
- Python 3.9 compatible
## Acceptance criteria
- [ ] Exports open in Excel
Never:
- Squash commits
"""
    assert [tuple(rule) for rule in rules_in(plan)] == [
        ("Python 3.9 compatible", False),
        ("Exports open in Excel", True),
        ("Never: Squash commits", False),
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Done means `make check` passes.",
        "make sure all tests pass",
        "keep at it until CI is green",
        "测试必须全部通过",
    ],
)
def test_criteria_are_told_from_constraints(text):
    assert [rule.acceptance for rule in rules_in(text)] == [True]


def test_a_wrapped_line_is_one_sentence():
    text = "Do not rename any of the exported helpers in this package while you\nare moving them."
    assert quotes(text) == [text]


def test_a_document_is_quoted_by_the_sentence_and_only_where_it_orders():
    text = "Use the form below. When sorting, compare paths, never URLs."
    assert quotes(text, document=True) == ["When sorting, compare paths, never URLs."]


@pytest.mark.parametrize("blank", ["\u00a0\u3000", "  </process>"])
def test_a_line_without_words_ends_a_paragraph(blank):
    rule = "Do not rename any of the exported helpers in this package while moving them"
    assert quotes(f"{rule}\n{blank}\nthanks") == [rule]


def test_the_score_ranks_sentences():
    assert (
        rule_score("Never skip review.")
        > rule_score("Use the staging bucket.")
        > rule_score("It is raining.")
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Next time you touch the parser, let me review.", None),
        ("Make sure at the end, the exports are sorted.", None),
        ("Steps: 1. Read it 2. Never edit the lock file 3. Fix it", ["Never edit the lock file"]),
        ("Remove anything that needs a login.", []),
        ("Could we use the trace to find the slow query?", []),
        ("パーサーは不要です。", []),
    ],
)
def test_a_fragment_is_no_rule(text, expected):
    assert quotes(text) == ([text] if expected is None else expected)


@pytest.mark.parametrize(
    ("text", "is_detail"),
    [
        ("all prices should show a currency sign", True),
        ("the importer must be able to read zip files", True),
        ("make sure the totals match", True),
        ("no need for a footer", True),
        ("不需要标题", True),
        ("prices should always show a currency sign", False),
        ("commit messages should not exceed one line", False),
        ("a.sql should not be changed", False),
        ("the importer must be idempotent", False),
        ("keep the URLs stable", False),
    ],
)
def test_a_detail_of_one_change_is_told_from_a_standing_rule(text, is_detail):
    assert [rule.is_detail for rule in rules_in(text)] == [is_detail]
