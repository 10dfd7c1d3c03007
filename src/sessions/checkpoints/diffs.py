"""Diffs of saved content, masked unless asked otherwise: the store holds secrets such as .env."""

from typing import Literal, NamedTuple

from sessions.checkpoints import objects, snapshot
from sessions.checkpoints.model import LINK, Checkpoint, Unknown, Version, Wanted
from sessions.checkpoints.objects import Known
from sessions.checkpoints.store import Store
from sessions.masking import env_files, mask

_SNIFFED_BYTES = 8000


class Changed(NamedTuple):
    path: str
    old: Known
    new: Known

    @property
    def action(self) -> Literal["add", "update", "delete", "unknown"]:
        if isinstance(self.old, Unknown) or isinstance(self.new, Unknown):
            return "unknown"
        if not self.new:
            return "delete"
        return "update" if self.old else "add"


def compare(store: Store, old: Checkpoint, new: Checkpoint | None = None) -> list[Changed]:
    """What differs between two checkpoints, or between one and the files as they are now."""
    earlier = objects.state(store, old.commit)
    later = objects.state(store, new.commit) if new else snapshot.capture(store)
    difference = objects.difference(store, earlier, later)
    if not new and any(isinstance(present, Unknown) for _, present in difference.values()):
        difference = objects.difference(store, earlier, snapshot.capture(store, Wanted(difference)))
    return [Changed(path, *sides) for path, sides in difference.items()]


def hunks(store: Store, path: str, old: Known, new: Known, *, masked: bool = True) -> str:
    """Unified hunks with no file header, or a remark in brackets. Show it through `printable`."""
    for side in (old, new):
        if isinstance(side, Unknown):
            return f"(not saved: {side.reason})"
    versions = [side if isinstance(side, Version) else None for side in (old, new)]
    contents = objects.read_all(store, [version.blob for version in versions if version])
    before, after = (next(contents) if version else b"" for version in versions)
    remarks = _remarks(*versions)
    if b"\0" in before[:_SNIFFED_BYTES] + after[:_SNIFFED_BYTES] and before != after:
        return "\n".join([*remarks, f"(binary, {len(before):,} -> {len(after):,} bytes)"])
    # Whole files are masked: a hunk may hold a key's body without the line that gives it away.
    shown = [masked_content(path, side) for side in (before, after)] if masked else [before, after]
    if shown[0] == shown[1]:
        return "\n".join([*remarks, *(["(only masked text differs)"] if before != after else [])])
    with objects.scratch_files(store, *shown) as paths:
        patch = store.git(
            "diff", "--no-index", "--no-ext-diff", "--text", "--", *paths, accept=(1,)
        ).stdout
    return "\n".join([*remarks, patch[patch.find(b"\n@@") + 1 : -1].decode(errors="replace")])


def _remarks(old: Version | None, new: Version | None) -> list[str]:
    if old and new and old.mode != new.mode:
        return [f"(mode {old.mode} -> {new.mode})"]
    return ["(symbolic link)"] if any(side and side.mode == LINK for side in (old, new)) else []


def masked_content(path: str, content: bytes) -> bytes:
    text = content.decode(errors="replace")
    return (env_files.mask_values(text) if env_files.is_env_file(path) else mask(text)).encode()
