"""Files that are one thing between them, such as a database and its write-ahead log."""

import os

_SIDECARS = ("-wal", "-shm", "-journal", ".wal")
_DATABASES = (".db", ".db3", ".sqlite", ".sqlite3", ".duckdb", ".mdb", ".gpkg")
# A folder that holds all the files of one row is a single database.
_DATABASE_FOLDERS = (
    ("CURRENT", "LOCK"),  # LevelDB and RocksDB
    ("KEYREGISTRY", "MANIFEST"),  # Badger
    ("PG_VERSION", "postgresql.auto.conf"),
    ("ibdata1",),  # MySQL
    ("WiredTiger",),  # MongoDB
    ("data.mdb",),  # LMDB
)
MARKERS = frozenset(name for names in _DATABASE_FOLDERS for name in names)


def main_file(path: str) -> str:
    """The file that `path` is a sidecar of; else itself."""
    return next((path.removesuffix(end) for end in _SIDECARS if path.endswith(end)), path)


def family(path: str) -> list[str]:
    """The main file, then every name that a sidecar of it could have."""
    main = main_file(path)
    return [main, *(main + end for end in _SIDECARS)]


def is_named_like_a_database(path: str) -> bool:
    return main_file(path).lower().endswith(_DATABASES)


def with_sidecars(root: str, path: str) -> list[str]:
    """The paths to save if `path` is saved."""
    members = family(path)
    sidecars = (os.path.join(root, member) for member in members[1:])
    if is_named_like_a_database(path) or any(map(os.path.lexists, sidecars)):
        return members
    return [path]


def is_database_folder(names: set[str]) -> bool:
    return any(names.issuperset(markers) for markers in _DATABASE_FOLDERS)
