"""Fixtures for the end-to-end tests."""

from collections.abc import Iterator

import pytest

pytest.register_assert_rewrite("harness", "cluster")

from cluster import Cluster, start_cluster  # noqa: E402


@pytest.fixture(scope="session")
def cluster() -> Iterator[Cluster]:
    """One cluster for the whole run. Use unique names, and remove whatever could affect another test."""
    with start_cluster() as shared:
        yield shared


@pytest.fixture
def fresh_cluster() -> Iterator[Cluster]:
    """A cluster of the test's own, to restart or to fill with objects of fixed names."""
    with start_cluster() as own:
        yield own


@pytest.fixture(scope="module")
def module_cluster() -> Iterator[Cluster]:
    """Likewise for all the tests of one file."""
    with start_cluster() as own:
        yield own
