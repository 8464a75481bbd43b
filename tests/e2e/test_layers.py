"""Each folder of webhook/ includes only itself and the folders before it."""

import re
from pathlib import Path

WEBHOOK = Path(__file__).resolve().parents[2] / "webhook"
LAYERS = re.findall(r"^add_layer\((\w+)", (WEBHOOK / "CMakeLists.txt").read_text(), re.MULTILINE)


def includes(pattern):
    for source in WEBHOOK.rglob("*.[ch]"):
        for included in re.findall(pattern, source.read_text(), re.MULTILINE):
            yield source.relative_to(WEBHOOK), included


def test_no_folder_includes_a_later_one():
    found = list(includes(r'^#include "(\w+)/'))
    assert found
    assert [(source, layer) for source, layer in found if LAYERS.index(layer) > LAYERS.index(source.parts[0])] == []


def test_h2o_stays_behind_one_module():
    assert {source.parent.as_posix() for source, _ in includes(r"^#include <(h2o)")} == {"server/http"}
