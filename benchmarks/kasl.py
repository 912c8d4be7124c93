"""Times `kasl month` on one month's records and on ten years': python -m benchmarks.kasl"""

import os
import sqlite3
from datetime import date, timedelta
from functools import partial
from pathlib import Path

import toil
from benchmarks.timing import (
    TOIL_EXECUTABLE,
    create_process_job,
    measure_medians,
    use_temporary_home,
)
from tests.vendors.kasl import build_history, write_records
from toil.areas.kasl import schemas

MONTH = "2021-03"
RECORDS = {
    "one month": (date(2021, 3, 1), 31, ""),
    "ten years": (date(2016, 1, 1), 3653, ""),
    "ten years, kasl's index on pauses dropped": (
        date(2016, 1, 1),
        3653,
        "DROP INDEX idx_pauses_start",
    ),
}


def read_month(directory: Path) -> None:
    os.environ["TOIL_KASL_DATA_DIR"] = str(directory)
    envelope = toil.run("kasl month", month=MONTH)
    if not envelope["ok"] or len(envelope["data"]["days"]) != 31:
        raise RuntimeError(envelope)


def main() -> None:
    with use_temporary_home() as home:
        directories = {name: home / str(number) for number, name in enumerate(RECORDS)}
        for name, (first_day, day_count, extra_sql) in RECORDS.items():
            records = build_history(first_day + timedelta(days) for days in range(day_count))
            write_records(directories[name], schemas.MAX_SUPPORTED, extra_sql, **records)
        calls = measure_medians(
            {name: partial(read_month, directory) for name, directory in directories.items()}, 50
        )
        command = [TOIL_EXECUTABLE, "kasl", "month", "--month", MONTH]
        runs = {
            name: create_process_job(command, TOIL_KASL_DATA_DIR=str(directory))
            for name, directory in directories.items()
        }
        processes = measure_medians(runs, 15)
    print(f"SQLite {sqlite3.sqlite_version}\n")
    print("| Records | In process, ms | CLI, ms |\n| --- | --- | --- |")
    for name in RECORDS:
        print(f"| {name} | {calls[name]:.1f} | {processes[name]:.0f} |")


if __name__ == "__main__":
    main()
