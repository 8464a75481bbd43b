"""The real `kyverno apply` and `pratique check` judge the same objects with the same policies, and agree."""

import json

from cluster import resource
from harness import pod, run, write_yaml
from imported import exception, findings, kyverno, match, named, says, workload
from vap import config_map

DIGEST = "sha256:" + "0123456789abcdef" * 4
NO_AUTOGEN = {"podControllers": {"controllers": []}}
OWNED = "'owner' in object.metadata.?labels.orValue({})"
TIER = "object.metadata.labels.tier == 'web'"
PINNED = "object.spec.containers.all(c, string(c.image) in exceptions.allowedImages || !c.image.endsWith(':latest'))"

POLICIES = [
    kyverno("every-controller", OWNED),
    kyverno("two-controllers", OWNED, autogen={"podControllers": {"controllers": ["cronjobs", "statefulsets"]}}),
    kyverno("no-controller", OWNED, autogen=NO_AUTOGEN),
    kyverno("two-resources", OWNED, matchConstraints=match("pods", "services")),
    kyverno("selected", OWNED, matchConstraints=match("pods", objectSelector={"matchLabels": {"tier": "db"}})),
    kyverno("empty-selector", OWNED, matchConstraints=match("pods", objectSelector={})),
    kyverno("updates-only", "false", matchConstraints=match("pods", operations=["UPDATE"])),
    kyverno("message-rewritten", {"expression": "false", "message": "see object.spec and oldObject.metadata"}),
    kyverno("optional-not-rewritten", "object.?spec.?containers.hasValue()"),
    kyverno("first-failure", OWNED, "object.spec.containers[0].image != 'web:latest'", "false"),
    kyverno("error", TIER),
    kyverno("error-not-ignored", TIER, failurePolicy="Ignore"),
    kyverno("condition-error", "false", matchConditions=named(tier=TIER)),
    kyverno("condition-error-ignored", "false", matchConditions=named(tier=TIER), failurePolicy="Ignore"),
    kyverno("false-outweighs-error", "false", matchConditions=named(tier=TIER, owned=OWNED)),
    kyverno("lazy", f"!({OWNED}) || variables.tier", variables=named(never="object.nothing", tier=TIER)),
    kyverno("no-old-object", "has(oldObject.spec) || oldObject.?metadata.hasValue()", autogen=NO_AUTOGEN),
    kyverno("plain-or-value", "object.spec.containers.orValue([]).size() == 2"),
    kyverno("held-optional", "variables.all.?owner.hasValue()", variables=named(all="object.metadata.?labels")),
    kyverno("skipped", PINNED),
    kyverno("more-images", PINNED),
    kyverno("more-values", says("exceptions.allowedValues.sort().join(',') + '.'")),
    kyverno("own-settings", "resource.Get('v1', 'configmaps', request.namespace, 'settings').data.open == 'yes'"),
    kyverno("listed", says("string(size(resource.List('v1', 'configmaps', request.namespace).items))")),
]
EXCEPTIONS = [
    exception("by-name", "skipped", "object.metadata.name == 'latest' && object.kind != 'Job'"),
    exception("other-kind", "every-controller", kind="ImageValidatingPolicy"),
    exception("image", "more-images", "object.kind == 'Deployment'", images=["web:latest"]),
    exception("always", "more-values", allowedValues=["a"]),
    exception("in-shop", "more-values", "object.metadata.namespace == 'shop'", allowedValues=["b", "c"]),
]
FACTS = [config_map("settings", "default", open="no"), config_map("other", "default"), config_map("other", "shop")]
PODS = [
    pod("web:1", "plain"),
    pod("web:latest", "latest", labels={"owner": "ops"}),
    pod("web:1", "front", "shop", labels={"owner": "ops", "tier": "web"}),
    pod("web:1", "store", "shop", labels={"tier": "db"}),
]
CONTROLLERS = ["Deployment", "StatefulSet", "DaemonSet", "ReplicaSet", "Job", "CronJob", "ReplicationController"]

