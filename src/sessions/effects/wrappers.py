"""Programs that run another: `sudo`, `uv run`, `docker exec`, `ssh`, `bash -c`."""

from typing import NamedTuple

from sessions.effects.arguments import UNKNOWN, after_options, option


class Wrapper(NamedTuple):
    valued: str = ""  # Options that take a value.
    skips: int = 0  # Operands that come before the command.
    folder: str = ""  # Options that say where the command runs.
    layer: str = ""  # The skipped operand names a place of this kind.


class Inner(NamedTuple):
    """What a wrapper runs: words, or a script that is yet to be parsed."""

    words: list[str]
    script: str = ""
    folder: str = ""
    layer: str = ""


_CONTAINER = Wrapper(
    "-e --env --env-file -u --user -w --workdir -v --volume -p --publish "
    "--name --network --net --entrypoint --mount "
    "--platform -m --memory --cpus -l --label --add-host --gpus --cap-add --shm-size -h --hostname",
    skips=1,
    layer="container",
)
_UV = (
    "--with --python -p --project --directory --extra --group --package --env-file --from "
    "--with-requirements"
)
_NODE = "-p --package --filter -F -C --dir --prefix --cwd -w --workspace"

WRAPPERS: dict[str, Wrapper] = {
    **dict.fromkeys(
        ("nohup", "time", "exec", "builtin", "command", "setsid", "caffeinate", "unbuffer"),
        Wrapper(),
    ),
    **dict.fromkeys(
        ("stdbuf", "xvfb-run", "cross-env", "winpty", "chronic", "rtk", "call", "corepack"),
        Wrapper(),
    ),
    **dict.fromkeys(("rtk test", "rtk err", "rtk proxy", "rtk summary"), Wrapper()),
    **dict.fromkeys(
        ("poetry run", "pipenv run", "pdm run", "rye run", "pixi run", "pipx run"), Wrapper("-e")
    ),
    **dict.fromkeys(
        ("fnm exec", "asdf exec", "rbenv exec", "pyenv exec", "volta run"),
        Wrapper("--using --node"),
    ),
    **dict.fromkeys(
        ("bundle exec", "composer exec", "devbox run", "dotenv", "op run"), Wrapper("-e")
    ),
    **dict.fromkeys(("conda run", "mamba run", "micromamba run"), Wrapper("-n --name -p --prefix")),
    **dict.fromkeys(("uv run", "uvx"), Wrapper(_UV, folder="--directory")),
    **dict.fromkeys(("npx", "bunx", "pnpx", "npm exec", "bun x"), Wrapper(_NODE)),
    **dict.fromkeys(
        ("pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx"), Wrapper(_NODE, folder="-C --dir --cwd")
    ),
    **dict.fromkeys(("timeout", "gtimeout"), Wrapper("-s -k --signal --kill-after", skips=1)),
    **dict.fromkeys(("flock", "direnv exec", "rustup run", "nvm exec"), Wrapper("-w", skips=1)),
    **dict.fromkeys(("sudo", "doas"), Wrapper("-u -g")),
    **{
        f"{tool} {verb}": _CONTAINER
        for tool in ("docker", "podman", "docker-compose")
        for verb in ("exec", "run")
    },
    "kubectl exec": Wrapper("-n --namespace -c --container --context", skips=1, layer="pod"),
    "env": Wrapper("-u --unset -C --chdir", folder="-C --chdir"),
    "nice": Wrapper("-n"),
    "coverage run": Wrapper("--source --rcfile"),
    "xargs": Wrapper("-n -I -P -L -d -a"),
}
SHELLS = frozenset({"sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell", "cmd"})
_VALUED = {name: frozenset(wrapper.valued.split()) for name, wrapper in WRAPPERS.items()}
_BEFORE_VERB = frozenset(
    f"{_NODE} -f --file --project-name --profile --project --directory -n --context".split()
)
_AFTER_DASHES = frozenset({"mise", "nix", "doppler", "aws-vault", "infisical"})
_SSH_VALUED = frozenset(
    ["-p", "-i", "-o", "-l", "-F", "-J", "-L", "-R", "-D", "-b", "-c", "-E", "-S", "-W"]
)
_NAMES = (
    {name.partition(" ")[0] for name in WRAPPERS}
    | SHELLS
    | _AFTER_DASHES
    | {"ssh", "eval", "trap", "python"}
)


def unwrap(program: str, arguments: list[str], stdin: str) -> Inner | None:
    if program not in _NAMES:
        return None
    if program == "python":
        module = _module(arguments)
        return Inner(module) if module else None
    if program in SHELLS:
        return _shell(arguments, stdin)
    if program == "eval":
        return Inner([], " ".join(arguments))
    if program == "trap":
        return Inner([], "".join(after_options(arguments)[:1]))
    if program == "ssh":
        host, *command = after_options(arguments, _SSH_VALUED) or [""]
        script = " ".join(after_options(command, _SSH_VALUED)) or stdin
        return Inner([], script, layer=f"ssh {host.rpartition('@')[2]}") if script else None
    if program in _AFTER_DASHES:
        marks = [at for at, word in enumerate(arguments[:-1]) if word in ("--", "-c", "--command")]
        return Inner(arguments[marks[0] + 1 :]) if marks and arguments[0] != "run" else None
    return _from_table(program, arguments)


def _from_table(program: str, arguments: list[str]) -> Inner | None:
    name = program
    rest = arguments
    if name not in WRAPPERS or " ".join([name, *rest[:1]]) in WRAPPERS:
        rest = after_options(arguments, _BEFORE_VERB)
        if rest[:1] == ["compose"]:
            rest = after_options(rest[1:], _BEFORE_VERB)
        if program in ("pnpm", "yarn") and rest[:1] == ["node"]:
            return Inner(rest)
        name = f"{program} {''.join(rest[:1])}"
        rest = rest[1:]
    wrapper = WRAPPERS.get(name)
    if wrapper is None or (name == "command" and rest[:1] in (["-v"], ["-V"])):
        return None
    rest = after_options(rest, _VALUED[name])
    words = after_options(rest[wrapper.skips :], _VALUED[name])
    if not words:
        return None
    if name == "xargs":
        words = [word for word in words if word != "{}"] + [UNKNOWN]
    folder = option(arguments[: -len(words)], *wrapper.folder.split()) if wrapper.folder else ""
    layer = f"{wrapper.layer} {rest[0]}" if wrapper.layer else ""
    return Inner(words, folder=folder, layer=layer)


def _module(arguments: list[str]) -> list[str]:
    """What follows `python -m`."""
    if "-m" not in arguments:
        return []
    at = arguments.index("-m")
    return [] if after_options(arguments[:at], ("-W", "-X")) else arguments[at + 1 :]


def _shell(arguments: list[str], stdin: str) -> Inner | None:
    for at, word in enumerate(arguments[:-1]):
        if word.lower() in ("-command", "/c"):
            return Inner([], " ".join(arguments[at + 1 :]))
        if word.startswith("-") and word.endswith("c") and len(word) <= 5:
            strict = "set -o pipefail\n" if "pipefail" in arguments[:at] else ""
            return Inner([], strict + arguments[at + 1])
    if "-n" in arguments:  # Checks the syntax and runs nothing.
        return None
    if script := after_options(arguments, ("-o", "-ExecutionPolicy")):
        return Inner([script[0] if "/" in script[0] else f"./{script[0]}", *script[1:]])
    return Inner([], stdin) if stdin else None
