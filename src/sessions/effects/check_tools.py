"""Which runs are checks. To teach it a tool, add a row to `TOOLS`; a task runner, to `RUNNERS`."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple

from sessions.effects.arguments import after_options, operands, option
from sessions.effects.programs import Invocation, read_runs
from sessions.model.check_kind import CheckKind

Patterns = Sequence[tuple[str, CheckKind]]  # The user's own commands, from the config file.
KINDS: tuple[CheckKind, ...] = ("tests", "build", "lint", "types")


class Check(NamedTuple):
    about: tuple[CheckKind, ...]  # Empty for a task such as `check`, whose name does not tell.
    language: str = ""  # Empty if edits in any language may bear on it.
    subset: bool = False
    place: str = ""  # A package or folder that its options name, or "CI".
    task: bool = False  # A project's script, which may hide a failure from its exit code.


class CheckTool(NamedTuple):
    programs: str
    arguments: str  # A pattern for how they start, after any leading options.
    about: CheckKind
    language: str = ""


_CHECKING = (
    r"(?=.*(?:--check|--verify-no-changes|--dry-run|--diff|--list-different|--set-exit-if-changed))"
)
TOOLS = [
    CheckTool("pytest py.test unittest nose2 nosetests doctest behave", "", "tests", "python"),
    CheckTool(
        "python manage.py django-admin",
        r"(?:\S*(?:manage|setup)\.py )?test\b(?![\w./-])",
        "tests",
        "python",
    ),
    CheckTool("mypy pyright basedpyright pytype", "", "types", "python"),
    CheckTool("ty pyre pyrefly", r"check\b", "types", "python"),
    CheckTool("flake8 pylint pyflakes pycodestyle bandit lint-imports", "", "lint", "python"),
    CheckTool("ruff", rf"(?!format|rule|config|clean|version)|{_CHECKING}", "lint", "python"),
    CheckTool("black isort", _CHECKING, "lint", "python"),
    CheckTool("py_compile compileall build", "", "build", "python"),
    CheckTool("uv poetry pdm hatch flit maturin", r"build\b", "build", "python"),
    CheckTool("jest vitest mocha ava jasmine tap karma", r"(?!list|init)", "tests", "js"),
    CheckTool("bun deno ng react-scripts", r"test(?: |$)", "tests", "js"),
    CheckTool("playwright cypress", r"(?:test|run)\b", "tests"),
    CheckTool("node tsx", r"(?=(?:.* )?--test(?: |$))", "tests", "js"),
    CheckTool("node", r"(?=(?:.* )?(?:--check|-c) )", "build", "js"),
    CheckTool("tsc tsgo vue-tsc svelte-check", r"(?!.*--(?:init|showConfig))", "types", "js"),
    CheckTool("deno astro flow", r"check\b", "types", "js"),
    CheckTool("eslint oxlint stylelint xo standard knip", "", "lint", "js"),
    CheckTool("biome next deno ng", r"(?:check|lint|ci)\b", "lint", "js"),
    CheckTool("prettier oxfmt dprint", rf"{_CHECKING}|check\b", "lint"),
    CheckTool("vite next nuxt nuxi astro ng bun parcel react-scripts", r"build\b", "build", "js"),
    CheckTool("webpack rollup esbuild tsup", "", "build", "js"),
    CheckTool("go", r"test (?:.* )?-c(?: |$)", "build", "go"),
    CheckTool("go", r"test\b", "tests", "go"),
    CheckTool("gotestsum ginkgo", "", "tests", "go"),
    CheckTool("go", r"build\b", "build", "go"),
    CheckTool("go", r"vet\b", "lint", "go"),
    CheckTool("golangci-lint", r"run\b", "lint", "go"),
    CheckTool("staticcheck revive", "", "lint", "go"),
    CheckTool("cargo cross", r"(?:\+\S+ )?(?:build|check|b|c|test .*--no-run)\b", "build", "rust"),
    CheckTool(
        "cargo cross", r"(?:\+\S+ )?(?:test|t|nextest|llvm-cov|tarpaulin)\b", "tests", "rust"
    ),
    CheckTool("cargo", rf"(?:\+\S+ )?(?:clippy|fmt{_CHECKING})", "lint", "rust"),
    CheckTool("javac kotlinc scalac", "", "build", "jvm"),
    CheckTool("ktlint detekt checkstyle", "", "lint", "jvm"),
    CheckTool("dotnet", r"(?:test|vstest)\b", "tests", "dotnet"),
    CheckTool("dotnet", r"(?:build|publish|pack)\b", "build", "dotnet"),
    CheckTool("dotnet", rf"format{_CHECKING}", "lint", "dotnet"),
    CheckTool("msbuild", "", "build"),
    CheckTool("rspec cucumber", "", "tests", "ruby"),
    CheckTool("rails", r"(?:test|spec)\b", "tests", "ruby"),
    CheckTool("rubocop standardrb brakeman", "", "lint", "ruby"),
    CheckTool("srb steep", r"(?:tc|check)\b", "types", "ruby"),
    CheckTool("phpunit pest paratest behat codecept", "", "tests", "php"),
    CheckTool("php", r"artisan test\b|\S*(?:phpunit|pest)\b", "tests", "php"),
    CheckTool("php", r"(?=-l )", "lint", "php"),
    CheckTool("phpstan psalm", "", "types", "php"),
    CheckTool("phpcs", "", "lint", "php"),
    CheckTool(
        "swift zig dart flutter mix bazel bazelisk meson stack cabal forge",
        r"(?:build )?test\b",
        "tests",
    ),
    CheckTool(
        "swift zig flutter mix bazel bazelisk meson stack cabal forge",
        r"(?:build|compile)\b",
        "build",
    ),
    CheckTool("dart flutter mix", r"(?:analyze|credo)\b", "lint"),
    CheckTool("xcodebuild", r"(?:.* )?test(?:-without-building)?(?: |$)", "tests"),
    CheckTool("xcodebuild", r"(?!.*-(?:list|show))", "build"),
    CheckTool("ctest bats prove invoke-pester busted", "", "tests"),
    CheckTool("cmake", r"(?=.*--build)", "build"),
    CheckTool("gcc g++ cc clang clang++ rustc swiftc ninja", "(?=.)", "build"),
    CheckTool("docker podman docker-compose", r"(?:buildx |compose )?build\b", "build"),
    CheckTool("mkdocs hugo jekyll mdbook", r"build\b", "build"),
    CheckTool(
        "shellcheck hadolint yamllint actionlint swiftlint clang-tidy tflint markdownlint",
        "",
        "lint",
    ),
    CheckTool("bash sh zsh", r"(?=-n )", "lint", "other"),
    CheckTool("terraform tofu helm buf", r"(?:validate|lint)\b", "lint"),
    CheckTool("pre-commit prek lefthook", r"run\b", "lint"),
]
# Programs that run a project's named tasks, and the task that runs when none is named.
RUNNERS = {
    **dict.fromkeys(
        ("npm", "pnpm", "yarn", "bun", "deno", "turbo", "nx", "lerna", "composer", "hatch", "poe"),
        "",
    ),
    **dict.fromkeys(
        ("just", "task", "mise", "mage", "invoke", "sbt", "lein", "ant", "gradle", "gradlew"), ""
    ),
    **dict.fromkeys(("mvn", "mvnw"), ""),
    **dict.fromkeys(("tox", "nox", "rake"), "test"),
    **dict.fromkeys(("make", "gmake"), "build"),
}
_TASK_WORDS: list[tuple[CheckKind, str]] = [
    (
        "types",
        r"\b(?:type ?checks?|check types?|types check|tsc|mypy|pyright|typing|phpstan|test types)\b|^types$",
    ),
    (
        "lint",
        r"\b(?:\w*lint|clippy|vet|ruff|rubocop|knip|checkstyle|detekt|(?:fmt|format|prettier|spotless) check)\b",
    ),
    ("lint", r"\bcheck (?:fmt|format|style)\b"),
    ("build", r"^(?:build|compile)\b|\b(?:compile|assemble)\b"),
    ("tests", r"\b(?:\w*tests?|specs?|e2e|rspec|jest|smoke|coverage|cov|py3\d*)\b"),
    ("build", r"\bbuild\b"),
]
_BROAD_TASK = re.compile(
    r"\b(?:checks?|validate|verify|ci|qa|pre ?commit|pre ?push|preflight|gate)\b|^all$"
)
_OTHER_TASK = re.compile(
    r"\b(?:watch|serve|clean|setup|install|gen|generate|seed|new|create|update|help|list)\b|^dev\b"
)
_NOT_TASKS = frozenset(
    [
        "add",
        "remove",
        "install",
        "i",
        "ci",
        "view",
        "info",
        "why",
        "ls",
        "init",
        "create",
        "link",
        "use",
        "config",
        "audit",
        "pm",
        "x",
    ]
)
_TASK_VERBS = frozenset(
    ["run", "run-script", "task", "r", "run-many", "affected", "workspaces", "foreach", "recursive"]
)
_PLACE_OPTIONS = (
    "-C",
    "--dir",
    "--prefix",
    "--cwd",
    "--filter",
    "-F",
    "--workspace",
    "-pl",
    "--directory",
)
_RUNNER_VALUED = frozenset({*_PLACE_OPTIONS, "-f", "-j", "-x", "--tests", "-p", "--file"})
_NARROWING = frozenset(
    [
        "-k",
        "-m",
        "-t",
        "-g",
        "-run",
        "-p",
        "--run",
        "--filter",
        "--grep",
        "--tests",
        "--testNamePattern",
        "--test-name-pattern",
        "--testPathPattern",
        "--lf",
        "--last-failed",
        "--package",
        "--lib",
        "--test",
        "--project",
        "--changed",
        "--onlyChanged",
        "-Dtest",
        "-only-testing",
        "-short",
        "-R",
    ]
)
_NO_CHECK = frozenset(
    [
        "--version",
        "--help",
        "-h",
        "-version",
        "--collect-only",
        "--co",
        "--listTests",
        "--list",
        "-list",
        "version",
    ]
)
_WHOLE = re.compile(
    r"(?:\./)?(?:\.\.\.|\.|tests?|specs?|src|discover|run|nextest|manage\.py|artisan|\d+\w?|)/?"
)
_SCRIPT_HOSTS = frozenset(
    {"python", "node", "bun", "tsx", "ts-node", "ruby", "php", "perl", "deno"}
)
_SCRIPT_SUFFIXES = (".py", ".js", ".mjs", ".cjs", ".ts", ".rb", ".php", ".pl", ".sh", ".ps1")
_SCRIPT_FOR_ALL = re.compile(
    r"(?:(?:run|ci|pre|all|unit|integration|e2e|type)[_-]?)*[a-z]+(?:[_-](?:all|ci|local|tests))?"
)
_FORMATTER = re.compile(r"(?:\S+ ){0,2}?(?:\w*fmt|(?:\w+[:-])?format|prettier|black|isort)\b")
_PLAIN_PATH = re.compile(r"[\w.$~/\\:{} @+-]+")
_ROWS: dict[str, list[CheckTool]] = {}
for _tool in TOOLS:
    for _program in _tool.programs.split():
        _ROWS.setdefault(_program, []).append(_tool)
_PROGRAMS = frozenset({*_ROWS, *RUNNERS, *_SCRIPT_HOSTS, "gh", "act"})


def kinds_of(command: str, patterns: Patterns = ()) -> list[CheckKind]:
    """What a shell line may check. Empty if it is no check."""
    checks = [check for run in read_runs(command) if (check := check_of(run, patterns))]
    return [kind for kind in KINDS if any(kind in (check.about or KINDS) for check in checks)]


def kind_of_tool(program: str) -> CheckKind | None:
    """What a program checks, if it does only one thing."""
    kinds = {tool.about for tool in _ROWS.get(program, ())}
    return (
        kinds.pop()
        if len(kinds) == 1 and program not in _SCRIPT_HOSTS | {"bash", "sh", "docker"}
        else None
    )


def formats(command: str) -> bool:
    """Whether it runs a formatter, to check or to write."""
    return bool(_FORMATTER.match(command))


def check_of(run: Invocation, patterns: Patterns = ()) -> Check | None:
    for pattern, about in patterns:
        if any(
            fnmatchcase(f"{text} ", f"{pattern} *") for text in (" ".join(run.written), run.text)
        ):
            return Check((about,), task=True)
    if run.program not in _PROGRAMS and run.program == run.path:
        return None
    return _recognise(run.program, script_of(run), tuple(word[:200] for word in run.arguments[:40]))


def script_of(run: Invocation) -> str:
    """The project's file that a run executes, if it does."""
    if run.program in _SCRIPT_HOSTS:
        first = next(
            (word for word in run.arguments if word != "run" and not word.startswith("--")), ""
        )
        return first if first.endswith(_SCRIPT_SUFFIXES) and " " not in first else ""
    own = ("/" in run.path or "\\" in run.path) and not run.path.startswith(
        ("/usr/", "/bin/", "/opt/")
    )
    return (
        run.path if own and run.program not in _PROGRAMS and _PLAIN_PATH.fullmatch(run.path) else ""
    )


