"""Which files a check depends on, judged by their paths."""

import re
from functools import lru_cache

_PROSE = re.compile(
    r"(?i)\.(?:md|mdx|markdown|rst|adoc|org|tex|pdf|docx?|pptx|png|jpe?g|gif|svg|webp|ico|drawio|mmd)$"
    r"|(?:^|/)(?:readme|licen[cs]e|notice|changelog|changes|authors|todo|codeowners)(?:\.[a-z-]{2,5})?$"
    r"|(?:^|/)(?!requirements|constraints|cmakelists)[^/]*\.txt$|^docs?$"
)
_TEMPORARY = re.compile(
    r"(?i)(?:/private)?/(?:tmp|var/tmp|var/folders|dev)(?:/|$)|\$\{?(?:env:)?te?mp|.*/AppData/Local/Temp/"
)
_GENERATED = re.compile(
    r"(?:^|/)(?:node_modules|__pycache__|\.?venv|\.[a-z]+_cache|\.cache|\.next|\.nuxt|\.turbo|\.tox|\.gradle|\.git"
    r"|\.?te?mp|htmlcov|test-results|[^/]*\.egg-info)(?:/|$)|^(?:dist|build|out|target|coverage)(?:/|$)"
    r"|/(?:dist|build|target|coverage)$|\.(?:pyc|o|class|out|tmp|bak|orig|pid|prof|tsbuildinfo|coverage|DS_Store)$"
)
_RECORDS = re.compile(r"\.(?:log|patch|diff)$")
# Settings of editors, agents, git and CI, which a check on this machine does not read.
_TOOLING = re.compile(r"(?:^|/)\.(?!env|storybook|cargo|mvn)[\w-]+/|(?:^|/)\.(?:git|docker)\w+$|\.(?:example|sample)$")
_TEST = re.compile(
    r"(?:^|/)(?:tests?|specs?|__tests__|e2e)/|(?:^|/)test_[^/]*$|[._-](?:test|spec)s?\.\w+$|Tests?\.\w+$"
)

_LANGUAGES = {
    "python": "py pyi pyx",
    "js": "js jsx mjs cjs ts tsx mts cts vue svelte astro css scss",
    "go": "go",
    "rust": "rs",
    "jvm": "java kt kts scala groovy",
    "dotnet": "cs fs vb",
    "ruby": "rb",
    "php": "php",
}
_LANGUAGE_OF = {suffix: language for language, suffixes in _LANGUAGES.items() for suffix in suffixes.split()}


def is_scratch(path: str) -> bool:
    """Temporary, or made again by a tool."""
    return bool(_TEMPORARY.match(path) or _GENERATED.search(path))


@lru_cache(maxsize=4096)
def is_code(path: str) -> bool:
    """Whether changing it could change a check's result."""
    own = path if not path.startswith("/") else path.rpartition("/")[2]
    return not (_PROSE.search(path) or is_scratch(path) or _RECORDS.search(path) or _TOOLING.search(own))


def is_test(path: str) -> bool:
    return bool(_TEST.search(path))


def language_of(path: str) -> str:
    """Empty for a file that any language may read."""
    return _LANGUAGE_OF.get(path.rpartition(".")[2], "")
