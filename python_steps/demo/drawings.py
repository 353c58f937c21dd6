"""The kinds of page in the demo. Seven kinds in two themes give the clustering fourteen looks to find."""

import math
from typing import NamedTuple

from python_steps.demo.canvas import Canvas


class Content(NamedTuple):
    name: str
    heading: str
    sentences: list[str]
    values: dict[str, int]  # by region, each under 100


class Theme(NamedTuple):
    paper: str
    ink: str
    tint: str
    accents: tuple[str, ...]


THEMES = [
    Theme("white", "#1a1a1a", "#e3ebf5", ("#1f5fa8", "#4f93d1", "#8fbce3", "#12375f")),
    Theme("#1c1f26", "#f2f2f2", "#363b47", ("#e8793a", "#d94f4f", "#d9a520", "#9b6fd1")),
]


def titled(width: int, height: int, content: Content, theme: Theme, font: str = "bold") -> Canvas:
    canvas = Canvas(width, height, theme.paper)
    canvas.text(30, 44, content.name, 24, theme.ink, font)
    canvas.text(30, 72, content.heading, 17, theme.ink)
    return canvas


def report(content: Content, theme: Theme) -> Canvas:
    canvas = titled(420, 560, content, theme, "serif")
    canvas.line([(30, 88), (390, 88)], theme.accents[0], 2)
    for at, sentence in enumerate(content.sentences):
        canvas.text(30, 124 + 140 * at, sentence, 17, theme.ink, "serif")
        for line, value in enumerate(content.values.values()):
            canvas.box(30, 142 + 140 * at + 20 * line, 360 - value * (line % 2), 8, theme.tint)
    return canvas


def table(content: Content, theme: Theme) -> Canvas:
    canvas = titled(440, 320, content, theme)
    for at, (region, value) in enumerate(content.values.items()):
        top = 100 + 48 * at
        canvas.box(30, top, 380, 48, theme.paper if at % 2 else theme.tint)
        canvas.line(
            [(220, top), (30, top), (30, top + 48), (410, top + 48), (410, top), (220, top), (220, top + 48)],
            theme.ink,
        )
        canvas.text(46, top + 30, region, 17, theme.ink)
        canvas.text(330, top + 30, f"{value * 137:,}", 17, theme.ink)
    return canvas


def bar_chart(content: Content, theme: Theme) -> Canvas:
    canvas = titled(480, 380, content, theme)
    for at, (region, value) in enumerate(content.values.items()):
        canvas.box(60 + 100 * at, 330 - 2.3 * value, 64, 2.3 * value, theme.accents[at])
        canvas.text(68 + 100 * at, 354, region, 15, theme.ink)
    canvas.line([(40, 95), (40, 330), (450, 330)], theme.ink)
    return canvas


def line_chart(content: Content, theme: Theme) -> Canvas:
    canvas = titled(520, 340, content, theme)
    for y in range(100, 301, 40):
        canvas.line([(40, y), (490, y)], theme.tint)
    for at, (region, value) in enumerate(content.values.items()):
        points = [(40 + 50 * step, 280 - 1.6 * value + 18 * math.sin(step * value)) for step in range(10)]
        canvas.line(points, theme.accents[at], 3)
        canvas.text(60 + 110 * at, 324, region, 15, theme.accents[at])
    return canvas


def pie_chart(content: Content, theme: Theme) -> Canvas:
    canvas = titled(460, 380, content, theme)
    start, total = 0.0, sum(content.values.values())
    for at, (region, value) in enumerate(content.values.items()):
        angles = [start + math.tau * value / total * step / 40 for step in range(41)]
        arc = [(160 + 125 * math.sin(angle), 230 - 125 * math.cos(angle)) for angle in angles]
        canvas.shape([(160, 230), *arc], theme.accents[at])
        canvas.box(310, 160 + 36 * at, 16, 16, theme.accents[at])
        canvas.text(334, 174 + 36 * at, f"{region} {value / total:.0%}", 15, theme.ink)
        start = angles[-1]
    return canvas


def slide(content: Content, theme: Theme) -> Canvas:
    canvas = Canvas(560, 315, theme.paper)
    canvas.box(0, 0, 560, 104, theme.accents[0])
    canvas.text(30, 48, content.name, 30, "white", "bold")
    canvas.text(30, 82, content.heading, 19, "white")
    for at, sentence in enumerate(content.sentences):
        canvas.box(36, 148 + 48 * at, 10, 10, theme.accents[1])
        canvas.text(60, 160 + 48 * at, sentence, 19, theme.ink)
    return canvas


def flow_chart(content: Content, theme: Theme) -> Canvas:
    canvas = titled(400, 480, content, theme)
    for at, (region, value) in enumerate(content.values.items()):
        top, middle = 105 + 92 * at, 150 + value
        if at:
            canvas.line([(200, top - 40), (200, top - 10)], theme.ink, 2)
            canvas.shape([(192, top - 12), (208, top - 12), (200, top)], theme.ink)
        canvas.box(middle - 80, top, 160, 52, theme.accents[at])
        canvas.text(middle - 44, top + 32, f"{region}: {value}", 18, "white", "bold")
    return canvas


LOOKS = [
    (draw, theme) for draw in (report, table, bar_chart, line_chart, pie_chart, slide, flow_chart) for theme in THEMES
]
