"""The docs and the wheel keep up with the code."""

import re
import tomllib
import zipfile
from pathlib import Path

import hatchling.build

from sessions.store.schema import MIGRATIONS
from tests import generated

ROOT = Path(__file__).resolve().parents[1]


def test_the_generated_tables_are_current():
    stale = [
        page.name for page, text in generated.pages().items() if page.read_text("utf-8") != text
    ]
    assert stale == [], "Run: python -m tests.generated"


def test_every_link_in_the_docs_leads_somewhere():
    pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
    links = [
        (page, link)
        for page in pages
        for link in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text("utf-8"))
    ]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []


def test_the_architecture_page_lists_the_enforced_layers():
    config = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
    [contract] = config["tool"]["importlinter"]["contracts"]
    enforced = [set(layer.split(" | ")) for layer in reversed(contract["layers"])]

    page = (ROOT / "docs" / "architecture.md").read_text("utf-8")
    first_cells = re.findall(r"(?m)^\| (`.+?) \|", page.partition("## Glossary")[0])

    assert [set(re.findall(r"\w+", cell)) for cell in first_cells] == enforced


def test_the_wheel_holds_the_linked_folders(tmp_path, monkeypatch):
    monkeypatch.chdir(ROOT)
    names = set(zipfile.ZipFile(tmp_path / hatchling.build.build_wheel(str(tmp_path))).namelist())
    assert {
        "sessions/tui/app.py",
        "sessions/styles/app.tcss",
        "sessions/indexers/codex/agent.py",
    } <= names
    assert {name.partition("/")[0].partition("-")[0] for name in names} == {"sessions"}


def test_only_the_store_and_ingest_query_the_history():
    tables = re.findall(r"CREATE (?:TABLE|VIEW) (\w+)", "".join(MIGRATIONS))
    query = re.compile(rf"\b(?:FROM|INTO|UPDATE|JOIN) (?:{'|'.join(tables)})\b|history\.where\(")
    # The indexers query other programs' databases, which have tables of the same names.
    allowed = {"store", "ingest", "indexers"}
    sources = [*ROOT.glob("src/sessions/**/*.py"), *ROOT.glob("tui/**/*.py")]

    offenders = [
        path.name
        for path in sources
        if allowed.isdisjoint(path.relative_to(ROOT).parts)
        and query.search(path.read_text("utf-8"))
    ]

    assert offenders == []
