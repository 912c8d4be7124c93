"""A temporary home directory, and timing of several jobs under equal conditions."""

import os
import statistics
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

TOIL_EXECUTABLE = str(Path(sysconfig.get_path("scripts"), "toil"))


@contextmanager
def use_temporary_home() -> Iterator[Path]:
    """Isolate a benchmark from the developer's connections and audit log."""
    with tempfile.TemporaryDirectory() as name:
        for variable in [key for key in os.environ if key.startswith("TOIL_")]:
            if not variable.startswith("TOIL_TEST_"):
                del os.environ[variable]
        # An installed program has its bytecode, and the first round writes a checkout's.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        os.environ |= {"HOME": name, "USERPROFILE": name}
        yield Path(name)


def create_process_job(
    command: Sequence[str], status: int = 0, **variables: str
) -> Callable[[], None]:
    def run_process() -> None:
        result = subprocess.run(
            command, env=os.environ | variables, stdin=subprocess.DEVNULL, capture_output=True
        )
        if result.returncode != status:
            raise RuntimeError(f"{command} failed: {result.stdout!r} {result.stderr!r}")

    return run_process


def measure_medians(
    jobs: Mapping[str, Callable[[], object]],
    rounds: int,
    before_job: Callable[[], object] = lambda: None,
) -> dict[str, float]:
    """Return the median milliseconds of `jobs`, interleaved so that load affects all equally."""
    times: dict[str, list[float]] = {name: [] for name in jobs}
    for _ in range(rounds + 1):
        for name, job in jobs.items():
            before_job()
            start_time = time.perf_counter()
            job()
            times[name].append((time.perf_counter() - start_time) * 1000)
    # The first round only fills the caches.
    return {name: statistics.median(samples[1:]) for name, samples in times.items()}
