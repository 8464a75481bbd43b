"""Files as people save them, named files, standard input, and input that is bad or huge."""

import json
import os

import pytest
from checking import BAD, GOOD, IMAGE_LINE, Checked, check, kustomization, manifest, write_tree
from harness import ASAN_BINARY, BINARY, TSAN_BINARY, pod, pratique, review

WINDOWS = BAD.replace("\n", "\r\n")
INDENTED = "".join(f"  {line}\n" for line in BAD.splitlines())
FAULTY_JSON = json.dumps(pod("web"), indent=1)
FAULTY_JSON_LINE = FAULTY_JSON[: FAULTY_JSON.index('"image"')].count("\n") + 1
UNQUOTED_COLON = manifest("web:")


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("a.YAML", BAD, 8),
        ("a.Yml", BAD.rstrip(), 8),
        ("a.yaml", WINDOWS.encode("utf-8-sig"), 8),
        ("a.yaml", WINDOWS.encode("utf-16"), 8),
        ("a.yaml", b"\xfe\xff" + WINDOWS.encode("utf-16-be"), 8),
        ("a.yaml", BAD.replace("\n", "\r"), 8),
        ("a.yaml", "---\n---\n# nothing\n---\n" + BAD + "---\n", 12),
        ("a.yaml", "apiVersion: v1\nkind: List\nitems:\n-\n" + INDENTED, 12),
        ("a.yaml", manifest("web:1") + "    image: web\n", 9),
        ("a.yaml", "x: &common {image: web}\n" + BAD.replace("image: web", "<<: *common"), 1),
        ("a.JSON", FAULTY_JSON, FAULTY_JSON_LINE),
        ("a.json", json.dumps(pod()) + "\n" + json.dumps(pod("web")), 2),
        (".hidden.yaml", BAD, 8),
        ("a.yaml", GOOD + "---# joined\n\ufeff" + BAD, 17),
        ("a.yaml", "# pasted\u2028\n" + BAD, 9),
        ("a.yaml", BAD + '    args: [localhost:, "it\\\'s"]\n', 8),
    ],
    ids=range(16),
)
def test_a_fault_is_found_once_at_its_line_however_the_file_is_saved(tmp_path, name, content, line):
    for run in check(tmp_path, {name: content}), Checked(tmp_path, name):
        assert (run.status, run.places("deny")) == (1, [(name, line)])
    assert Checked(tmp_path, "-", stdin=content).places("deny") == [("-", line)]


def test_a_named_file_is_read_whatever_its_name(tmp_path):
    assert check(tmp_path, {"pod.txt": BAD}, "pod.txt").places("deny") == [("pod.txt", IMAGE_LINE)]


def test_a_named_file_and_standard_input_are_judged_as_they_stand(tmp_path):
    files = {
        "pod.yaml": manifest("web", "${IMAGE}", "built"),
        "kustomization.yaml": kustomization(resources=["pod.yaml"], images=[{"name": "web", "newTag": "1"}]),
        "skaffold.yaml": "apiVersion: skaffold/v3\nkind: Config\nbuild: {artifacts: [{image: built}]}\n",
    }
    assert check(tmp_path, files).verdicts == [("pod.yaml", "warn")]
    assert Checked(tmp_path, *files).verdicts == [("pod.yaml", "deny")] * 3
    assert Checked(tmp_path, "-", stdin=files["pod.yaml"]).verdicts == [("-", "deny")] * 3


@pytest.mark.parametrize("name", ["kustomization.yaml", "kustomization.yml", "Kustomization"])
def test_a_kustomization_needs_no_kind(tmp_path, name):
    for run in check(tmp_path, {name: "images:\n- name: web\n  newTag: 1.10\n"}), Checked(tmp_path, name):
        assert run.places("deny") == [(name, 3)]
        assert run.findings[0]["kind"] == "Kustomization"


def test_a_review_is_judged_with_its_old_object(tmp_path):
    files = {"new.json": json.dumps(review(pod("web"))), "old.json": json.dumps(review(pod("web"), pod("web")))}
    assert check(tmp_path, files).verdicts == [("new.json", "deny"), ("old.json", "warn")]


