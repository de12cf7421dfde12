"""Draws peers.py's ratios as horizontal bars on a logarithmic scale, in SVG."""

import math
from html import escape

WIDTH, LEFT, RIGHT, TOP = 780, 320, 660, 58
BAR, PITCH, GAP = 13, 17, 14
AHEAD, BEHIND, RULE, INK = "#1f6fb5", "#c4432b", "#e1e4e8", "#24292f"


def text(
    x: float, y: float, words: str, anchor: str = "start", bold: bool = False
) -> str:
    style = f'text-anchor="{anchor}"' + (' font-weight="bold"' if bold else "")
    return f'<text x="{x:.1f}" y="{y}" {style}>{escape(words)}</text>'


def draw(groups: dict[str, list[tuple[str, float, str]]]) -> str:
    """One group for each work. A bar is a workload, its ratio and the fastest peer."""
    ratios = [ratio for bars in groups.values() for _, ratio, _ in bars]
    low = min(0, math.floor(math.log10(min(ratios))))
    high = max(1, math.ceil(math.log10(max(ratios))))
    bottom = TOP + PITCH * len(ratios) + GAP * (len(groups) - 1)

    def x_of(ratio: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log10(ratio) - low) / (high - low)

    title = "gridmill against the fastest peer on each workload, on one core"
    shapes = [text(WIDTH / 2, 24, title, "middle", bold=True)]
    for power in range(low, high + 1):
        x, tick = x_of(10.0**power), f"{10.0**power:,g}×"
        shapes.append(f'<path d="M{x:.1f} {TOP - 4}V{bottom}" stroke="{RULE}"/>')
        shapes += [text(x, y, tick, "middle") for y in (TOP - 10, bottom + 16)]
    axis = "Times the peer's speed (logarithmic scale)"
    shapes.append(text((LEFT + RIGHT) / 2, bottom + 36, axis, "middle"))

    y, even = TOP, x_of(1)
    for work, bars in groups.items():
        shapes.append(text(12, y + 11, work, bold=True))
        for workload, ratio, peer in bars:
            x, colour = x_of(ratio), AHEAD if ratio >= 1 else BEHIND
            outline = f"M{even:.1f} {y}H{x:.1f}v{BAR}H{even:.1f}z"
            shapes += [
                text(LEFT - 6, y + 11, workload, "end"),
                f'<path d="{outline}" fill="{colour}"/>',
                text(max(x, even) + 5, y + 11, f"{ratio:.1f}× {peer}"),
            ]
            y += PITCH
        y += GAP

    size = f'width="{WIDTH}" height="{bottom + 50}"'
    style = f'font-family="sans-serif" font-size="12" fill="{INK}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>'
    return "\n".join([opening, f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])
