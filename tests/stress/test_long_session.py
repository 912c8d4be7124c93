"""A short version of benchmarks/soak.py."""

import sys

import pytest

from tests.stress.soak_session import CALLS_PER_ROUND, start_soak_session


@pytest.mark.skipif(sys.platform != "linux", reason="reads resource usage from /proc")
def test_resource_usage_is_stable_over_1000_calls(capfd):
    with start_soak_session() as session:
        session.run_rounds(30)
        before = session.get_resource_usage()
        session.run_rounds(100)
        after = session.get_resource_usage()
    assert session.outcomes.total() == 130 * CALLS_PER_ROUND
    assert capfd.readouterr().err == ""
    # The thread and connection pools grow to the peak number of concurrent calls.
    assert after.thread_count <= before.thread_count + CALLS_PER_ROUND
    assert after.descriptor_count <= before.descriptor_count + 2 * CALLS_PER_ROUND
    assert after.rss_megabytes < before.rss_megabytes + 8
