"""A text with coloured mentions. Styles are inline, since notebooks drop sheets and scripts."""

from html import escape

from ._documents import encodable

# A book would stall the notebook, and be saved in it.
MAX_CHARACTERS = 20_000
MAX_TITLE_CHARACTERS = 100
# Okabe and Ito's colours, as on the command's pages. The number says the same without them.
COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#b8a800", "#888888"]
# The classes keep MathJax from reading dollar signs as formulas.
OPENING = (
    '<div class="tex2jax_ignore mathjax_ignore" dir="auto" '
    'style="white-space:pre-wrap;overflow-wrap:anywhere;line-height:2.1">'
)


def html(text: str, names: list[str], clusters: list[list[tuple[int, int]]]) -> str:
    """Mentions may lie inside one another. One that crosses another's end is cut there."""
    shown = text[:MAX_CHARACTERS]
    marks = sorted(
        (start, -end, number)
        for number, cluster in enumerate(clusters, 1)
        for start, end in cluster
        if end <= len(shown)
    )
    parts, done = [OPENING], 0
    around: list[tuple[int, int]] = []

    def write_up_to(place: int) -> None:
        nonlocal done
        while around and around[-1][0] <= place:
            end, number = around.pop()
            parts.append(f'{_text(shown[done:end])}<sub style="margin-left:2px">{number}</sub>')
            parts.append("</span>")
            done = end
        parts.append(_text(shown[done:place]))
        done = place

    for start, negative_end, number in marks:
        write_up_to(start)
        around.append((min(-negative_end, around[-1][0] if around else len(shown)), number))
        colour = COLOURS[(number - 1) % len(COLOURS)]
        parts.append(
            f'<span title="{_text(names[number - 1][:MAX_TITLE_CHARACTERS])}" '
            f'style="padding:{max(5 - 2 * len(around), 0)}px 3px;border-radius:4px;'
            f'border:1px solid {colour};background-color:{colour}26">'
        )
    write_up_to(len(shown))
    if len(text) > len(shown):
        parts.append(f" <em>… and {len(text) - len(shown):,} more characters</em>")
    return "".join([*parts, "</div>"])


def _text(text: str) -> str:
    return escape(encodable(text))
