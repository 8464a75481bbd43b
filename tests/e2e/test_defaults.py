"""What policies see of a manifest offline is what a real API server shows them."""

import copy
import functools
import json
import random
from collections.abc import Iterator

import pytest
import yaml
from cluster import Cluster, resource, start_cluster
from harness import DATA, pod, pratique

MANIFESTS = list(yaml.safe_load_all((DATA / "defaults.yaml").read_text()))
CLUSTER_SCOPED = {"Namespace", "ClusterRole", "ClusterRoleBinding", "StorageClass"}
ADDRESS = {("apiVersion",), ("kind",), ("metadata",), ("metadata", "namespace")}
# The server throws these away: the first on a CREATE, the rest while their feature gates are off.
DISCARDED = {"deletionGracePeriodSeconds", "fileKeyRef", "clusterTrustBundle", "podCertificate"}
ZERO = {"string": "", "boolean": False, "integer": 0, "array": [], "object": {}}

each_manifest = pytest.mark.parametrize(
    "manifest", MANIFESTS, ids=lambda m: f"{m['kind']}-{m['metadata'].get('name', 'generated')}"
)


def placed(manifest: dict) -> dict:
    manifest = copy.deepcopy(manifest)
    if manifest["kind"] not in CLUSTER_SCOPED:
        manifest["metadata"]["namespace"] = "default"
    return manifest


def evaluate(expression: str, manifest: dict) -> object:
    done = pratique("eval", "--object", "-", "--output", "json", expression, stdin=json.dumps(manifest), check=True)
    return json.loads(done.stdout)


def comparable(result: dict, manifest: dict) -> dict:
    """Masks the values that a cluster draws or allocates, keeping whether each is there."""
    text = json.dumps(result).replace(result["metadata"]["uid"], "UID")
    if not manifest["metadata"].get("name"):
        text = text.replace(result["metadata"]["name"], "NAME")
    result = json.loads(text)
    for key in ("creationTimestamp", "managedFields"):
        result["metadata"].pop(key, None)
    if result["kind"] == "Service":
        for owner in [result["spec"], *result["spec"].get("ports", [])]:
            owner |= {key: "PORT" for key in ("nodePort", "healthCheckNodePort") if key in owner}
    return result


def differences(ours: object, theirs: object, path: str = "") -> list[str]:
    if isinstance(ours, dict) and isinstance(theirs, dict):
        pairs = [(f"{path}.{key}", ours.get(key, "<absent>"), theirs.get(key, "<absent>")) for key in ours | theirs]
    elif isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        pairs = [(f"{path}[{index}]", *pair) for index, pair in enumerate(zip(ours, theirs, strict=True))]
    else:
        return [] if (type(ours), ours) == (type(theirs), theirs) else [f"{path}: {ours!r}, server {theirs!r}"]
    return [line for place, a, b in pairs for line in differences(a, b, place)]


def compare(manifest: dict, stored: dict) -> list[str]:
    return differences(comparable(evaluate("object", manifest), manifest), comparable(stored, manifest))


@each_manifest
def test_a_manifest_gets_the_servers_defaults(cluster: Cluster, manifest: dict):
    manifest = placed(manifest)
    reply = cluster.dry_run(manifest)
    assert reply.ok, reply.message
    assert compare(manifest, reply.json) == []


@each_manifest
def test_a_stored_object_stays_as_it_is(cluster: Cluster, manifest: dict):
    stored = cluster.dry_run(placed(manifest)).json
    assert differences(evaluate("object", stored), stored) == []


@pytest.mark.parametrize(
    "manifest",
    [
        resource("defaults.example.com/v1", "Gadget", "a", "default"),
        resource("policy/v1", "PodDisruptionBudget", "a", "default"),
        resource("scheduling.k8s.io/v1", "PriorityClass", "a"),
        resource("discovery.k8s.io/v1", "EndpointSlice", "a", "default", addressType="IPv4"),
        resource("coordination.k8s.io/v1", "Lease", "a", "default"),
        resource("v1", "LimitRange", "a", "default"),
    ],
    ids=lambda manifest: manifest["kind"],
)
def test_other_kinds_get_the_servers_metadata(cluster: Cluster, manifest: dict):
    cluster.define("defaults.example.com/v1", "Gadget")
    reply = cluster.dry_run(manifest)
    assert reply.ok, reply.message
    assert [line for line in compare(manifest, reply.json) if line.startswith(".metadata")] == []


@functools.cache
def schemas(cluster: Cluster, api_version: str) -> dict:
    prefix = "apis" if "/" in api_version else "api"
    return cluster.request("GET", f"/openapi/v3/{prefix}/{api_version}").json["components"]["schemas"]


def resolve(known: dict, schema: dict) -> tuple[str, dict]:
    name = schema.get("allOf", [schema])[0].get("$ref", "").rpartition("/")[2]
    return name, known.get(name, schema)


