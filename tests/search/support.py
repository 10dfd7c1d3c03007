from sessions.model.events import Event, Kind
from sessions.search.engine import Searcher
from sessions.search.refresh import refresh
from sessions.store.history import History


def said(text, key="p", **fields):
    return Event(key, Kind.PROMPT, text, **fields)


def replied(text, key="r"):
    return Event(key, Kind.REPLY, text)


def ran(command, output="", key="c"):
    return Event(key, Kind.COMMAND, command, output=output)


def results(query, **options):
    history = History()
    refresh(history.database)
    return Searcher(history).search(query, **options)


def found(query, **options):
    return [History().session(hit.session).id for hit in results(query, **options).hits]


def highlighted(query):
    hit = results(query).hits[0]
    return [hit.snippet[start:end] for start, end in hit.spans]
