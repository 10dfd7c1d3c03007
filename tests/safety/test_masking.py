import pytest
from hypothesis import given, seed
from hypothesis import strategies as st
from msgspec import msgpack

from sessions.masking import MASK, mask, may_hold_secret

NOISE = "q7Zx2LmN9vB4kT1wR8yH3cJ6dF0gS5aPe"  # Joined to prefixes here, so that no scanner takes this file for a leak.
LINE = NOISE + NOISE[::-1][:31]
BEGIN = "-----BEGIN RSA PRIVATE " + "KEY-----"
END = "-----END RSA PRIVATE " + "KEY-----"

SECRETS = [
    *(
        f"{prefix}{NOISE}"
        for prefix in (
            "sk-",
            "sk-ant-api03-",
            "sk-proj-",
            "ghp_",
            "glpat-",
            "hf_",
            "xoxb-12-",
            "gsk_",
        )
    ),
    f"use {'AIza'}{NOISE}ab now",
    f"{'eyJ'}hbGciOiJIUzI1.eyJzdWIiOiIxMjM0.{NOISE}",
    f"postgres://app:{NOISE}@db:5432/shop",
    f"redis://:p@ss{NOISE}@cache",
    f"curl -H 'Authorization: Bearer {NOISE}' x",
    f"curl -s -u admin:{NOISE} x",
    f"export AWS_SECRET_ACCESS_KEY={NOISE}/abc",
    f"aws_secret_access_key = {NOISE}",
    f'{{"apiKey": "{NOISE}"}}',
    f'"{{\\"password\\": \\"{NOISE}\\"}}"',
    f"  client_secret: {NOISE}",
    f"x-api-key: {NOISE}",
    f"Cookie: theme=dark; sid={NOISE}",
    f"mysql -u root -p{NOISE} shop",
    f'DB_PASSWORD="a(b c {NOISE}"',
    f"mysql --password={NOISE}",
    f"https://x.test/a?access_token={NOISE}&page=2",
    f"密钥是 sk-{NOISE}，别外传",
    f"{BEGIN}\n{LINE}\n{LINE}\nAb3d==\n{END}",
    f"     1→{BEGIN}\n     2→{LINE}\n     3→{LINE}",
    f"-{BEGIN}\n-{LINE}\n-{END}",
    f'"{BEGIN}\\n{LINE}\\n{LINE}\\n{END}\\n"',
    f"{LINE}\n{LINE}\n{END}",
    f"https://ghp_{NOISE}:x-oauth-basic@git.test/a",
    f"https://ghp_{NOISE}:unused@git.test/a",
    f"https://{NOISE}@git.test/a",
    f"curl -H 'X-Api-Key: {NOISE}' -u admin:$PASSWORD x",
    f"curl -u a:{NOISE} x && curl -u b:{NOISE} y",
    f"AWS_SECRET_ACCESS_KEY=/{NOISE}",
    f"TOKEN={NOISE}xXx",
    f"  MAPS_KEY: {NOISE}",
    f"<password>{NOISE}</password>",
    f"machine git.test login me password {NOISE}",
    f'{{"body": "first\\nghp_{NOISE}"}}',
    f"?q=key%20sk-{NOISE}",
    f"\x1b[32mghp_{NOISE}\x1b[0m",
    f"\x1b[01;31m\x1b[KAPI_KEY\x1b[m\x1b[K={NOISE}",
]
HARMLESS = [
    "commit 629f9d9d9aa9bdb61cb1ddffee25e65a169f4f88",
    "sha256:9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08",
    "01a2d75e-1900-7cf1-b4d4-d5ca9f8445e3 toolu_01DRqca2eMr8XgGahw5XQRpf",
    "task-queue-worker-with-a-rather-long-name disk-usage-report-generator",
    'token = os.environ["GITHUB_TOKEN"]',
    "password = self.config.password2",
    "secret = base64.b64decode(raw)",
    "const apiKey = process.env.API_KEY2;",
    "access_token = oauth2_access_token",
    "API_KEY=$OPENAI_API_KEY DB_PASSWORD=${PASSWORD} TOKEN=<your-token>",
    'SECRET_KEY=os.getenv("SECRET_KEY")',
    "max_tokens: 40960000, token: TokenKind",
    "postgres://user:${PASSWORD}@db ssh://git@host:22/repo http://localhost:3000/@me",
    f'pem = "{BEGIN}" + some_rather_long_identifier + "{END}"',
    "Authorization: Bearer $TOKEN",
    '{"password": "password", "token": "identifier"}',
    "TOKEN=/Users/Ada/Projects/Shop2/secrets/token",
    'STORAGE_KEY = "shop-settings-for-every-user-v2"',
    "\x1b[31m3 failed\x1b[0m",
    "SORT_KEY=name CACHE_KEY=build-cache",
]


@pytest.mark.parametrize("text", SECRETS)
def test_a_secret_is_hidden(text):
    masked = mask(text)
    assert MASK in masked
    assert NOISE[:12] not in masked
    assert may_hold_secret(msgpack.encode(["a", text]))
    assert mask(masked) == masked


@pytest.mark.parametrize("text", HARMLESS)
def test_hashes_ids_and_code_stay(text):
    assert mask(text) == text


def test_only_the_secret_goes():
    assert (
        mask("DB_PASSWORD=hunter2 psql postgres://app:hunter2@db/shop")
        == f"DB_PASSWORD={MASK} psql postgres://app:{MASK}@db/shop"
    )


@seed(1)
@given(st.lists(st.sampled_from([*SECRETS, *HARMLESS]) | st.text(), max_size=6))
def test_a_secret_is_found_among_any_other_text(pieces):
    assert NOISE[:12] not in mask("\n".join(pieces))
