"""Builds the demo, and points this process at it for as long as it lasts."""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import chdir, contextmanager, suppress
from pathlib import Path
from typing import Literal

import apsw
import msgspec

from sessions import git
from sessions.checkpoints import catalog, snapshot
from sessions.checkpoints.model import Checkpoint
from sessions.checkpoints.store import Store
from sessions.demo import others, shop
from sessions.demo.script import Story
from sessions.indexers import registry
from sessions.indexers.base.sample import Scene
from sessions.indexers.base.scan import Home
from sessions.model.events import Kind
from sessions.model.session import SessionInfo
from sessions.repository import Repository
from sessions.search.background import refresh_in_background

# Only these stay, so that no agent's variable leads back to the user's own files.
_KEPT = (
    "PATH",
    "TERM",
    "COLOR",
    "NO_COLOR",
    "LANG",
    "LC_",
    "TMUX",
    "TEXTUAL",
    "SYSTEMROOT",
    "TMP",
    "TEMP",
    "WT_",
)
_MODELS = {"claude": "claude-opus-4-5", "codex": "gpt-5.4", "kimi": "kimi-for-coding"}
_SCENE_SECONDS = 25
_SCENE_TOKENS = 12_400


@contextmanager
def staged() -> Iterator[Path]:
    own = dict(os.environ)
    with (
        tempfile.TemporaryDirectory(prefix="demo-", ignore_cleanup_errors=True) as folder,
        chdir(folder),
    ):
        home = Path(folder).resolve()
        os.environ.clear()
        os.environ.update({name: value for name, value in own.items() if name.startswith(_KEPT)})
        os.environ.update(
            dict.fromkeys(("HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), str(home))
        )
        try:
            _build(home)
            yield home
        finally:
            os.environ.clear()
            os.environ.update(own)
            if sys.platform == "win32":
                _close_databases(home)


def _close_databases(home: Path) -> None:
    """Windows deletes no file that is open."""
    for database in apsw.connections():
        with suppress(apsw.Error):
            if Path(database.filename).is_relative_to(home):
                database.close()


def _build(home: Path) -> None:
    for story in (shop.EARLIER, shop.SUBAGENT, *others.STORIES):
        _log(home, story)
    _perform(home / shop.STORY.project, _log(home, shop.STORY))
    refresh_in_background(lambda *_: None)


def _log(home: Path, story: Story) -> list[Scene]:
    (home / story.project).mkdir(exist_ok=True)
    end = time.time() - story.hours_ago * 3600
    context = 0
    scenes = []
    for place, written in enumerate(story.scenes, 1):
        scene = msgspec.structs.replace(written, key=f"call_{story.id[-7:]}_{place}")
        scene.time = end - (len(story.scenes) - place) * _SCENE_SECONDS
        if scene.compaction:
            scene.compaction.tokens_before = context
            scene.compaction.tokens_after = _SCENE_TOKENS
            context = 0
        context += _SCENE_TOKENS
        scene.context = context
        scenes.append(scene)
    info = SessionInfo(
        id=story.id,
        title=story.title,
        cwd=str(home / story.project),
        branch="main",
        model=_MODELS[story.agent],
    )
    write_log = registry.sample(story.agent)
    assert write_log
    write_log(Home(str(home)), info, scenes)
    return scenes


def _perform(root: Path, scenes: list[Scene]) -> None:
    """Do to the files what the log says, with the checkpoints that hooks would have taken."""
    _write(root, shop.TRACKED)
    identity = [
        ("user.name", "Demo"),
        ("user.email", "demo@example.invalid"),
        ("init.defaultBranch", "main"),
    ]
    long_ago = dict.fromkeys(
        ("GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"), f"{int(time.time()) - 86_400} +0000"
    )
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Add up a cart"]):
        git.run(
            arguments, str(root), git.environment(identity, GIT_CONFIG_NOSYSTEM="1", **long_ago)
        )
    _write(root, shop.UNTRACKED)
    store = Store.holding(str(root))
    for scene in scenes:
        if scene.kind in (Kind.COMMAND, Kind.EDIT):
            _checkpoint(store, "before", scene)
            _act(root, scene)
            _checkpoint(store, "after", scene)


def _act(root: Path, scene: Scene) -> None:
    if scene.text == shop.CLEAN_UP:
        (root / "debug.log").unlink()
        shutil.rmtree(root / "data")
    elif scene.kind is Kind.EDIT and scene.before:
        text = (root / scene.text).read_text("utf-8")
        _write(root, {scene.text: text.replace(scene.before, scene.after)})
    elif scene.kind is Kind.EDIT:
        _write(root, {scene.text: scene.after})


def _checkpoint(store: Store, when: Literal["before", "after"], scene: Scene) -> None:
    """Dated as the story is."""
    moment = scene.time or 0
    if when == "after":
        moment += 1
    with store.locked():
        state = snapshot.capture(store)
        head = Repository(store.root).head()
        checkpoint = Checkpoint(
            id=catalog.new_id(),
            kind=when,
            started=moment,
            time=moment,
            commit=state.commit,
            tree=state.tree,
            session=shop.STORY.id,
            call=scene.key,
            paths=[scene.text] if scene.kind is Kind.EDIT else [],
            head=head.commit,
            branch=head.branch,
        )
        catalog.append(store, checkpoint)


def _write(root: Path, files: dict[str, str]) -> None:
    for name, text in files.items():
        (root / name).parent.mkdir(exist_ok=True)
        (root / name).write_bytes(text.encode())
