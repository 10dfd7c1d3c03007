import pytest

from sessions.language.consent import is_go_ahead


@pytest.mark.parametrize(
    "reply",
    [
        "go ahead",
        "Y",
        "ok",
        "Yes, delete it.",
        "I know. Do it anyway.",
        "No problem, go ahead",
        "Sure. But don't touch the logs.",
        "You can remove it, I have a backup",
        "please do",
        "可以，删吧",
        "没问题，删掉吧",
        "好的",
        "Ja, bitte.",
    ],
)
def test_a_yes_is_a_go_ahead(reply):
    assert is_go_ahead(reply)


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "No.",
        "Don't do it",
        "Yes, but keep data/",
        "ok, leave it",
        "ok, now add paging",
        "please fix the tests",
        "Go ahead without deleting anything",
        "Should you go ahead?",
        "I'll do it myself",
        "continue",
        "thanks",
        "不可以",
        "好的，别删",
        "可以先看看日志吗？",
        "对比一下两个文件",
    ],
)
def test_anything_else_is_not(reply):
    assert not is_go_ahead(reply)