def test_a_review_without_a_request_is_an_error_only_when_named(tmp_path):
    reply = json.dumps({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": {}})
    assert check(tmp_path, {"reply.json": reply, "a.yaml": GOOD}).status == 0
    assert Checked(tmp_path, "reply.json", "a.yaml").status == 2


def test_a_named_document_that_is_no_object_is_a_warning(tmp_path):
    run = check(tmp_path, {"a.yaml": GOOD + "---\n" + BAD.replace("kind", "knid")}, "a.yaml")
    assert (run.status, [(each["level"], each["line"]) for each in run.problems]) == (0, [("warning", 10)])
    assert Checked(tmp_path, "--strict", "a.yaml").status == 1


@pytest.mark.parametrize("content", ["", "# a comment\n", "replicas: 2\n", "[1, 2]\n"])
def test_finding_no_object_is_not_a_pass(tmp_path, content):
    for run in check(tmp_path, {"a.yaml": content}), Checked(tmp_path, "a.yaml"), Checked(tmp_path, "-", stdin=content):
        assert run.status == 2
        assert "no object" in run.stderr


def test_a_missing_file_is_an_error_and_the_rest_are_judged(tmp_path):
    run = check(tmp_path, {"a.yaml": BAD}, "absent.yaml", "a.yaml")
    assert (run.status, run.verdicts) == (2, [("a.yaml", "deny")])
    assert "absent.yaml: error: cannot read" in run.stderr


def test_a_named_template_is_an_error_that_says_how_to_render_it(tmp_path):
    run = check(tmp_path, {"a.yaml": manifest("{{ .Values.image }}")}, "a.yaml")
    assert run.status == 2
    assert "helm template" in run.said_of("a.yaml")


def test_a_file_reached_twice_is_judged_once(tmp_path):
    run = check(tmp_path, {"app/a.yaml": BAD}, ".", "app/", "./app")
    assert (run.verdicts, run.summary["skipped"]) == ([("app/a.yaml", "deny")], 0)


def test_namespace_places_objects_that_name_none(tmp_path):
    files = {"a.yaml": BAD, "b.yaml": manifest("web", namespace="own")}
    run = check(tmp_path, files, ".", "--namespace", "given")
    assert [each["namespace"] for each in run.findings] == ["given", "own"]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_long_stream_keeps_its_line_numbers(tmp_path, newline):
    filler = ("%YAML 1.1\n# next\n---\n" + GOOD + "...\n") * 4000 + ("---\n" + GOOD) * 4000
    lines = filler.count("\n") + 1
    run = Checked(tmp_path, "-", stdin=(filler + "---\n" + BAD).replace("\n", newline))
    assert (run.summary["objects"], run.places("deny")) == (8001, [("-", lines + IMAGE_LINE)])

    run = Checked(tmp_path, "-", stdin=(BAD + "...\n" + filler + "---\n" + UNQUOTED_COLON).replace("\n", newline))
    assert (run.status, run.findings, run.problems[0]["line"]) == (2, [], 9 + lines + IMAGE_LINE)


def test_a_stream_is_judged_though_all_its_documents_would_not_fit_at_once(tmp_path):
    # Each of these nodes takes over 40 bytes, and the limit for what is parsed at a time is 512 MiB.
    document = "---\napiVersion: v1\nkind: Numbers\na: &a [" + "0," * 1000 + "]\nb: [" + "*a," * 5 + "]\n"
    run = Checked(tmp_path, "-", stdin=document * 2400 + "---\n" + BAD, binary=BINARY)
    assert (run.status, run.summary["objects"]) == (1, 2401)


def test_a_long_list_is_judged(tmp_path):
    listed = {"apiVersion": "v1", "kind": "List", "items": [pod()] * 60_000 + [pod("web")]}
    run = Checked(tmp_path, "-", stdin=json.dumps(listed), binary=BINARY)
    assert (run.summary["objects"], run.places("deny")) == (60_001, [("-", 1)])


def test_a_huge_file_is_refused_by_the_limit_and_the_rest_are_judged(tmp_path):
    write_tree(tmp_path, {"a.yaml": GOOD, "b.yaml": BAD})
    os.truncate(tmp_path / "a.yaml", 600 << 20)
    run = Checked(tmp_path, ".", "--threads", "1")
    assert (run.status, run.verdicts) == (2, [("b.yaml", "deny")])
    assert "limit of 512 MiB" in run.said_of("a.yaml")


def test_the_report_is_the_same_on_any_number_of_threads(tmp_path):
    files = {f"base/{n}.yaml": manifest("web", f"other{n % 3}") for n in range(200)}
    files["base/kustomization.yaml"] = kustomization(resources=[name[5:] for name in files])
    for n in range(3):
        images = [{"name": f"other{n}", "newTag": "1"}]
        files[f"overlay{n}/kustomization.yaml"] = kustomization(resources=["../base"], images=images)
    alone = check(tmp_path, files, ".", "--threads", "1")
    assert len(alone.findings) == 400
    assert Checked(tmp_path, ".", "--threads", "8", binary=TSAN_BINARY).stdout == alone.stdout


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        (["--why", "workload-image-tags"], '"workload-image-tag"'),
        (["--context", "prod"], "--kubeconfig"),
        (["--write-baseline", "-"], "needs a file"),
    ],
)
def test_a_wrong_flag_judges_nothing(flags, said):
    done = pratique("check", *flags, "-", stdin=GOOD, binary=ASAN_BINARY)
    assert (done.returncode, done.stdout) == (2, "")
    assert said in done.stderr
