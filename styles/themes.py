"""The colours of each theme, by role. Stylesheets and widgets name roles, never colours."""

from typing import NamedTuple

from rich.theme import Theme as TextTheme
from textual.theme import Theme


class Palette(NamedTuple):
    dark: bool
    background: str
    card: str
    raised: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str
    good: str
    info: str
    bad: str
    agents: tuple[str, ...]  # One for each of views.listing.AGENT_COLOURS.
    code: str  # A Pygments style.


PALETTES = {
    "ink": Palette(
        dark=True,
        background="#151A1D",
        card="#1B2226",
        raised="#28333A",
        border="#2E393F",
        text="#F2EFE6",
        muted="#A5AEA8",
        faint="#85918B",
        accent="#E8863C",
        good="#62B59E",
        info="#86BFD8",
        bad="#EE7660",
        agents=(
            "#DBA58A",
            "#86BFD8",
            "#B9A3E3",
            "#8FA8F0",
            "#A3C585",
            "#E19BC0",
            "#CDC380",
            "#7CCBC4",
        ),
        code="nord-darker",
    ),
    "paper": Palette(
        dark=False,
        background="#FAF8F2",
        card="#F0EDE4",
        raised="#E3DFD2",
        border="#CFCABB",
        text="#20272B",
        muted="#4F5A55",
        faint="#67716C",
        accent="#A84F0C",
        good="#1F6F5A",
        info="#1D6485",
        bad="#B3361F",
        agents=(
            "#8F5234",
            "#1D6485",
            "#6A4BA8",
            "#3552B5",
            "#4A6B1F",
            "#9C3A70",
            "#6F6410",
            "#166C68",
        ),
        code="friendly",
    ),
}


def widget_theme(name: str) -> Theme:
    palette = PALETTES[name]
    return Theme(
        name,
        primary=palette.accent,
        secondary=palette.info,
        accent=palette.accent,
        warning=palette.accent,
        error=palette.bad,
        success=palette.good,
        foreground=palette.text,
        background=palette.background,
        surface=palette.card,
        panel=palette.raised,
        dark=palette.dark,
        variables={
            "border-blurred": palette.border,
            "text-muted": palette.muted,
            "text-disabled": palette.faint,
        },
    )


def text_theme(name: str) -> TextTheme:
    palette = PALETTES[name]
    roles = {
        role: getattr(palette, role) for role in ("muted", "faint", "accent", "good", "info", "bad")
    }
    markdown = {f"h{level}": "bold" for level in range(1, 7)} | {
        **dict.fromkeys(("code", "link", "link_url"), palette.info),
        **dict.fromkeys(("item.bullet", "item.number", "block_quote", "list"), palette.muted),
        **dict.fromkeys(("hr", "table.border"), palette.faint),
        "table.header": "bold",
    }
    return TextTheme(
        {
            **roles,
            **{f"markdown.{part}": style for part, style in markdown.items()},
            **{f"agent{place}": colour for place, colour in enumerate(palette.agents)},
            "plain": "none",
            "heading": f"bold {palette.muted}",
            "key": f"bold {palette.accent}",
            "hit": f"bold underline {palette.accent}",
            "rule": palette.border,
            "chosen": f"on {palette.raised}",
        }
    )
