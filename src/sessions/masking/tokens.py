"""Secrets that are known by their own shape. The tests hold a sample of each."""

_BASE62 = "[A-Za-z0-9]"
_URL_SAFE = "[A-Za-z0-9_-]"

TOKENS = {
    "openai": rf"sk-{_URL_SAFE}{{0,40}}{_BASE62}{{20}}{_URL_SAFE}*",
    "named sk": rf"sk-(?:ant|proj|svcacct|admin|or|kimi)-{_URL_SAFE}{{24,}}",
    "stripe": rf"[sr]k_(?:live|test)_{_BASE62}{{16,}}",
    "github": rf"gh[pousr]_{_BASE62}{{30,}}",
    "github fine-grained": r"github_pat_\w{30,}",
    "gitlab": r"gl(?:pat|dt|rt|ptt)-[A-Za-z0-9_.-]{20,}",
    "slack": r"(?:xox[abeprs]|xapp)-[0-9][A-Za-z0-9-]{18,}",
    "aws": r"(?:AKIA|ASIA)[A-Z0-9]{16}\b",
    "alibaba": rf"LTAI{_BASE62}{{16,20}}\b",
    "tencent": rf"AKID{_BASE62}{{32}}\b",
    "google": rf"AIza{_URL_SAFE}{{35}}",
    "google oauth": rf"(?:ya29\.|GOCSPX-){_URL_SAFE}{{24,}}",
    "vault": rf"hvs\.{_URL_SAFE}{{24,}}",
    "pypi": rf"pypi-AgE{_URL_SAFE}{{24,}}",
    "linear": rf"lin_api_{_URL_SAFE}{{24,}}",
    "docker": rf"dckr_pat_{_URL_SAFE}{{24,}}",
    "supabase": rf"sb_secret_{_URL_SAFE}{{24,}}",
    "tailscale": rf"tskey-[a-z]+-{_URL_SAFE}{{24,}}",
    "prefix and underscore": (
        rf"(?:npm|hf|gsk|r8|whsec|ntn|sbp|shpat|shpss|do[por]_v1)_{_BASE62}{{30,}}"
    ),
    "prefix and hyphen": rf"(?:xai|pplx|tvly)-{_BASE62}{{30,}}",
    "doppler": rf"dp\.(?:st|pt|sa|ct)\.(?:[a-z0-9_-]+\.)?{_BASE62}{{30,}}",
    "sendgrid": rf"SG\.{_URL_SAFE}{{20,}}\.{_URL_SAFE}{{30,}}",
    "age": r"AGE-SECRET-KEY-1[A-Z0-9]{50,}",
    "jwt": rf"eyJ{_URL_SAFE}{{8,}}\.eyJ{_URL_SAFE}{{8,}}\.{_URL_SAFE}{{8,}}",
}
# These begin with no fixed text, which would slow the quick test. Each has a part that does.
UNPREFIXED_TOKENS = {
    "telegram": (rf"(?:bot)?[0-9]{{8,10}}:AA{_URL_SAFE}{{33,}}", ":AA"),
    "zhipu": (rf"[0-9a-f]{{32}}\.{_BASE62}{{16}}\b", rf"[0-9][a-f]*\.{_BASE62}{{16}}"),
}