def zeroed_fields(known: dict, schema: dict, node: object, path: tuple, seen: set) -> Iterator[tuple[tuple, object]]:
    """For each struct that `node` holds, and is not in `seen`: each field's path, with each of its empty values."""
    name, schema = resolve(known, schema)
    if isinstance(node, list):
        for index, item in enumerate(node):
            yield from zeroed_fields(known, schema["items"], item, (*path, index), seen)
    elif isinstance(node, dict) and "properties" in schema:
        for key, field in schema["properties"].items():
            if (name, key) not in seen:
                seen.add((name, key))
                _, target = resolve(known, field)
                types = [choice["type"] for choice in target.get("oneOf", [target]) if choice.get("type") in ZERO]
                yield from (((*path, key), value) for value in [None, *(ZERO[each] for each in types)])
            yield from zeroed_fields(known, field, node.get(key), (*path, key), seen)


def with_value(manifest: dict, path: tuple, value: object) -> dict:
    changed = json.loads(json.dumps(manifest))
    functools.reduce(lambda node, key: node[key], path[:-1], changed)[path[-1]] = value
    return changed


def test_every_field_may_be_written_empty(cluster: Cluster):
    """Whether false, 0, "", [], {} and null survive differs by field, so each that the schema lists is tried."""
    seen, wrong, accepted = set(), {}, 0
    for manifest in map(placed, MANIFESTS):
        known = schemas(cluster, manifest["apiVersion"])
        root = {"$ref": next(name for name in known if name.endswith("v1." + manifest["kind"]))}
        for path, value in zeroed_fields(known, root, manifest, (), seen):
            if path in ADDRESS or path[-1] in DISCARDED:
                continue
            changed = with_value(manifest, path, value)
            reply = cluster.dry_run(changed)
            accepted += reply.ok
            for line in compare(changed, reply.json) if reply.ok else []:
                wrong.setdefault(line, f"{manifest['kind']} with {path[-1]}: {value!r}")
    assert not wrong, "\n".join(f"{cause}: {line}" for line, cause in wrong.items())
    assert accepted > 500


def test_quantities_get_their_canonical_form(cluster: Cluster):
    chance = random.Random(34)
    suffixes = ["", "n", "u", "m", "k", "M", "G", "T", "Ki", "Mi", "Gi", "Ti", "e3", "e-2", "E6", "e+1"]
    wholes = ["0", "1", "+1", "01", "5", "12", "100", "1000", "1024", "1536", "2048", "999999", "1000000"]
    fractions = ["", "", ".", ".0", ".1", ".5", ".25", ".500", ".001", ".0001", ".123456789"]
    amounts = [0, 1, 1000, 0.5, 0.1, 1.25, 0.0001, 1073741824, ".5", " 1 ", "1Ei", "8Ei", "1E", "1P", "1Pi", None]
    amounts += [chance.choice(wholes) + chance.choice(fractions) + chance.choice(suffixes) for _ in range(1000)]
    manifest = pod()
    manifest["spec"]["containers"] = [
        {"name": f"c{index}", "image": "web:1", "resources": {"requests": {"cpu": amount}}}
        for index, amount in enumerate(amounts)
    ]
    reply = cluster.dry_run(manifest)
    assert reply.ok, reply.message
    ours = evaluate("object.spec.containers.map(c, c.resources.requests.cpu)", manifest)
    theirs = [container["resources"]["requests"]["cpu"] for container in reply.json["spec"]["containers"]]
    assert [row for row in zip(amounts, ours, theirs, strict=True) if row[1] != row[2]] == []


def test_every_built_in_kind_has_its_resource_and_scope():
    with start_cluster("--runtime-config=api/all=true") as cluster:
        groups = cluster.request("GET", "/apis").json["groups"]
        paths = ["/api/v1", *(f"/apis/{version['groupVersion']}" for group in groups for version in group["versions"])]
        listings = [cluster.request("GET", path).json for path in paths]
    served = [(each["groupVersion"], row) for each in listings for row in each["resources"] if "/" not in row["name"]]
    assert len(served) > 60
    for api_version, row in served:
        # Only for a kind known to be cluster-scoped is a namespace that the manifest names ignored.
        named = {"apiVersion": api_version, "kind": row["kind"], "metadata": {"name": "a", "namespace": "shop"}}
        unnamed = named | {"metadata": {"name": "a"}}
        question = "[request.resource.resource, request.?namespace.orValue('')]"
        expected = ["shop", "default"] if row["namespaced"] else ["a" if row["kind"] == "Namespace" else ""] * 2
        assert [evaluate(question, named), evaluate(question, unnamed)] == [[row["name"], ns] for ns in expected], row


@pytest.mark.parametrize("image", ["", None])
def test_an_empty_image_stays_for_the_policies_to_find(image: str | None):
    assert evaluate("object.spec.containers[0].image", pod(image)) == image
