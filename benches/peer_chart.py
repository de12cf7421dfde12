"""Draws peers.py's speeds as horizontal bars on a logarithmic scale, in SVG."""

import math
from html import escape

WIDTH, LEFT, RIGHT, TOP = 760, 250, 690, 58
BAR, PITCH, GAP = 13, 17, 14
OURS, THEIRS, RULE, INK = "#1f6fb5", "#aab2bb", "#e1e4e8", "#24292f"


def text(
    x: float, y: float, words: str, anchor: str = "start", bold: bool = False
) -> str:
    style = f'text-anchor="{anchor}"' + (' font-weight="bold"' if bold else "")
    return f'<text x="{x:.1f}" y="{y}" {style}>{escape(words)}</text>'


def draw(groups: dict[str, dict[str, float]]) -> str:
    """One group of bars for each workload. The first speed of each is gridmill's."""
    every_speed = [speed for speeds in groups.values() for speed in speeds.values()]
    low = math.floor(math.log10(min(every_speed) / 1.5))
    high = math.ceil(math.log10(max(every_speed)))
    bottom = TOP + PITCH * len(every_speed) + GAP * (len(groups) - 1)

    def x_of(speed: float) -> float:
        return LEFT + (RIGHT - LEFT) * (math.log10(speed) - low) / (high - low)

    title = "Speed on one core: gridmill with parsing, its peers on parsed arrays"
    shapes = [text(WIDTH / 2, 24, title, "middle", bold=True)]
    for power in range(low, high + 1):
        x, tick = x_of(10.0**power), f"{10.0**power:,g}"
        shapes.append(f'<path d="M{x:.1f} {TOP - 4}V{bottom}" stroke="{RULE}"/>')
        shapes += [text(x, y, tick, "middle") for y in (TOP - 10, bottom + 16)]
    axis = "MB of input a second (logarithmic scale; longer is faster)"
    shapes.append(text((LEFT + RIGHT) / 2, bottom + 36, axis, "middle"))

    y = TOP
    for workload, speeds in groups.items():
        shapes.append(text(12, y + 11, workload, bold=True))
        for index, (name, speed) in enumerate(speeds.items()):
            x, is_ours = x_of(speed), index == 0
            figure = f"{speed:,.0f}" if speed >= 10 else f"{speed:.1f}"
            colour = OURS if is_ours else THEIRS
            shapes += [
                text(LEFT - 6, y + 11, name, "end"),
                f'<path d="M{LEFT} {y}H{x:.1f}v{BAR}H{LEFT}z" fill="{colour}"/>',
                text(x + 5, y + 11, figure, bold=is_ours),
            ]
            y += PITCH
        y += GAP

    size = f'width="{WIDTH}" height="{bottom + 50}"'
    style = f'font-family="sans-serif" font-size="12" fill="{INK}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" {size} {style}>'
    return "\n".join([opening, f'<rect {size} fill="white"/>', *shapes, "</svg>\n"])
