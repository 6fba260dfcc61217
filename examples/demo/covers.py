"""Paints an album's cover."""

import io
import math
import random
from collections.abc import Callable

from PIL import Image, ImageDraw, ImageFont
from score import Album

# Drawn large and scaled down, for smooth edges.
CANVAS = 1800
SIZE = 600
Canvas = ImageDraw.ImageDraw
Colour = tuple[int, ...]


def blend(start: Colour, end: Colour, share: float) -> Colour:
    return tuple(round(a + (b - a) * share) for a, b in zip(start, end, strict=True))


def sky(canvas: Canvas, top: Colour, horizon: Colour) -> None:
    for y in range(CANVAS):
        canvas.line([(0, y), (CANVAS, y)], blend(top, horizon, min(y / 1200, 1) ** 1.6))


def disc(canvas: Canvas, x: float, y: float, radius: float, colour: Colour) -> None:
    canvas.ellipse([x - radius, y - radius, x + radius, y + radius], colour)


def glow(canvas: Canvas, x: float, y: float, radius: float, colour: Colour) -> None:
    for ring in (2.0, 1.6, 1.27):
        disc(canvas, x, y, radius * ring, (*colour, 20))
    disc(canvas, x, y, radius, colour)


def specks(canvas: Canvas, chance: random.Random, count: int, depth: int, largest: float) -> None:
    for _ in range(count):
        x, y = chance.uniform(0, CANVAS), chance.uniform(480, depth)
        disc(canvas, x, y, chance.uniform(2, largest), (255, 255, 255, chance.randint(90, 230)))


def fill_below(canvas: Canvas, outline: list[tuple[float, float]], colour: Colour) -> None:
    canvas.polygon([*outline, (CANVAS, CANVAS), (0, CANVAS)], colour)


def wave(level: float, height: float, length: float, shift: float) -> list[tuple[float, float]]:
    return [(x, level + height * math.sin(x / length + shift)) for x in range(0, CANVAS + 1, 6)]


def moon(canvas: Canvas, chance: random.Random) -> None:
    light = (250, 240, 205)
    sky(canvas, (10, 16, 46), (40, 92, 130))
    specks(canvas, chance, 70, 1100, 4.5)
    glow(canvas, 1220, 860, 170, light)
    for row in range(6):
        fill_below(
            canvas,
            wave(1230 + row * 100, 6 + row * 6, 50 + row * 18, row * 2),
            blend((24, 70, 108), (6, 14, 38), row / 5),
        )
    for row in range(12):
        x, y, reach = 1220 + chance.uniform(-35, 35), 1260 + row * 40, chance.uniform(90, 160) - row * 6
        canvas.rounded_rectangle([x - reach, y, x + reach, y + 10], 5, (*light, 210 - row * 15))


def sun(canvas: Canvas, chance: random.Random) -> None:
    sky(canvas, (196, 62, 58), (252, 190, 98))
    glow(canvas, 620, 1060, 260, (255, 238, 186))
    for row in range(5):
        outline = wave(1180 + row * 125, 70, chance.uniform(240, 380), 2.6 + row * 2.2)
        fill_below(canvas, outline, blend((226, 112, 66), (66, 26, 58), row / 4))


def peaks(canvas: Canvas, chance: random.Random) -> None:
    sky(canvas, (38, 74, 104), (240, 204, 196))
    for row in range(4):
        level, stride = 980 + row * 210, 225 + row * 40
        outline = [
            (float(x), level + (-1) ** (index + row) * chance.uniform(40, 150))
            for index, x in enumerate(range(0, CANVAS + stride, stride))
        ]
        fill_below(canvas, outline, blend((244, 246, 250), (30, 62, 92), row / 3))
    specks(canvas, chance, 170, CANVAS, 8)


SCENES: dict[str, Callable[[Canvas, random.Random], None]] = {"moon": moon, "sun": sun, "peaks": peaks}


def paint(album: Album) -> bytes:
    """Returns a JPEG."""
    image = Image.new("RGB", (CANVAS, CANVAS))
    canvas = ImageDraw.Draw(image, "RGBA")
    SCENES[album.cover](canvas, random.Random(album.year))
    ink = (255, 248, 235)
    canvas.text((130, 130), " ".join(album.artist.upper()), ink, ImageFont.truetype("DejaVuSans.ttf", 52))
    canvas.text((122, 220), album.title, ink, ImageFont.truetype("DejaVuSerif.ttf", 168))
    file = io.BytesIO()
    image.reduce(CANVAS // SIZE).save(file, "JPEG", quality=88, optimize=True)
    return file.getvalue()