@lru_cache(maxsize=2048)
def _recognise(program: str, script: str, arguments: tuple[str, ...]) -> Check | None:
    if not _NO_CHECK.isdisjoint(arguments):
        return None
    texts = {" ".join(arguments), " ".join(after_options(arguments, _PLACE_OPTIONS))}
    for tool in _ROWS.get(program, ()):
        # A row that looks ahead reads every argument; any other starts at the first operand.
        if any(
            re.match(tool.arguments, text)
            for text in (texts if "(?=" in tool.arguments else [min(texts, key=len)])
        ):
            subset = tool.about == "tests" and _narrows(
                arguments, verbs=int("test" in tool.arguments)
            )
            return Check((tool.about,), tool.language, subset)
    if program == "node" and "--run" in arguments:
        return _task("npm", arguments)
    if (program == "act" and "-l" not in arguments) or (
        program == "gh" and arguments[:2] in (("pr", "checks"), ("run", "watch"))
    ):
        return Check((), place="CI" if program == "gh" else "act", task=True)
    if script:
        return _named_script(script, arguments)
    return _task(program, arguments) if program in RUNNERS else None


def _narrows(arguments: Sequence[str], verbs: int) -> bool:
    if any(re.split("[=:]", word)[0] in _NARROWING for word in arguments if word != "--run"):
        return True
    named = operands(
        arguments,
        ("-c", "--config", "-tags", "-s", "--reporter", "--tb", "-n", "--cov", "-timeout"),
    )
    return not all(_WHOLE.fullmatch(word) for word in named[verbs:])


