"""The packets that we gave out. Their record is what links a new session to its source."""

import shutil
from pathlib import Path

from sessions import atomic, folders
from sessions.handoff.packet import Packet
from sessions.model.session import Session
from sessions.store import packets
from sessions.store.history import History


def record(history: History, packet: Packet) -> None:
    """Call this before the packet's text goes anywhere."""
    packets.add(
        history.database,
        packet.id,
        session=packet.session.number,
        step=packet.step,
        purpose=packet.purpose,
        note=packet.reader or packet.note,
    )


def save(history: History, packet: Packet) -> Path:
    """Record the packet, and keep its text in a file that only the user can read."""
    record(history, packet)
    return write(packet)


def write(packet: Packet) -> Path:
    path = folders.data("packets", str(packet.session.number)) / f"{packet.id}.md"
    atomic.write(str(path), f"{packet.text}\n".encode())
    return path


def forget_packets(history: History, session: Session) -> None:
    packets.remove(history.database, session.number)
    shutil.rmtree(folders.data("packets", str(session.number)))
