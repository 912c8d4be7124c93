"""Sample the resource usage of one `toil mcp` process over 40,000 calls. It needs Linux."""

import time

from benchmarks.timing import use_temporary_home
from tests.stress.soak_session import CALLS_PER_ROUND, start_soak_session

CALL_COUNT = 40_000
SAMPLE_COUNT = 10


def main() -> None:
    print("| Calls | MB | Threads | Sockets | Descriptors | ms a call |")
    print("| --- " * 6 + "|")
    calls_per_sample = CALL_COUNT // SAMPLE_COUNT
    with use_temporary_home(), start_soak_session() as soak:
        for _ in range(SAMPLE_COUNT):
            start_time = time.perf_counter()
            soak.run_rounds(calls_per_sample // CALLS_PER_ROUND)
            ms_per_call = (time.perf_counter() - start_time) * 1000 / calls_per_sample
            megabytes, *counts = soak.get_resource_usage()
            cells = [
                f"{soak.outcomes.total():,}",
                f"{megabytes:.1f}",
                *counts,
                f"{ms_per_call:.1f}",
            ]
            print(f"| {' | '.join(map(str, cells))} |", flush=True)
    print("\n" + ", ".join(f"{name}: {count:,}" for name, count in soak.outcomes.most_common()))


if __name__ == "__main__":
    main()
