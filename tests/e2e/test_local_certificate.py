"""certs/make-local, which gives `./dev run` its certificate."""

import stat

import pytest
from harness import ROOT, Certificate, make_certificate, run, serve


def make_local(folder):
    run(ROOT / "certs" / "make-local", folder, check=True)
    return Certificate(folder / "tls.crt", folder / "tls.key")


def test_the_certificate_serves_localhost_and_is_kept(tmp_path):
    made = make_local(tmp_path / "new folder")
    first = made.cert.read_bytes()
    assert stat.S_IMODE(made.key.stat().st_mode) == 0o600
    assert make_local(tmp_path / "new folder").cert.read_bytes() == first
    with serve(certificate=made) as server:
        assert server.ready()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda folder: make_certificate(folder, days=1),
        lambda folder: make_certificate(folder, hosts=["example.com"]),
        lambda folder: make_certificate(folder, "other").key.replace(folder / "tls.key"),
        lambda folder: (folder / "tls.crt").write_text(""),
    ],
    ids=["about to end", "another name", "another key", "empty"],
)
def test_an_unusable_pair_is_replaced(spoil, tmp_path):
    made = make_local(tmp_path)
    spoil(tmp_path)
    spoiled = made.cert.read_bytes()
    assert make_local(tmp_path).cert.read_bytes() != spoiled
