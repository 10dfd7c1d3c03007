"""How to verify, what to do next, and where to find more."""

from sessions import settings
from sessions.effects.check_tools import kinds_of
from sessions.handoff.chain import Chain
from sessions.handoff.content import PacketSection, Worth, entry, fading
from sessions.handoff.markdown import code
from sessions.handoff.sections import evidence, owed
from sessions.model.ledger import Evidence

_COMMAND_CHARS = 300  # A command is only of use whole.


def verify(chain: Chain) -> PacketSection:
    lines = [
        f"Run {code(rule.check, _COMMAND_CHARS)}" for rule in owed.standing(chain) if rule.check
    ]
    patterns = [(check.pattern, check.about) for check in settings.load().checks]
    runs = [check.run for check in evidence.checks(chain)]
    covered: set[str] = set()
    for run in sorted(runs, key=lambda run: run.subset):
        # A check that ran inside `git commit` or a deploy is no command to offer.
        if _can_be_repeated(run) and kinds_of(run.command, patterns) and set(run.about) - covered:
            covered.update(run.about)
            folder = f" in {code(run.folder)}" if run.where else ""
            lines.append(f"Run {code(run.command, _COMMAND_CHARS)}{folder}")
    ranked = fading(dict.fromkeys(lines), Worth.USEFUL + 14, 12)
    entries = [entry(line, worth) for line, worth in ranked]
    if not entries and evidence.changed_code(chain):
        text = "The log names no check to run. Look for the project's own, in its scripts or CI."
        entries.append(entry(text, Worth.USEFUL + 4))
    if entries:
        text = f"`sessions verify {chain.last.ref}` judges the work by the disk."
        entries.append(entry(text, Worth.USEFUL))
    return PacketSection("verify", "How to verify", entries)


def next_steps(chain: Chain) -> PacketSection:
    advice = []
    if any(rule.status == "broken" for rule in chain.ledger.obligations):
        advice.append("Tell the person about the broken rules, and repair what can be repaired.")
    if chain.last.note:
        advice.append("Do as the person's note says.")
    advice.append(_first_move(chain))
    if any(check.stale or check.run.outcome == "failed" for check in evidence.checks(chain)):
        advice.append("Run the checks again before you say that anything passes.")
    text = " ".join(filter(None, advice))
    return PacketSection(
        "next", "What to do next", [entry(text, Worth.BEARINGS + 5)] if text else []
    )


def look_up(chain: Chain) -> PacketSection:
    ref = chain.last.ref
    text = (
        f"`sessions show {ref} --steps N` prints a step; "
        f"`sessions ledger {ref}`; `sessions search WORDS`"
    )
    return PacketSection("lookup", "How to look up more", [entry(text, Worth.USEFUL + 12)])


def _first_move(chain: Chain) -> str:
    ending = chain.ending
    if ending.how == "interrupted":
        return (
            "The person may have stopped the agent for a reason: "
            "say how you would go on before you repeat its last step."
        )
    if ending.is_mid_turn:
        return "Carry on from where the last exchange breaks off, without redoing what is done."
    if ending.how == "asking":
        if chain.last.note:
            return "It may answer the open question."
        return "Get the person's answer to the open question before you act on it."
    if owed.sure_todos(chain):
        return "Work through the open todos, unless the last reply shows that they are done."
    if chain.last.note:
        return ""
    return (
        "Compare the last task with the last exchange, and do whatever of it is not done. "
        "If all is done, ask the person what is next."
    )


def _can_be_repeated(run: Evidence) -> bool:
    is_local = not run.where or run.where == run.folder
    return is_local and run.outcome != "blocked" and len(run.command) <= _COMMAND_CHARS
