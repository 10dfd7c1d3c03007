"""A packet as JSON."""

from sessions.handoff.packet import Packet, safe
from sessions.schemas.handoff import PacketDocument, PacketEntry, PacketPart, PacketSource


def document(packet: Packet) -> PacketDocument:
    session = packet.session
    parts = [
        PacketPart(
            name=section.name,
            title=section.title,
            items=[
                PacketEntry(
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
        version=1,
        id=packet.id,
        source=PacketSource(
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
