"""The format of index.db.

There are two tiers. `talk` has a document per message, command and path. `noise` has two per
stored block: its tool output, and its diffs. `asked` repeats the titles and prompts of `talk`,
for quick answers. A document's row id says all that ranking needs, so a query joins no other table:

    session << 32 | step << 8 | replayed << 7 | role << 3 | length class
"""

from sessions.store.database import LARGE_PAGE_BYTES, Database, open_derived

FILE = "index.db"
VERSION = 3  # Raise it when the schema or the way text is split changes.

TALK = "talk"
NOISE = "noise"
ASKED = "asked"
TABLES = {TALK: (TALK, ASKED), NOISE: (NOISE,)}  # By tier.
TITLE, PROMPT, REPLY, COMMAND, EDIT, OTHER, OUTPUT, DIFF = range(8)
ROLES = frozenset(range(DIFF + 1))
ASKED_ROLES = frozenset({TITLE, PROMPT})
NOISE_ROLES = frozenset({OUTPUT, DIFF})
SESSION_SHIFT = 32
STEP_SHIFT = 8
REPLAYED = 128
ROLE_SHIFT = 3
LAST_STEP = (1 << SESSION_SHIFT - STEP_SHIFT) - 1

_WORDS = """
    CREATE VIRTUAL TABLE {0} USING fts5(
        text, content = '', contentless_delete = 1, tokenize = 'unicode61 remove_diacritics 2'
    );
    INSERT INTO {0} ({0}, rank)
    VALUES ('hashsize', 33554432), ('automerge', 16), ('crisismerge', 48), ('pgsz', 16338);
"""
_TIER = (
    _WORDS
    + """
    CREATE VIRTUAL TABLE {0}_words USING fts5vocab({0}, row);
    INSERT INTO watermarks VALUES ('{0}', 0);
"""
)
_SCHEMA = f"""
    CREATE TABLE watermarks (tier TEXT PRIMARY KEY, revision INTEGER NOT NULL) WITHOUT ROWID;
    CREATE TABLE texts (id INTEGER PRIMARY KEY, text TEXT NOT NULL); -- Of `talk`, for snippets.
    {_TIER.format(TALK)}
    {_TIER.format(NOISE)}
    {_WORDS.format(ASKED)}
"""


def open_index(history: Database) -> Database:
    return open_derived(FILE, VERSION, _SCHEMA, history=history, page_bytes=LARGE_PAGE_BYTES)


def watermarks(index: Database) -> dict[str, int]:
    """The history's revision up to which each tier is complete."""
    return dict(index.rows("SELECT tier, revision FROM watermarks"))


def document_id(
    session: int, step: int, role: int = 0, length: int = 0, replayed: bool = False
) -> int:
    length_class = min((length >> 8).bit_length(), 7)
    return (
        session << SESSION_SHIFT
        | step << STEP_SHIFT
        | REPLAYED * replayed
        | role << ROLE_SHIFT
        | length_class
    )


def step_of(document: int) -> int:
    return document >> STEP_SHIFT & LAST_STEP


def role_of(document: int) -> int:
    return document >> ROLE_SHIFT & 15
