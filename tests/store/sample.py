"""Writes the data folder of today's formats as a sample that every later version must open.

python -m tests.store.sample
"""

import shutil
from pathlib import Path

from sessions import folders
from sessions.cli.main import main
from sessions.demo.stage import staged
from sessions.store.history import History
from sessions.store.schema import MIGRATIONS

FOLDER = Path(__file__).resolve().with_name("samples")

if __name__ == "__main__":
    with staged() as home:
        main(["pin", "Keep the receipts", "--session", "7c1e52"])
        main(["rename", "7c1e52", "Renamed"])
        main(["rewind", "7c1e52", "--only", "16", "--yes"])
        main(["handoff", "7c1e52", "--to", "kimi", "--native", "--no-launch"])
        main(["index"])
        History().database.compact()
        shutil.make_archive(str(FOLDER / str(len(MIGRATIONS))), "xztar", folders.data())
