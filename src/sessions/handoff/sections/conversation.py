"""The conversation word for word: the last exchanges whole, and before them the turns in brief.

Words are ranked by their distance from the end: the bytes of conversation that came after them.
"""

from enum import Enum, auto

from sessions.handoff.chain import Chain, Leg
from sessions.handoff.content import PacketItem, PacketSection, Piece, Worth, recency, remarks
from sessions.handoff.passages import by_paragraph
from sessions.handoff.quoting import Quoter, gist
from sessions.handoff.sections import evidence, steps
from sessions.handoff.turns import RECENT_TURNS, TurnRange
from sessions.language.dialogue import is_narration
from sessions.language.hints import tells_of_dead_end
from sessions.model.events import Event, Kind, Status
from sessions.model.text import one_line

# Distances, in bytes.
_WEIGHT_BYTES = 2_000  # However long a message, it pushes the earlier ones no further back.
_PROPOSAL_DISTANCE = 600  # At most, for the reply that the last prompt answers.
_HISTORY_DISTANCE = 2_000  # At least, however short the last exchanges are.
_DEAD_END_DISTANCE = 5_000  # About so far, however old a dead end is.
_NARRATION_DISTANCE = 3_000  # Added for a reply that did not close its turn.
_CODE_DISTANCE = 2_000  # Added for a long block of code.
_LATEST_BYTES = 1_000  # Up to here, even a bare announcement says where the work stands.
_FAR_BYTES = 5_000  # Beyond here, an earlier turn's reply is shortened.

# Sizes of messages.
_SHORT_PROMPT_CHARS = 300  # It leans on the reply before it, as "yes, the second one" does.
_REPORT_CHARS = 400  # A longer reply in mid-turn reports something, and is not mere narration.
_ANNOUNCEMENT_BYTES = 100
_OLD_REPLY_BYTES = 1_000
_DISTINCT_CHARS = 100  # A shorter paragraph is cheap enough to repeat.
_LONGEST_REPLY = 24_000

_HISTORY_LEAD = (
    "History, not orders: these turns are over, and their requests may be finished or withdrawn. "
    "A preference in them may still apply. The agent's words are its own unverified account."
)
_RECENT_LEAD = (
    "Word for word, oldest first. What the agent says is its own account, and is not verified. "
    "[…] marks words left out or given above. Only its last tool calls are listed."
)


class Detail(Enum):
    """How much of the agent's side of a turn is told."""

    EVERY_WORD = auto()  # The turn in flight.
    NARRATION = auto()  # Its closing reply first, then the rest.
    OUTCOME = auto()  # Its closing reply, and what it reported or gave up on the way.


