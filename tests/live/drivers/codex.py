"""Codex with its default model, which calls most tools from JavaScript."""

import json

from tests.live import steps
from tests.live.drivers.base import Driver
from tests.live.model import Call

CONFIG = """\
model_provider = "scripted"
approval_policy = "never"
sandbox_mode = "danger-full-access"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features.plugins = false
features.daemon_auto_start = false
tools.update_plan.enabled = true

[model_providers.scripted]
name = "scripted"
base_url = "{url}/v1"
env_key = "SCRIPTED_API_KEY"

[projects."{project}"]
trust_level = "trusted"
"""


def script(tool, arguments):
    return [Call("exec", f"text(await tools.{tool}({json.dumps(arguments, ensure_ascii=False)}));")]


def patch(*lines):
    return script("apply_patch", "\n".join(["*** Begin Patch", *lines, "*** End Patch"]))


class Codex(Driver):
    name = "codex"
    ready = "for shortcuts"
    picker = ("codex", "resume")
    skills = ".agents/skills"

    def configure(self):
        (self.home / ".codex").mkdir()
        (self.home / ".codex/config.toml").write_text(
            CONFIG.format(url=self.model.url, project=self.project)
        )
        return {"SCRIPTED_API_KEY": "none"}

    def prompt(self, text):
        events = self.run(
            "codex",
            "exec",
            "--json",
            *(["resume", self.session] if self.session else []),
            "-",
            stdin=text,
        )
        self.session = json.loads(events.splitlines()[0])["thread_id"]

    def ask_to_compact(self):
        """`codex exec` has no /compact, so ask the app server as the TUI does."""
        with self.rpc("codex", "app-server") as server:
            self._greet(server)
            server.call("thread/resume", threadId=self.session)
            server.call("thread/compact/start", threadId=self.session)
            server.wait("turn/completed")

    def fork(self):
        with self.rpc("codex", "app-server") as server:
            self._greet(server)
            self.session = server.call("thread/fork", threadId=self.session)["thread"]["id"]

    def trust_hooks(self):
        """Stores what Codex stores when the person has reviewed them."""
        with self.rpc("codex", "app-server") as server:
            self._greet(server)
            [listing] = server.call("hooks/list", cwds=[str(self.project)])["data"]
        config = self.home / ".codex/config.toml"
        text = config.read_text().partition("\n[hooks.state.")[0]
        for hook in listing["hooks"]:
            text += f'\n[hooks.state."{hook["key"]}"]\ntrusted_hash = "{hook["currentHash"]}"\n'
        config.write_text(text)

    def calls(self, step):
        match step:
            case steps.Delegate(prompt):
                task = {"task_name": "helper", "message": prompt, "fork_turns": "none"}
                return [
                    Call("spawn_agent", task, "collaboration"),
                    Call("wait_agent", {}, "collaboration"),
                ]
            case steps.Plan(items):
                return script(
                    "update_plan",
                    {"plan": [{"step": text, "status": state} for text, state in items.items()]},
                )
            case steps.Shell(command):
                return script("exec_command", {"cmd": command})
            case steps.Read(path):
                return script("exec_command", {"cmd": f"cat {path}"})
            case steps.UseSkill(name):
                return script("exec_command", {"cmd": f"cat {self.skills}/{name}/SKILL.md"})
            case steps.UseMcp(tool, arguments):
                return script(f"mcp__sessions__{tool}", arguments)
            case steps.Write(path, content):
                return patch(
                    f"*** Add File: {path}", *(f"+{line}" for line in content.splitlines())
                )
            case steps.Edit(path, old, new):
                return patch(f"*** Update File: {path}", "@@", f"-{old}", f"+{new}")

    def purpose(self, request):
        turn = json.loads(
            request.body.get("client_metadata", {}).get("x-codex-turn-metadata", "{}")
        )
        if turn.get("request_kind") == "compaction":
            return "compact"
        if request.body.get("text", {}).get("format"):
            return "title"
        return "subagent" if turn.get("thread_source") == "subagent" else "main"

    def _greet(self, server):
        server.call(
            "initialize",
            clientInfo={"name": "tests", "version": "0"},
            capabilities={"experimentalApi": True},
        )
