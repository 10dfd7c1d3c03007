"""A question that an agent puts to the person. Agents' tools for it take like arguments."""

from typing import Any

QUESTION_TOOLS = frozenset(
    {
        "AskQuestion",
        "AskUserQuestion",
        "ask_followup_question",
        "ask_question",
        "ask_user",
        "ask_user_question",
        "clarify",
        "question",
        "request_user_input",
        "request_user_input_async",
        "vibe.ask_user_question",
    }
)


def question_text(tool: str, arguments: Any) -> str:
    """Each question with its choices listed under it. Empty for any other call."""
    served = tool.rpartition("__")[2]  # An MCP tool counts only if its name says whom it asks.
    is_known = tool in QUESTION_TOOLS or (served in QUESTION_TOOLS and "user" in served.lower())
    if not is_known or not isinstance(arguments, dict):
        return ""
    asked = arguments.get("questions")
    if not isinstance(asked, list):
        asked = [arguments]
    texts = [_question(fields) for fields in asked if isinstance(fields, dict)]
    return "\n".join(text for text in texts if text)


def _question(fields: dict[str, Any]) -> str:
    question = fields.get("question") or fields.get("prompt") or fields.get("title")
    if not isinstance(question, str):
        return ""
    choices = fields.get("options") or fields.get("choices") or fields.get("follow_up")
    if not isinstance(choices, list):
        return question
    return "\n".join([question, *(f"  - {_choice(choice)}" for choice in choices)])


def _choice(choice: Any) -> str:
    if not isinstance(choice, dict):
        return str(choice)
    parts = (choice.get("label") or choice.get("text"), choice.get("description"))
    return ": ".join(" ".join(str(part).split()) for part in parts if part)
