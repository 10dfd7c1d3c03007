"""A scripted language model on loopback, in the three wire protocols that the agents speak."""

import html
import json
import re
import threading
import uuid
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.live.limits import Refusal

INPUT_TOKENS = 1200
OUTPUT_TOKENS = 80


def new_id(prefix):
    return prefix + uuid.uuid4().hex[:20]


@dataclass
class Call:
    name: str
    arguments: dict | str  # A string makes a free-form call, which only the Responses protocol has.
    namespace: str = ""
    id: str = field(default_factory=lambda: new_id("call_"))


@dataclass
class Reply:
    text: str = ""
    calls: list[Call] = field(default_factory=list)
    input_tokens: int = INPUT_TOKENS


@dataclass
class Request:
    body: dict

    @property
    def messages(self):
        return self.body.get("messages") or self.body["input"]

    @property
    def text(self):
        """Every string of the conversation, as the model reads it."""
        return "\n".join(strings(self.messages))

    @property
    def packets(self):
        """The bodies of our packets that are in the conversation."""
        text = html.unescape(self.text)  # Codex escapes what a Stop hook says.
        return re.findall(
            r'<sessions-packet id="[\w-]+">\n(.*?)\n</sessions-packet>', text, re.DOTALL
        )

    @property
    def restorations(self):
        return [packet for packet in self.packets if packet.startswith("# Still in force")]


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from strings(list(value.values()))
    elif isinstance(value, list):
        for item in value:
            yield from strings(item)


def anthropic(model, reply):
    blocks = [{"type": "text", "text": reply.text}] if reply.text else []
    blocks += [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments}
        for call in reply.calls
    ]
    usage = {"input_tokens": reply.input_tokens, "output_tokens": OUTPUT_TOKENS}
    stop = {"stop_reason": "tool_use" if reply.calls else "end_turn", "stop_sequence": None}
    whole = {
        "id": new_id("msg_"),
        "type": "message",
        "role": "assistant",
        "model": model,
        "usage": usage,
    }
    events = [{"type": "message_start", "message": whole | {"content": [], "stop_reason": None}}]
    for index, block in enumerate(blocks):
        if block["type"] == "text":
            empty = {"text": ""}
            delta = {"type": "text_delta", "text": block["text"]}
        else:
            empty = {"input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(block["input"])}
        events += [
            {"type": "content_block_start", "index": index, "content_block": block | empty},
            {"type": "content_block_delta", "index": index, "delta": delta},
            {"type": "content_block_stop", "index": index},
        ]
    events += [{"type": "message_delta", "delta": stop, "usage": usage}, {"type": "message_stop"}]
    return whole | stop | {"content": blocks}, named(events)


def chat(model, reply):
    message = {"role": "assistant", "content": reply.text}
    for index, call in enumerate(reply.calls):
        function = {"name": call.name, "arguments": json.dumps(call.arguments)}
        message.setdefault("tool_calls", []).append(
            {"index": index, "id": call.id, "type": "function", "function": function}
        )
    total = reply.input_tokens + OUTPUT_TOKENS
    usage = {
        "prompt_tokens": reply.input_tokens,
        "completion_tokens": OUTPUT_TOKENS,
        "total_tokens": total,
    }
    end = {"index": 0, "finish_reason": "tool_calls" if reply.calls else "stop"}
    head = {
        "id": new_id("chatcmpl-"),
        "created": 0,
        "model": model,
        "object": "chat.completion.chunk",
    }
    chunks = [
        head | {"choices": [{"index": 0, "delta": message, "finish_reason": None}]},
        head | {"choices": [end | {"delta": {}}], "usage": usage},
    ]
    whole = head | {
        "object": "chat.completion",
        "usage": usage,
        "choices": [end | {"message": message}],
    }
    return whole, "".join(f"data: {data}\n\n" for data in (*map(json.dumps, chunks), "[DONE]"))


def responses(model, reply):
    items = []
    if reply.text:
        content = [{"type": "output_text", "text": reply.text, "annotations": []}]
        items.append(
            {"type": "message", "id": new_id("msg_"), "role": "assistant", "content": content}
        )
    for call in reply.calls:
        item = {"id": new_id("fc_"), "call_id": call.id, "name": call.name}
        item |= {"namespace": call.namespace} if call.namespace else {}
        if isinstance(call.arguments, str):
            items.append(item | {"type": "custom_tool_call", "input": call.arguments})
        else:
            items.append(item | {"type": "function_call", "arguments": json.dumps(call.arguments)})
    total = reply.input_tokens + OUTPUT_TOKENS
    usage = {
        "input_tokens": reply.input_tokens,
        "output_tokens": OUTPUT_TOKENS,
        "total_tokens": total,
    }
    head = {"id": new_id("resp_"), "object": "response", "created_at": 0, "model": model}
    whole = head | {"status": "completed", "output": items, "usage": usage}
    events = [
        {"type": "response.created", "response": head | {"status": "in_progress", "output": []}}
    ]
    for index, item in enumerate(items):
        item["status"] = "completed"
        events += [
            {"type": f"response.output_item.{stage}", "output_index": index, "item": item}
            for stage in ("added", "done")
        ]
    return whole, named([*events, {"type": "response.completed", "response": whole}])


def named(events):
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


PROTOCOLS = {"messages": anthropic, "completions": chat, "responses": responses}


class Model(ThreadingHTTPServer):
    """Answers each request with `respond(request)`."""

    def __init__(self, respond):
        super().__init__(("127.0.0.1", 0), Handler)
        self.respond = respond
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def close(self):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.answer(json.dumps({"object": "list", "data": [], "models": []}))

    def do_POST(self):
        raw = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        protocol = PROTOCOLS.get(self.path.partition("?")[0].rpartition("/")[2])
        if protocol is None:  # A count of tokens.
            return self.answer(json.dumps({"input_tokens": INPUT_TOKENS}))
        body = json.loads(raw)
        reply = self.server.respond(Request(body))
        if isinstance(reply, Refusal):
            return self.answer(json.dumps(reply.body), status=reply.status, headers=reply.headers)
        whole, stream = protocol(body.get("model"), reply)
        return (
            self.answer(stream, "text/event-stream")
            if body.get("stream")
            else self.answer(json.dumps(whole))
        )

    def answer(self, text, content_type="application/json", status=200, headers=None):
        self.send_response(status)
        for name, value in (headers or {}).items():
            self.send_header(name, value)
        self.send_header("Content-Type", content_type)
        self.send_header("Content-Length", str(len(text.encode())))
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *_):
        pass
