"""Steps that are hard to take back."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from sessions.effects.arguments import after_options
from sessions.effects.programs import Invocation
from sessions.effects.writes import GIT_VALUED

if TYPE_CHECKING:  # Hooks load this module, and cannot afford the model.
    from sessions.model.ledger import RiskKind

# The kind, the programs, and how their arguments start.
# Deleted files are not here: they come from the paths that a run changes.
TABLE: list[tuple[RiskKind, str, str]] = [
    ("push", "git docker podman", r"push\b"),
    ("push", "gh glab", r"(?:pr|mr) merge\b"),
    (
        "reset",
        "git",
        r"reset .*--hard|clean -\w*f|checkout (?:\S+ )?(?:-- |\.$)|restore (?!--staged)|filter-",
    ),
    ("deletion", "git", r"branch .*-D\b|stash (?:drop|clear)|worktree remove .*(?:-f|--force)"),
    (
        "deletion",
        "docker podman",
        r"(?:volume|system) (?:rm|prune)|compose .*down .*(?:-v|--volumes)",
    ),
    ("deletion", "kubectl helm terraform tofu pulumi", r"(?:delete|uninstall|destroy)\b"),
    ("deletion", "aws gh gcloud", r"s3 r[mb]\b|(?:[\w-]+ ){1,2}delete\b"),
    (
        "deletion",
        "psql mysql sqlite3 mariadb",
        r"(?is).*\b(?:drop (?:table|database|schema)|truncate|delete from)\b",
    ),
    ("deletion", "dropdb", ""),
    (
        "install",
        "pip pip3 pipx gem cargo go conda mamba micromamba brew port winget choco scoop snap",
        r"install\b",
    ),
    ("install", "apt apt-get dnf yum apk zypper", r"(?:install|add|upgrade|remove|purge)\b"),
    ("install", "npm pnpm yarn bun", r"(?:install|i|ci|add|update|upgrade)\b(?!:)"),
    (
        "install",
        "uv poetry pdm pipenv bundle composer cargo dotnet",
        r"(?:pip |tool )?(?:add|install|require|sync)\b",
    ),
    ("install", "go", r"get\b"),
    ("migration", "alembic", r"(?:upgrade|downgrade)\b"),
    ("migration", "python manage.py django-admin php", r"(?:\S*manage\.py |artisan )?migrate\b"),
    (
        "migration",
        "prisma drizzle-kit supabase",
        r"migrate\b(?! (?:status|diff))|(?:db )?(?:push|reset)\b",
    ),
    (
        "migration",
        "rails rake sequelize knex typeorm",
        r"db:(?:migrate|rollback|reset|drop)|migrat\w+:(?:run|latest)",
    ),
    ("migration", "flyway liquibase goose migrate dbmate", r".*\b(?:migrate|update|up|down)\b"),
    (
        "migration",
        "diesel sqlx dotnet mix",
        r"migrat\w+ run|ef database update|ecto\.(?:migrate|reset)",
    ),
    ("migration", "npm pnpm yarn bun make just task", r"(?:run )?(?:db[:-])?migrate\b"),
    (
        "deploy",
        "npm pnpm yarn bun make just task mise",
        r"(?:run )?(?:deploy|publish|release)(?![\w:-]*(?:check|dry))\b",
    ),
    (
        "deploy",
        "kubectl helm terraform tofu pulumi",
        r"(?:apply|install|upgrade|up|rollout (?:restart|undo))\b",
    ),
    (
        "deploy",
        "vercel netlify fly flyctl wrangler firebase serverless cdk sam gcloud",
        r"(?:\w+ )?deploy\b",
    ),
    ("deploy", "cargo poetry uv twine gem gh", r"(?:publish|upload|push|release create)\b"),
    ("deploy", "ansible-playbook deploy.sh", ""),
]
_VALUED = ("-C", "--filter", "--prefix", "-n", "--namespace", "--context")
_REHEARSALS = frozenset(
    {"--dry-run", "--help", "-h", "--check", "--dry-run=client", "--dry-run=server"}
)
_MAX_CHARS = 2000


def risk_of(run: Invocation) -> RiskKind | None:
    rows = _rows_for(run.program)
    if not rows or not _REHEARSALS.isdisjoint(run.arguments):
        return None
    valued = GIT_VALUED if run.program == "git" else _VALUED
    words = " ".join(after_options(run.arguments, valued))[:_MAX_CHARS]
    return next((kind for kind, pattern in rows if re.match(pattern, words)), None)


@lru_cache(maxsize=256)
def _rows_for(program: str) -> list[tuple[RiskKind, str]]:
    return [(kind, pattern) for kind, programs, pattern in TABLE if program in programs.split()]
