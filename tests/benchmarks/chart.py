#!/usr/bin/env python3
"""Draws the README's chart from the GPU table in docs/performance.md."""

from pathlib import Path

DOCS = Path(__file__).resolve().parents[2] / "docs"
DOOR_TO_DOOR = {
    "door-transpose": "Transpose, 4K",
    "door-turn-scale-overlay": "Turn, scale and overlay, 4K",
    "door-scale": "Scale, 1080p",
    "door-scale-16": "Scale 16 streams",
    "door-wall": "Wall of 16",
    "door-decode-32": "Decode and scale 32",
}
RESIDENT = {
    "overlay": "Overlay",
    "kernel": "A user's kernel",
    "convert": "NV12 to RGBA",
    "scale": "Scale",
    "lanczos": "Scale, Lanczos",
    "tonemap": "Tone map",
    "bwdif": "Deinterlace",
    "box-blur": "Box blur",
    "sobel": "Sobel",
}
LINES = {"Door to door": "", **DOOR_TO_DOOR, "Resident, 4K": "", **RESIDENT}
LEFT, ROW, LONGEST = 200, 22, 370


def main() -> None:
    page = (DOCS / "performance.md").read_text(encoding="utf-8")
    rows = [[cell.strip() for cell in line.split("|")] for line in page.splitlines()]
    ratios = {row[1]: row[5] for row in rows if len(row) > 5}
    unit = int(LONGEST / max(float(ratios[name]) for name in DOOR_TO_DOOR | RESIDENT))
    bottom = ROW * len(LINES) + 10
    parts = ['<rect width="100%" height="100%" fill="white"/>']
    for number, (name, title) in enumerate(LINES.items()):
        y = 10 + ROW * number
        if not title:
            parts.append(f'<text x="8" y="{y + 14}" font-weight="bold">{name}</text>')
            continue
        ratio = float(ratios[name])
        parts += [
            f'<text x="{LEFT - 8}" y="{y + 13}" text-anchor="end">{title}</text>',
            f'<rect x="{LEFT}" y="{y}" width="{ratio * unit:.0f}" height="17" fill="#2f6fb3"/>',
            f'<text x="{LEFT + 3}" y="{y + 13}" fill="white">{ratio:.1f}×</text>',
        ]
    parts += [
        f'<path d="M{LEFT + unit} 4V{bottom}" stroke="#d9480f" stroke-dasharray="4"/>',
        f'<text x="{LEFT + unit}" y="{bottom + 16}" text-anchor="middle">fastest peer</text>',
    ]
    size = f'width="580" height="{bottom + 26}" font-family="sans-serif" font-size="13"'
    svg = [f'<svg xmlns="http://www.w3.org/2000/svg" {size}>', *parts, "</svg>", ""]
    (DOCS / "pictures/ratios.svg").write_text("\n".join(svg), encoding="utf-8")


if __name__ == "__main__":
    main()
