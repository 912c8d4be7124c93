import pytest

from tests.support.kubernetes import start_kubernetes


@pytest.fixture(scope="module")
def cluster():
    with start_kubernetes() as kubernetes:
        yield kubernetes
