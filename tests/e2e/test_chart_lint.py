"""`pratique lint` on the chart's values, and on what the chart renders."""

import json

import pytest
import yaml
from harness import pratique, write_yaml
from release import CHART, helm

VALUES = """\
replicaCount: 3
settings:
  workload-image-tag:
    exceptions:
    - names: [web]
      rules: [untagged]
  defaultAction: warn
  as-map: {action: deny}
  removed: null
enable: [fleet]
policies:
  text: |
    # Ours.
    ---
    apiVersion: pratique/v1
    kind: Policy
    metadata: {name: as-text}
    spec:
      matchConstraints: {resourceRules: [workloads]}
      validations:
      - name: named
        expression: object.metadata.name != 'text'
  map:
    apiVersion: pratique/v1
    kind: Policy
    metadata: {name: as-map}
    spec:
      matchConstraints: {resourceRules: [workloads]}
      validations:
      - name: named
        expression: object.metadata.name != 'map'
"""
IN_EXPRESSIONS = [
    ("object.metadata.name != 'text'", "objekt.metadata.name != 'text'"),
    ("object.metadata.name != 'map'", "objekt.metadata.name != 'map'"),
]
IN_SETTINGS = [("[untagged]", "[untaged]"), ("defaultAction: warn", "defaultAction: wran"), ("as-map: {", "as-mop: {")]
SAVED = {
    "plain": VALUES,
    "Windows": "\ufeff" + VALUES.replace("\n", "\r\n"),
    "JSON": json.dumps(yaml.safe_load(VALUES)),
}


def lint(folder, text):
    (folder / "given.yaml").write_bytes(text.encode())
    done = pratique("lint", "--output", "json", "given.yaml", cwd=folder)
    return done.returncode, json.loads(done.stdout)["problems"]


def line_of(text, part):
    return text[: text.index(part)].count("\n") + 1


def rendered(text):
    done = helm("template", yaml.safe_load(text))
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.parametrize("name", SAVED)
def test_sound_values_are_clean(name, tmp_path):
    assert lint(tmp_path, SAVED[name]) == (0, [])


@pytest.mark.parametrize(("right", "wrong"), IN_EXPRESSIONS + IN_SETTINGS)
def test_a_mistake_in_the_values_is_reported_at_its_line(right, wrong, tmp_path):
    text = VALUES.replace(right, wrong)
    status, problems = lint(tmp_path, text)
    assert (status, [(each["file"], each["line"]) for each in problems]) == (1, [("given.yaml", line_of(text, wrong))])


def test_a_column_in_a_block_is_that_of_the_values_file(tmp_path):
    _, (problem,) = lint(tmp_path, VALUES.replace(*IN_EXPRESSIONS[0]))
    assert problem["column"] == len("        expression: o")


@pytest.mark.parametrize(("right", "wrong"), [("[fleet]", "[fleets]"), ("replicaCount: 3", "shippedPolicies: false")])
def test_what_the_values_load_and_enable_counts(right, wrong, tmp_path):
    assert lint(tmp_path, VALUES.replace(right, wrong))[0] == 1


@pytest.mark.parametrize(("right", "wrong"), IN_EXPRESSIONS)
def test_a_mistake_in_rendered_output_is_reported_at_its_line(right, wrong, tmp_path):
    text = rendered(VALUES.replace(right, wrong))
    status, problems = lint(tmp_path, text)
    assert (status, [each["line"] for each in problems]) == (1, [line_of(text, wrong)])


def test_values_that_change_no_policy_are_clean(tmp_path):
    for file in (CHART / "values.yaml", write_yaml(tmp_path / "values-prod.yaml", {"replicaCount": 3})):
        done = pratique("lint", file)
        assert done.returncode == 0, done.stdout + done.stderr


def test_rendered_output_can_be_piped_in():
    done = pratique("lint", "--strict", "-", stdin=rendered(VALUES))
    assert done.returncode == 0, done.stdout + done.stderr