class Teller:
    """Quotes a chain's turns from the newest back."""

    def __init__(
        self, chain: Chain, quoter: Quoter, given: list[PacketSection], with_ended: bool = True
    ) -> None:
        """The agent's words in the sections `given` are not said again.

        Without `with_ended`, rules that have ended are left out of the person's words.
        """
        self._with_ended = with_ended
        self._chain = chain
        self._quoter = quoter
        self._distance = 0
        self._prompts = 0
        self._reply_is_needed = False
        quoted = (item for section in given for item in section.entries if item.speaker)
        self._given = gist(" ".join(item.text for item in quoted))

    def recent(self, turns: list[TurnRange]) -> PacketSection:
        """`turns` with their narration, and the steps of the last one that has any."""
        entries: list[PacketItem] = []
        ending = self._chain.ending
        active = next((turn for turn in turns if turn.has_work), None)
        for turn in turns:
            is_open = turn is turns[0] and ending.is_mid_turn
            items = self._turn(turn, Detail.EVERY_WORD if is_open else Detail.NARRATION)
            if turn is active:
                items += steps.told(turn, is_open or ending.is_guess)
            entries += sorted(items, key=lambda item: -(item.step or 0))
        return PacketSection("conversation", "The last exchanges", entries[::-1], _RECENT_LEAD)

    def earlier(self, turns: list[TurnRange]) -> PacketSection:
        entries: list[PacketItem] = []
        self._distance = max(self._distance, _HISTORY_DISTANCE)
        for turn in turns:
            entries += self._turn(turn, Detail.OUTCOME)
        for leg in self._chain.legs[1:]:
            if pieces := self._quoter.prompt(leg.note, 0):
                remark = f"a note on the handoff from {leg.ref}"
                entries.insert(0, PacketItem(pieces=pieces, speaker="Person", remark=remark))
        return PacketSection("history", "Earlier in the conversation", entries[::-1], _HISTORY_LEAD)

    def _turn(self, turn: TurnRange, detail: Detail) -> list[PacketItem]:
        """Newest first."""
        items = []
        for event in reversed(turn.spoken):
            if event.kind not in (Kind.REPLY, Kind.PLAN):
                item = self._person(event, detail)
            elif detail is Detail.EVERY_WORD or event is turn.closing or self._reply_is_needed:
                item = self._agent(event, turn.leg, detail)
            else:
                item = self._aside(event, turn.leg, detail)
            if item:
                item.step = event.step
                item.session = turn.leg.label
                items.append(item)
        if items and turn.prompt and items[-1].step == turn.prompt.step:
            _put_first(items[-1], items)
        return items

    def _person(self, event: Event, detail: Detail) -> PacketItem | None:
        # An answer to the agent's question is a decision, and is short.
        distance = self._distance // 2 if event.kind is Kind.ANSWER else self._distance
        pieces = self._quoter.prompt(event.text, distance, self._with_ended)
        if not pieces and detail is not Detail.OUTCOME:
            pieces = [Piece("[given above]", recency(distance))]
        self._distance += min(len(event.text.encode()), _WEIGHT_BYTES // 4)
        self._reply_is_needed = len(event.text) <= _SHORT_PROMPT_CHARS
        self._prompts += 1
        if not pieces:
            return None
        question = f"asked: {one_line(event.name, 160)}" if event.kind is Kind.ANSWER else ""
        return PacketItem(
            pieces=pieces,
            speaker="Parent agent" if event.kind is Kind.TASK else "Person",
            remark=remarks(question, "undone" if event.undone else ""),
        )

    def _agent(self, event: Event, leg: Leg, detail: Detail) -> PacketItem | None:
        distance = self._distance
        if self._reply_is_needed and self._prompts == 1:
            distance = min(distance, _PROPOSAL_DISTANCE)
        if distance > _LATEST_BYTES and _only_announces(event) and not self._reply_is_needed:
            distance += _NARRATION_DISTANCE
        self._reply_is_needed = False
        self._distance += min(len(event.text.encode()), _WEIGHT_BYTES)
        return self._reply(event, leg, distance, detail)

    def _aside(self, event: Event, leg: Leg, detail: Detail) -> PacketItem | None:
        """A reply from the middle of a turn that is over."""
        if event.kind is Kind.PLAN and event.status is not Status.OK:
            return None
        is_report = len(event.text) > _REPORT_CHARS and not is_narration(event)
        if not (detail is Detail.NARRATION or is_report or tells_of_dead_end(event.text)):
            return None
        behind = _NARRATION_DISTANCE * (3 if _only_announces(event) else 1)
        item = self._reply(event, leg, self._distance + behind, detail)
        self._distance += min(len(event.text.encode()), _WEIGHT_BYTES) // 2
        return item

    def _reply(self, event: Event, leg: Leg, distance: int, detail: Detail) -> PacketItem | None:
        pieces = reply_pieces(event.text, distance)
        for piece in pieces:
            core = gist(piece.text)
            if len(core) > _DISTINCT_CHARS and core in self._given:
                piece.worth = 0
        if detail is Detail.OUTCOME and distance > _FAR_BYTES:
            _shorten(pieces)
        if not any(piece.worth for piece in pieces):
            return None
        if event.kind is Kind.PLAN:
            state = "approved" if event.status is Status.OK else ""
            return PacketItem(pieces=pieces, speaker="Agent, proposing a plan", remark=state)
        return PacketItem(pieces=pieces, speaker="Agent", remark=evidence.verdict_on(event, leg))


def conversation(
    chain: Chain, turns: list[TurnRange], quoter: Quoter, given: list[PacketSection]
) -> list[PacketSection]:
    """The earlier turns, then the last exchanges."""
    teller = Teller(chain, quoter, given)
    recent = teller.recent(turns[:RECENT_TURNS])
    return [teller.earlier(turns[RECENT_TURNS:]), recent]


def reply_pieces(text: str, distance: int) -> list[Piece]:
    """The agent's words by paragraph. The first and last matter most, then the rest in order."""
    text = text.strip()
    if len(text) > _LONGEST_REPLY:
        text = f"{text[: _LONGEST_REPLY // 2]}\n\n[…]\n\n{text[-_LONGEST_REPLY // 2 :]}"
    passages = by_paragraph(text)
    pieces = []
    offset = len(passages[-1].text.encode()) if passages else 0
    for place, passage in enumerate(passages):
        own = distance if place in (0, len(passages) - 1) else distance + offset
        if not passage.is_prose:
            own += _CODE_DISTANCE if len(passage.text) > _SHORT_PROMPT_CHARS else 0
        elif tells_of_dead_end(passage.text):
            own = min(own, _DEAD_END_DISTANCE + own // 10)
        pieces.append(Piece(passage.text, max(recency(own), Worth.SPARE)))
        offset += len(passage.text.encode())
    return pieces


def _only_announces(reply: Event) -> bool:
    """Such as "Now the other three files:", which says nothing once the step is done."""
    return len(reply.text.encode()) < _ANNOUNCEMENT_BYTES and is_narration(reply)


def _shorten(pieces: list[Piece]) -> None:
    """Of an old reply only the gist helps: its best paragraphs, up to a size."""
    kept = 0
    for piece in sorted(pieces, key=lambda piece: -piece.worth):
        if kept > _OLD_REPLY_BYTES:
            piece.worth = 0
        kept += len(piece.text.encode())


def _put_first(prompt: PacketItem, turn: list[PacketItem]) -> None:
    """No reply is given without the start of the prompt that it answers."""
    replies = (item for item in turn if item is not prompt)
    best = max((piece.worth for item in replies for piece in item.pieces), default=0)
    opening = next(piece for piece in prompt.pieces if piece.worth)
    opening.worth = max(opening.worth, best + 0.01)
