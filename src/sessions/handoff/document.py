"""A packet as JSON. `version` rises when a field goes away or changes its meaning."""

from typing import Literal

from pydantic import BaseModel

from sessions.handoff.packet import Packet, safe


class Source(BaseModel):
    id: str
    agent: str
    title: str
    cwd: str
    step: int


class Item(BaseModel):
    text: str
    speaker: str  # Who said it, for a quotation from the conversation.
    remark: str
    data: str  # Output of a tool.
    step: int | None
    session: str  # For an item from an earlier session of a chain, a prefix of its id.


class Part(BaseModel):
    name: str
    title: str
    items: list[Item]


class PacketDocument(BaseModel):
    version: Literal[1] = 1
    id: str
    source: Source
    target: str
    sections: list[Part]
    left_out: dict[str, int]
    markdown: str


def document(packet: Packet) -> PacketDocument:
    session = packet.session
    parts = [
        Part(
            name=section.name,
            title=section.title,
            items=[
                Item(
                    text=safe(item.text),
                    speaker=item.speaker,
                    remark=safe(item.remark),
                    data=safe(item.data),
                    step=item.step,
                    session=item.session,
                )
                for item in section.entries
            ],
        )
        for section in packet.sections
    ]
    return PacketDocument(
        id=packet.id,
        source=Source(
            id=session.id,
            agent=session.agent,
            title=session.title,
            cwd=session.cwd,
            step=packet.step,
        ),
        target=packet.target,
        sections=parts,
        left_out=packet.left_out,
        markdown=packet.text,
    )
