"""Every key, once.

Bindings, the footer, the help, the command palette and the docs all come from this table.
"""

from collections.abc import Mapping
from typing import NamedTuple

from textual.binding import Binding, BindingType


class Key(NamedTuple):
    action: str
    keys: str
    description: str
    label: str = ""  # Its word in the footer, which shows as many as fit, in this order.


TABLE: dict[str, tuple[Key, ...]] = {
    "browse": (
        Key("open", "enter", "Open the session at the hit", "open"),
        Key("help", "question_mark,f1", "Show the keys", "help"),
        Key("unfinished", "f3", "Show what is still owed, by project", "unfinished"),
        Key("usage", "f4", "Show tokens and cost", "usage"),
        Key("resume", "ctrl+r", "Resume in its own agent", "resume"),
        Key("handoff", "ctrl+o", "Hand off to another agent", "hand off"),
        Key(
            "go_to_pane",
            "ctrl+l",
            "Go to the tmux pane of the running session chosen, or the most urgent",
            "pane",
        ),
        Key("next_agent", "tab", "Next agent, or complete a filter", "agent"),
        Key("scope", "ctrl+g", "This project, or all", "scope"),
        Key("sort", "ctrl+s", "Change the order", "sort"),
        Key("copy_command", "ctrl+y", "Copy the command that resumes it", "copy"),
        Key("rename", "f2", "Rename", "rename"),
        Key("palette", "colon,ctrl+t", "Open the command palette", "commands"),
        Key("previous_agent", "shift+tab", "Previous agent"),
        Key("down", "down,ctrl+n,ctrl+j", "Next session"),
        Key("up", "up,ctrl+p", "Previous session"),
        Key("page_down", "pagedown", "Page down"),
        Key("page_up", "pageup", "Page up"),
        Key("unfold", "right", "Show its subagents"),
        Key("fold", "left", "Hide its subagents"),
        Key("verify", "f5", "Verify against the workspace"),
        Key("audit", "f6", "Audit this project"),
        Key("checkpoints", "f7", "List checkpoints"),
        Key("hooks", "f8", "Set up hooks"),
        Key("rules", "f10", "List pins and suggested rules"),
        Key("hand_off_limited", "f9", "Hand off the session that has hit a limit"),
        Key("back", "escape,ctrl+c", "Clear the search, or quit"),
    ),
    "timeline": (
        Key("next_finding", "n", "Next finding", "finding"),
        Key("open", "enter", "Open or close the step; enter a subagent or a compaction", "open"),
        Key("help", "question_mark,f1", "Show the keys", "help"),
        Key("diff", "d", "Show what the step changed on disk", "diff"),
        Key("rewind", "r", "Rewind the files to before this step", "rewind"),
        Key("handoff", "h", "Hand off to another agent", "hand off"),
        Key("bisect", "B", "Find the step after which a command fails", "bisect"),
        Key("blame", "A", "Blame a file: which step and prompt wrote each line", "blame"),
        Key("fork", "F", "Fork before this step, into a new worktree", "fork"),
        Key("verify", "v", "Verify against the workspace", "verify"),
        Key("undo", "u", "Undo the last rewind", "undo"),
        Key("brief", "b", "Show the brief, or go back to the timeline", "brief"),
        Key("switch_pane", "tab", "Switch between timeline and ledger", "ledger"),
        Key("search", "slash", "Search this session", "search"),
        Key("filter", "f", "Show only some kinds of step", "filter"),
        Key("palette", "colon,ctrl+t", "Open the command palette", "commands"),
        Key("back", "escape,q,ctrl+c", "Back", "back"),
        Key("diff_since_green", "D", "Show what changed since the last green run"),
        Key("diff_session", "equals_sign", "Show what the whole session changed"),
        Key("compare", "S", "Show a fork side by side with its original"),
        Key("previous_finding", "N", "Previous finding"),
        Key("next_compaction", "right_square_bracket", "Next compaction"),
        Key("previous_compaction", "left_square_bracket", "Previous compaction"),
        Key("next_prompt", "right_curly_bracket,J", "Next prompt"),
        Key("previous_prompt", "left_curly_bracket,K", "Previous prompt"),
        Key("next_hit", "full_stop", "Next search hit"),
        Key("previous_hit", "comma", "Previous search hit"),
        Key("fold_turn", "space", "Fold or unfold this turn"),
        Key("fold_all", "z", "Fold or unfold every turn"),
        Key("toggle_ledger", "l", "Show or hide the ledger"),
        Key("raw", "o", "Show the log's own record"),
        Key("copy_step", "y", "Copy the step's text"),
        Key("set_goal", "T", "Set the goal"),
        Key("close_session", "C", "Close the session, or open it again"),
        Key("pin", "p", "Pin an obligation"),
        Key("rewind_only", "R", "Take back this step alone"),
        Key("handoff_here", "H", "Hand off from this step"),
        Key("checkpoints", "c", "List checkpoints"),
        Key("watch", "w", "Take checkpoints while the app is open, or stop"),
        Key("hooks", "W", "Set up hooks"),
        Key("rules", "P", "List pins and suggested rules"),
        Key("audit", "a", "Audit this session"),
        Key("export", "e", "Export as HTML"),
        Key("resume", "ctrl+r", "Resume in its own agent"),
        Key("copy_command", "ctrl+y", "Copy the command that resumes it"),
        Key("rename", "f2", "Rename"),
        Key("go_to_pane", "ctrl+l", "Go to the tmux pane of this session, or of the most urgent"),
        Key("hand_off_limited", "f9", "Hand off the session that has hit a limit"),
    ),
    "ledger": (
        Key("source", "enter", "Go to where it was said", "source"),
        Key("decision", "d", "Go to the step that decided it", "decided at"),
        Key("dismiss", "x", "Dismiss it, or take that back", "dismiss"),
        Key("dismiss_kind", "X", "Dismiss every finding of this kind"),
        Key("tick", "t", "Tick it off as done, or take that back", "tick"),
    ),
    "list": (
        Key("down", "down,j,ctrl+n", "Down"),
        Key("up", "up,k,ctrl+p", "Up"),
        Key("page_down", "pagedown,ctrl+d,ctrl+f,ctrl+v", "Page down"),
        Key("page_up", "pageup,ctrl+u,ctrl+b", "Page up"),
        Key("first", "home,g", "First"),
        Key("last", "end,G", "Last; a live session is followed from there"),
    ),
    "dialog": (Key("close", "escape,q,ctrl+c", "Close", "close"),),
    "ask": (Key("submit", "enter", "Take what was typed or chosen", "ok"),),
    "rewind": (
        Key("apply", "y", "Go ahead", "go ahead"),
        Key("toggle_file", "space", "Leave this file out, or take it in", "leave out"),
        Key("conversation", "c", "Rewind the conversation too", "conversation"),
    ),
    "handoff": (
        Key("launch", "enter", "Start the agent with this packet", "launch"),
        Key("target", "t", "Choose another agent", "target"),
        Key("edit", "e,ctrl+s", "Edit the packet, or finish editing", "edit"),
        Key("copy", "y", "Copy the packet", "copy"),
        Key("native", "s", "Write it as a session of that agent", "native"),
    ),
    "bisect": (
        Key("go", "enter", "Go to the step", "go to it"),
        Key("rewind", "r", "Rewind the files to before it", "rewind"),
        Key("fork", "F", "Fork before it", "fork"),
        Key("in_place", "i", "Bisect again, in the workspace itself", "in place"),
    ),
    "blame": (Key("visit", "enter", "Go to the step that wrote the line", "go to the step"),),
    "fork": (
        Key("launch", "y", "Make the fork, and start the agent in it", "fork and start"),
        Key("make", "m", "Make the fork, and copy the command that starts it", "only make it"),
        Key("target", "t", "Choose another agent", "agent"),
    ),
    "compare": (
        Key("switch_side", "tab", "Switch between the original and the fork", "other side"),
        Key("visit", "enter", "Open that session at this step", "open"),
    ),
    "verify": (Key("run", "r", "Run the acceptance commands again", "run the checks"),),
    "consent": (Key("agree", "y", "Run them", "run them"),),
    "checkpoints": (
        Key("diff", "enter,d", "Compare it with the files now", "diff"),
        Key("restore", "r", "Rewind the whole tree to it", "rewind to it"),
        Key("take", "c", "Take a checkpoint now", "take one"),
    ),
    "unfinished": (
        Key(
            "close_item", "x,space", "Close the item or the session, or open it again", "mark done"
        ),
        Key("open", "enter", "Go to where it arose", "open"),
        Key("handoff", "h,ctrl+o", "Hand the session off", "hand off"),
        Key("scope", "ctrl+g", "This project, or all", "scope"),
    ),
    "usage": (
        Key(
            "next_grouping",
            "tab,right,l",
            "Group by day, project, model, agent or session",
            "group",
        ),
        Key("period", "p", "Choose the period", "period"),
        Key("scope", "ctrl+g", "This project, or all", "scope"),
        Key("open", "enter", "Show the row's sessions, or open the session", "sessions"),
        Key("previous_grouping", "shift+tab,left,h", "The grouping before"),
    ),
    "rules": (
        Key("accept", "a", "Pin the suggestion to this project", "accept"),
        Key("edit", "e", "Pin it in other words", "edit"),
        Key("drop", "x", "Reject the suggestion for good, or remove the pin", "reject or remove"),
        Key("everywhere", "A", "Pin the suggestion everywhere", "everywhere"),
        Key("write", "w", "Add the project's pins to AGENTS.md", "AGENTS.md"),
    ),
    "write": (Key("agree", "y", "Write these lines", "write"),),
    "hooks": (
        Key("install", "i", "Install the hooks", "install"),
        Key("gate", "I", "Install them with the gate", "with gate"),
        Key("uninstall", "x", "Take them out", "uninstall"),
    ),
}
_SIGNS = {
    "question_mark": "?",
    "colon": ":",
    "slash": "/",
    "full_stop": ".",
    "comma": ",",
    "equals_sign": "=",
    "escape": "esc",
    "right_square_bracket": "]",
    "left_square_bracket": "[",
    "right_curly_bracket": "}",
    "left_curly_bracket": "{",
}


def bindings(place: str) -> list[BindingType]:
    return [
        Binding(key.keys, key.action, key.description, id=f"{place}.{key.action}")
        for key in TABLE[place]
    ]


def spelled(place: str, key: Key, remapped: Mapping[str, str]) -> list[str]:
    """The keys as a person would write them."""
    names = remapped.get(f"{place}.{key.action}", key.keys).split(",")
    return [_SIGNS.get(name.strip(), name.strip().replace("ctrl+", "^")) for name in names]


def sign(place: str, action: str, remapped: Mapping[str, str]) -> str:
    return spelled(place, next(key for key in TABLE[place] if key.action == action), remapped)[0]


def unknown(remapped: Mapping[str, str]) -> list[str]:
    return sorted(
        remapped.keys() - {f"{place}.{key.action}" for place, keys in TABLE.items() for key in keys}
    )
