"""OpenAI's chat messages, which Hermes, Mistral Vibe 2 and mini-swe-agent keep."""

from sessions.indexers.base.events import EventWriter, numbered
from sessions.indexers.base.records import Json
from sessions.indexers.base.tools import text_of
from sessions.model.events import Event, Kind


def assistant_events(writer: EventWriter, message: Json, key: object) -> list[Event]:
    events = [
        writer.say(
            Kind.THINKING,
            numbered(key, 1),
            text_of(message.get("reasoning_content") or message.get("reasoning")),
        ),
        writer.say(Kind.REPLY, key, text_of(message.get("content"))),
    ]
    for call in message.get("tool_calls") or ():
        events.append(
            writer.call(
                call.get("id"), call["function"]["name"], call["function"].get("arguments"), key
            )
        )
    return [event for event in events if event]