def _task(program: str, arguments: Sequence[str]) -> Check | None:
    words = [word for word in operands(arguments, _RUNNER_VALUED) if "=" not in word]
    if (
        program in ("npm", "pnpm", "yarn", "bun", "composer", "mise")
        and words[:1]
        and words[0] in _NOT_TASKS
    ):
        return None
    place = option(arguments, *_PLACE_OPTIONS)
    if words[:1] == ["workspace"]:
        place = "".join(words[1:2])
        words = words[2:]
    while words and words[0] in _TASK_VERBS:
        words = words[1:]
    several = program not in (
        "npm",
        "pnpm",
        "yarn",
        "bun",
        "deno",
        "composer",
        "mise",
        "hatch",
        "poe",
    )
    names = (words if several else words[:1]) or [RUNNERS[program]]
    if program.startswith(("mvn", "gradle")) and {
        "package",
        "install",
        "verify",
        "build",
        "check",
    } & {*names}:
        skipped = any(
            word.startswith(("-DskipTests", "-Dmaven.test.skip", "-x")) for word in arguments
        )
        return Check(("build",) if skipped else ("tests", "build"), "jvm", place=place)
    found = [kinds for name in names if (kinds := kinds_by_name(name)) is not None]
    if not found and not several and names[0] in _ROWS:  # As in `pnpm vitest run`.
        return _recognise(names[0], "", tuple(arguments[arguments.index(names[0]) + 1 :]))
    if not found or (program.endswith("make") and "-n" in arguments):
        return None
    about = (
        tuple(kind for kind in KINDS if any(kind in kinds for kinds in found)) if all(found) else ()
    )
    part = not several and (
        ":" in names[0] or _narrows(arguments[arguments.index(names[0]) + 1 :], 0)
    )
    subset = "tests" in about and (
        part or bool(place) or any(word.startswith(("-Dtest", "--tests")) for word in arguments)
    )
    return Check(about, subset=subset, place=place, task=True)


