"""CodeBuddy, whose tools are Claude Code's."""

import json
import uuid

from tests.live.drivers.claude import Claude

MODEL = "scripted"
SWITCHED_OFF = ("TELEMETRY", "AUTOUPDATER", "ERROR_REPORTING")


class CodeBuddy(Claude):
    name = "codebuddy"

    def configure(self):
        self.tasks = {}
        model = {
            "id": MODEL,
            "name": MODEL,
            "vendor": "OpenAI",
            "url": f"{self.model.url}/v1/chat/completions",
        }
        model |= {
            "apiKey": "none",
            "maxInputTokens": 200_000,
            "maxOutputTokens": 8000,
            "supportsToolCall": True,
        }
        (self.home / ".codebuddy").mkdir()
        (self.home / ".codebuddy/models.json").write_text(json.dumps({"models": [model]}))
        return {f"DISABLE_{feature}": "1" for feature in SWITCHED_OFF} | {
            "CODEBUDDY_API_KEY": "none",
            "CODEBUDDY_BASE_URL": f"{self.model.url}/v1",
            "CODEBUDDY_CODE_SUBAGENT_MODEL": MODEL,
            "CODEBUDDY_DISABLE_PLUGIN_INSTALLS": "1",
            "CODEBUDDY_REMOTE_CONFIG_DISABLED": "1",
            "CODEBUDDY_SMALL_FAST_MODEL": MODEL,
        }

    def prompt(self, text):
        option = "--resume" if self.session else "--session-id"
        self.session = self.session or str(uuid.uuid4())
        self.run("codebuddy", "-p", "-y", "--model", MODEL, option, self.session, text)

    def compact(self, summary):
        """It digests a short history by itself, without asking the model."""
        self.ask_to_compact()

    def purpose(self, request):
        if not request.body.get("tools"):
            return "title"
        return "subagent" if self.script["subagent"] else "main"
