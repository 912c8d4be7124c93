"""Time line diffs at the usual size and at ten times it: python -m benchmarks.diffs"""

import random
import statistics
import time
import tracemalloc
from functools import partial

from toil._internal.call_state import Cancellation
from toil._internal.hunks import format_hunks

LINE_COUNTS = (4_000, 40_000)
ROUND_COUNT = 7


def build_changed_column(line_count):
    return [[f"| PAY-{n} | {state} |\n" for n in range(line_count)] for state in ("open", "done")]


def build_repeating_lines(line_count):
    before = [f"step {n % 4}\n" for n in range(line_count)]
    after = before.copy()
    after[1] = after[-2] = "edited\n"
    return before, after


def build_scattered_edits(line_count):
    before = [f"line {n}\n" if n % 3 else "\n" for n in range(line_count)]
    return before, [f"new {n}\n" if n % 20 == 0 else line for n, line in enumerate(before)]


def build_moved_block(line_count):
    before = [f"line {n}\n" for n in range(line_count)]
    return before, before[line_count // 4 :] + before[: line_count // 4]


def build_unrelated_repeats(line_count):
    generator = random.Random(0)
    return [[f"{generator.randrange(20)}\n" for _ in range(line_count)] for _ in range(2)]


CASES = {
    "A table with one column changed": build_changed_column,
    "Two edits in repeating lines": build_repeating_lines,
    "Every twentieth line edited": build_scattered_edits,
    "A quarter of the lines moved": build_moved_block,
    "Unrelated texts of 20 distinct lines": build_unrelated_repeats,
}


def measure_cpu_ms(job):
    start = time.process_time()
    job()
    return (time.process_time() - start) * 1000


def summarize_run(before, after):
    job = partial(format_hunks, before, after, Cancellation().raise_if_cancelled)
    median_ms = statistics.median(measure_cpu_ms(job) for _ in range(ROUND_COUNT))
    tracemalloc.start()
    changed_count = sum(line[0] in "+-" for line in job().splitlines())
    peak_mb = tracemalloc.get_traced_memory()[1] / 1e6
    tracemalloc.stop()
    return f"{median_ms:.0f} ms, {peak_mb:.0f} MB, {changed_count:,} lines"


if __name__ == "__main__":
    print("| Change |", " | ".join(f"{count:,} lines" for count in LINE_COUNTS), "|")
    print("| --- | ---: | ---: |")
    for name, build_case in CASES.items():
        cells = (summarize_run(*build_case(count)) for count in LINE_COUNTS)
        print(f"| {name} |", " | ".join(cells), "|")