def _named_script(script: str, arguments: Sequence[str]) -> Check | None:
    name = re.split(r"[/\\]", script)[-1].lower()
    stem = name.rpartition(".")[0] or name
    verb = "".join(operands([word for word in arguments if word not in (script, "run")])[:1])
    if verb in ("test", "lint", "build", "typecheck"):  # As in `./dev test`.
        return Check(kinds_by_name(verb) or (), task=True)
    kinds = kinds_by_name(stem)
    if kinds is not None and _SCRIPT_FOR_ALL.fullmatch(stem):
        return Check(kinds, task=True)
    # One test file. Names such as check_rows.py and build_index.py are about data, and `harness start` is no run.
    is_test = (
        kinds == ("tests",)
        and name.endswith(_SCRIPT_SUFFIXES)
        and not re.fullmatch(r"[a-z-]+", verb)
    )
    return Check(("tests",), subset=True, task=True) if is_test else None


@lru_cache(maxsize=256)
def check_named(tool: str) -> Check | None:
    """An agent's tool that runs a check itself, such as `run_tests` or `getDiagnostics`."""
    words = _words(tool.rpartition("__")[2])
    if "diagnostics" in words or "lints" in words:
        return Check(("lint", "types"), task=True)
    kinds = kinds_by_name(words) if re.match(r"(?:run|build|test|lint|compile)\b", words) else None
    return Check(kinds, task=True) if kinds else None


def _words(name: str) -> str:
    return " ".join(re.findall(r"[A-Z]?[a-z0-9]+|[A-Z]+", name)).lower()


def kinds_by_name(name: str) -> tuple[CheckKind, ...] | None:
    words = _words(name)
    if _OTHER_TASK.search(words):
        return None
    for kind, pattern in _TASK_WORDS:
        if re.search(pattern, words):
            return (kind,)
    return ("tests",) if words == "t" else () if _BROAD_TASK.search(words) else None
