"""Find sessions by what was said, run, edited or printed in them. Typos and parts of names are fine.

Filters: agent: project: branch: since: until: in: file: has:
"Quotes" ask for a phrase, and -word leaves out the sessions that have it.

examples:
  sessions search discount tset
  sessions search '"rm -r" in:commands since:2w'
  sessions search file:cart.py has:broken-rule --json
"""

import argparse
from typing import Any

from sessions.cli import arguments, terminal
from sessions.cli.listing import LAGGING, session_line
from sessions.cli.progress import Bar
from sessions.cli.terminal import paint
from sessions.search.engine import Hit, Searcher
from sessions.search.refresh import refresh
from sessions.store import listing
from sessions.store.database import Database
from sessions.store.opening import open_history

_FIELDS = ("id", "agent", "title", "project", "updated", "relation")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="+", metavar="QUERY")
    parser.add_argument(
        "--limit", type=arguments.positive, default=20, metavar="N", help="at most N (default: 20)"
    )
    arguments.add_json(parser)


def parse(
    parser: argparse.ArgumentParser, words: list[str], args: argparse.Namespace
) -> argparse.Namespace:
    """Whatever is not one of our options belongs to the query, `-word` too."""
    options: list[str] = []
    query: list[str] = []
    rest = iter(words)
    for word in rest:
        if word == "--":
            query += rest
        elif word == "--limit":
            options += [word, next(rest, "")]
        elif word in ("--json", "-h", "--help") or word.startswith("--limit="):
            options.append(word)
        else:
            query.append(word)
    return parser.parse_args([*options, "--", *query], args)


def run(args: argparse.Namespace) -> int:
    history = open_history()
    query = " ".join(args.query)
    with Bar() as bar:
        current = refresh(history, bar.stage)
        if "has:" in query.lower():
            _analyse(history, bar)
    results = Searcher(history).search(query, limit=args.limit)
    corrections = [
        f"Searched for {meant} as well as {typed}." for typed, meant in results.corrections.items()
    ]
    for note in (*corrections, *results.notes, *([] if current else [LAGGING])):
        terminal.warn(note)
    found = [(hit, _describe(history, hit)) for hit in results.hits]
    if args.json:
        terminal.print_json(
            [session | {"step": hit.step, "snippet": hit.snippet} for hit, session in found]
        )
        return 0
    for hit, session in found:
        print(session_line(history, **session))
        if hit.snippet:
            print(f"  {paint(f'step {hit.step}', 'dim')}  {_highlighted(hit)}")
    if results.total > len(found) or not found:
        terminal.warn(
            f"Showing {len(found)} of {results.total:,}; --limit shows more."
            if found
            else "Nothing found."
        )
    return 0


def _analyse(history: Database, bar: Bar) -> None:
    from sessions.ledger.badges import update_badges
    from sessions.store.history import History

    update_badges(History(history), lambda done, total: bar.stage("Computing ledgers", done, total))


def _describe(history: Database, hit: Hit) -> dict[str, Any]:
    [row] = listing.fields(history, _FIELDS, [hit.session])
    return dict(zip(_FIELDS, row, strict=True))


def _highlighted(hit: Hit) -> str:
    parts = []
    end = 0
    for start, stop in hit.spans:
        parts += [paint(hit.snippet[end:start]), paint(hit.snippet[start:stop], "hit")]
        end = stop
    return "".join(parts) + paint(hit.snippet[end:])
