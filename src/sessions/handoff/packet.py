"""A packet: sections fitted to a budget, masked, and marked as our own words."""

import hashlib
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sessions.errors import SessionsError
from sessions.handoff import budget, markdown
from sessions.handoff.content import PacketSection
from sessions.masking import mask
from sessions.model import marker
from sessions.model.session import Session
from sessions.model.text import printable

DEFAULT_BYTES = 16 << 10
_ID_BYTES = 6
# A printed packet ends its line.
_FRAME_BYTES = len(marker.wrap("00" * _ID_BYTES, "").encode()) + len("\n")

Purpose = Literal["handoff", "restore", "cut", "fork", "return"]


class Packet(Struct, kw_only=True):
    purpose: Purpose
    session: Session
    step: int  # It holds as of this step.
    body: str
    target: str = ""
    note: str = ""  # What the person added. Later packets of the chain repeat it.
    reader: str = ""  # For a return: the id of the session that the person came back to.
    sections: list[PacketSection] = []
    left_out: dict[str, int] = {}

    @property
    def id(self) -> str:
        identity = repr((self.purpose, self.session.agent, self.session.id, self.step, self.body))
        return hashlib.blake2b(identity.encode(), digest_size=_ID_BYTES).hexdigest()

    @property
    def text(self) -> str:
        """What the model gets."""
        return marker.wrap(self.id, self.body)


def fitted(packet: Packet, sections: list[PacketSection], limit: int) -> Packet:
    """`packet`, whose body is its preamble, with as much of `sections` as `limit` bytes hold."""
    title = packet.body.partition("\n")[0]
    preamble = f"{packet.body if budget.size(packet.body) * 4 <= limit else title}\n"
    room = limit - _FRAME_BYTES - budget.size(preamble)
    reserve = 0
    while True:
        choice = budget.choose(sections, room - reserve)
        omissions = _omissions(choice.left_out, room // 3)
        body = safe(preamble + markdown.document(choice.sections) + omissions).rstrip()
        excess = _FRAME_BYTES + budget.size(body) - limit
        if excess <= 0:
            return replace(packet, body=body, sections=choice.sections, left_out=choice.left_out)
        if not choice.sections:
            raise SessionsError(
                f"No packet fits into {limit} bytes: the smallest takes {limit + excess}."
            )
        reserve = max(reserve + excess, budget.size(omissions))


def edited(packet: Packet, text: str) -> Packet:
    """The packet as the person rewrote it. The lines that they added count as their note."""
    outside, marked = marker.split(text)
    body = safe("\n".join([*(inside for _, inside in marked), outside])).strip()
    known = set(marker.inert(packet.body).splitlines())
    added = [line for line in body.splitlines() if line not in known]
    return replace(packet, body=body, note="\n".join([packet.note, *added]).strip())


def safe(text: str) -> str:
    """The history is masked already, but a note, a branch or a file's name is not from there."""
    return mask(printable(text))


def _omissions(left_out: dict[str, int], room: int) -> str:
    if not left_out:
        return ""
    listed = ", ".join(f"{name} {count}" for name, count in left_out.items())
    line = f"\nLeft out or shortened to fit: {listed}.\n"
    return line if len(line) <= room else f"\nLeft out: {sum(left_out.values())} items.\n"
