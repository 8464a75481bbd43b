"""Figures as Markdown and SVG, and their place in the docs."""

import os
import platform
import re
from collections.abc import Sequence
from html import escape
from pathlib import Path

from harness import run

BEGIN, END = "<!-- begin figures -->", "<!-- end figures -->"


def table(title: str, header: Sequence[str], rows: Sequence[Sequence[str]], text_columns: int = 1) -> str:
    rule = ["---" if index < text_columns else "--:" for index in range(len(header))]
    return f"### {title}\n\n" + "".join(f"| {' | '.join(row)} |\n" for row in [header, rule, *rows])


def last_version(text: str) -> str:
    return re.findall(r"\d+\.\d+\.\d+", text)[-1]


def machine() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    tools = {
        "Go": ["go", "env", "GOVERSION"],
        "kube-apiserver": ["kube-apiserver", "--version"],
        "Kyverno": ["kyverno", "version"],
        "conftest on OPA": ["conftest", "--version"],
    }
    versions = [f"{name} {last_version(run(*command, check=True).stdout)}" for name, command in tools.items()]
    cpus = f"{len(os.sched_getaffinity(0))} CPUs ({model[1] if model else platform.machine()})"
    return f"{cpus}, Linux, with {', '.join(versions)}"


def chart(groups: dict[str, dict[str, float]], highlighted: Sequence[str]) -> str:
    """Bars of microseconds, all on one scale."""
    left, width, step = 230, 420, 24
    largest = max(value for bars in groups.values() for value in bars.values())
    parts, y = ['<text x="16" y="26" font-weight="bold">Server CPU per review (less is better)</text>'], 34
    for title, bars in groups.items():
        y += step
        parts.append(f'<text x="16" y="{y}" fill="#555">{escape(title)}</text>')
        for name, value in bars.items():
            y += step
            length, colour = value / largest * width, "#1f6feb" if name in highlighted else "#a8b1bb"
            parts += [
                f'<text x="{left - 8}" y="{y}" text-anchor="end">{escape(name)}</text>',
                f'<rect x="{left}" y="{y - 14}" width="{length:.1f}" height="18" fill="{colour}"/>',
                f'<text x="{left + length + 6:.1f}" y="{y}">{value:.0f} µs</text>',
            ]
        y += 8
    size = f'width="{left + width + 80}" height="{y + 12}"'
    start = f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="13">'
    return "\n".join([start, '<rect width="100%" height="100%" fill="#fff"/>', *parts, "</svg>\n"])


def replace_figures(page: Path, figures: str) -> None:
    before, rest = page.read_text().split(BEGIN)
    page.write_text(f"{before}{BEGIN}\n{figures}{END}{rest.split(END)[1]}")