IMAGES = ["nginx", "docker.io/nginx:1", "index.docker.io/acme/web", "localhost/web", "localhost:5000/web:1", "ab__-c"]
IMAGES += [f"a.example/web@{DIGEST}", f"a.example/web:1@{DIGEST}", "Up.example/web", "web:-x"]
NO_IMAGES = ["", "a", "A/b", "web:", "web@sha256:12", "web:a b", "a.example/b"]
PARTS = "[i.registry(), i.repository(), i.tag(), i.digest(), i.identifier(), string(i.containsDigest())].join('|')"
EXPRESSIONS = [
    *(f"cel.bind(i, image('{image}'), {PARTS})" for image in IMAGES),
    *(f"string(isImage('{image}'))" for image in IMAGES[:2] + NO_IMAGES),
    "parseImageReference('web').tag()",
    *(
        f"cel.bind(a, parseServiceAccount('{user}'), a.Namespace + '|' + a.Name)"
        for user in ("system:serviceaccount:shop:robot", "system:serviceaccount:a:b:c", "system:serviceaccount:a", "al")
    ),
    """string(type(json.unmarshal('{"a": [1]}').a[0]) == double)""",
    """string(json.unmarshal('{"a": null, "b": "x"}').b)""",
    "string(yaml.parse('a: [x, z]').a[1])",
    "string(type(yaml.parse('a: 1').a) == double)",
    "md5('a') + sha1('a') + sha256('')",
    "string(time.now() > timestamp('2025-01-01T00:00:00Z'))",
    "string(base64.decode('YQ==')) + string(math.greatest(1, 2)) + [2, 1].sort().map(n, string(n)).join()",
    "'%s has %d'.format([['a', 'b'].join(), 2])",
]


def by_kyverno(folder, policies, objects, exceptions=(), facts=()):
    """The result and the message of each policy that fails for an object."""
    command = ["kyverno", "apply", write_yaml(folder / "kyverno.yaml", *policies)]
    command += ["--resource", write_yaml(folder / "objects.yaml", *objects)]
    if exceptions:
        command += ["--exception", write_yaml(folder / "exceptions.yaml", *exceptions)]
    if facts:
        context = resource("cli.kyverno.io/v1alpha1", "Context", "facts", spec={"resources": list(facts)})
        command += ["--context-file", write_yaml(folder / "context.yaml", context).name]
    done = run(*command, "--policy-report", "--output-format", "json", cwd=folder, timeout=600)
    reports = [json.loads(line) for line in done.stdout.splitlines() if line.startswith('{"')]
    assert reports, done.stdout + done.stderr
    return {
        (each["policy"], subject["kind"], subject["name"]): each["message"] if each["result"] == "fail" else "an error"
        for report in reports
        for each in report["results"]
        for subject in each["resources"]
        if each["result"] in ("fail", "error")
    }


def by_pratique(folder, policies, objects, exceptions=(), facts=()):
    found = findings(folder, [*policies, *exceptions], *objects, facts=facts)
    results = {
        (each["policy"], each["kind"], each["name"]): (
            "an error" if "could not be evaluated" in each["message"] else each["message"]
        )
        for each in found
        if each["action"] == "deny"
    }
    assert len(results) == sum(each["action"] == "deny" for each in found), "a policy ends at its first failure"
    return results


def test_policies_give_the_same_results_and_messages(tmp_path):
    objects = PODS + [workload(kind, each, owner="outside") for kind in CONTROLLERS for each in PODS]
    theirs = by_kyverno(tmp_path, POLICIES, objects, EXCEPTIONS, FACTS)
    assert {policy for policy, _, _ in theirs} == {each["metadata"]["name"] for each in POLICIES} - {"updates-only"}
    assert by_pratique(tmp_path, POLICIES, objects, EXCEPTIONS, FACTS) == theirs


def test_functions_give_the_same_values(tmp_path):
    policies = [kyverno(f"p{index}", says(each), autogen=NO_AUTOGEN) for index, each in enumerate(EXPRESSIONS)]

    def values(judge):
        return {EXPRESSIONS[int(name[1:])]: text for (name, _, _), text in judge(tmp_path, policies, [pod()]).items()}

    theirs = values(by_kyverno)
    assert len(theirs) == len(EXPRESSIONS)
    assert values(by_pratique) == theirs
