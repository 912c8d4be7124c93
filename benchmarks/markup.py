"""Measures the rich-text converters: python benchmarks/markup.py [conversions|html|pages|hostile]

Each job runs at two sizes. A time ratio near the size ratio shows that it grows linearly.
A time is the median processor time of several runs. Memory is the peak that one further run
allocates, by tracemalloc, without the input.
"""

import statistics
import sys
import time
import tracemalloc
from contextlib import suppress
from functools import partial

from toil import markup
from toil.errors import ToilError

RUN_COUNT = 5
SECTION = """## Step {n}

Run `load_rows({n})` on **every** shard, as [the guide](https://x.test/g_{n}) says & report.
It reads snake_case names from list[0], then tells [@Kim](accountid:1:a) what it found.

- first point, with *emphasis*
- second point
  1. nested

| name | value |
|---|---|
| rows | {n} |

```python
print({n})
```
"""
HTML_SECTION = (
    "<h2>Step {n}</h2><div>Run&nbsp;<b>shard {n}</b> as <span style='font-size:11pt'>planned</span>"
    ', then tell <a href="#" data-vss-mention="version:2.0,6011f8b0">@Kim</a> </div><div><br></div>'
    "<ul><li>first </li><li><span style='color:red'>second</span> </li></ul><table><tbody><tr>"
    '<td>rows</td><td><img src="https://x.test/{n}.png" alt=Image></td></tr></tbody></table>'
)
LAYOUT = (
    "<ac:layout><ac:layout-section><ac:layout-cell>{}"
    "</ac:layout-cell></ac:layout-section></ac:layout>"
)
ROW = "<tr><td><p>PAY-{n}</p></td><td><p>Refunds round down</p></td><td><p>Done</p></td></tr>"
HOSTILE_RUNS = {
    "markdown": ["*", "*a ", "[", "[a](", "![", "`a", "<b>", "> ", "|", "http://a", "<details>"],
    "wiki": ["*", "*a ", "[", "{", "{{a", "{code}", "{code:", "{color:a}", "!a", "|", "\\", "-"],
    "html": ["<", "<a ", "<a b='", "</", "<!--", "&", "<p>", "<li>", "</b>", "<br>", "<b>a</b>"],
}


def measure_seconds(job, run_count=RUN_COUNT):
    times = []
    for _ in range(run_count):
        start = time.process_time()
        job()
        times.append(time.process_time() - start)
    return statistics.median(times)


def measure_peak_megabytes(job):
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 10**6


def report_jobs(label, jobs):
    figures = (
        f"{name} {measure_seconds(job) * 1000:.0f} ms, {measure_peak_megabytes(job):.1f} MB"
        for name, job in jobs.items()
    )
    print(f"{label}: {'; '.join(figures)}", flush=True)


def repeat_template(template, count):
    return "".join(template.format(n=n) for n in range(count))


def convert_markdown(text, format):
    return markup.replace_document(None, text, format)


def create_edit_jobs(native, format, old, new):
    edited = markup.to_markdown(native, format).replace(old, new)
    assert markup.replace_document(native, edited, format) != native
    return {
        "read": partial(markup.to_markdown, native, format),
        "edit": partial(markup.replace_document, native, edited, format),
    }


def measure_conversions():
    for format in ("adf", "wiki", "storage"):
        for count in (10, 100):
            text = repeat_template(SECTION + "\n", count)
            jobs = create_edit_jobs(convert_markdown(text, format), format, "Step 5\n", "Stage 5\n")
            jobs["write"] = partial(convert_markdown, text, format)
            report_jobs(f"{format}, {len(text) / 1000:.0f} kB of Markdown", jobs)


def measure_html():
    for count in (30, 300):
        html = repeat_template(HTML_SECTION, count)
        jobs = create_edit_jobs(html, "html", "Step 5\n", "Stage 5\n")
        report_jobs(f"html, {len(html) / 1000:.0f} kB", jobs)
    for count in (3000, 30_000):
        html = f"<ol>{repeat_template('<li>item {n} </li>', count)}</ol>"
        jobs = create_edit_jobs(html, "html", "item 5\n", "entry 5\n")
        report_jobs(f"html, <ol> of {count} items", jobs)


def measure_pages():
    section = convert_markdown(SECTION.replace("{n}", "@n@"), "storage").replace("@n@", "{n}")
    for name, frame, template in (
        ("sections", "{}", section),
        ("in a layout", LAYOUT, section),
        ("in a table", "<table><tbody>{}</tbody></table>", ROW),
    ):
        for length in (10**5, 10**6):
            content = frame.format(repeat_template(template, length // len(template)))
            storage = f"<p>needle</p>{content}<h1>Notes</h1><p>needle two</p>"
            jobs = create_edit_jobs(storage, "storage", "needle", "pin")
            jobs["section edit"] = partial(markup.replace_section, storage, "Notes", "pin")
            jobs["find and replace"] = partial(markup.replace_text, storage, "needle two", "pin")
            report_jobs(f"storage, {len(storage) / 10**6:.1f} MB, {name}", jobs)


def process_hostile_text(text, format):
    with suppress(ToilError):
        if format == "markdown":
            convert_markdown(text, "wiki")
        else:
            markup.replace_document(text, f"a {markup.to_markdown(text, format)}", format)


def measure_hostile_runs():
    for format, runs in HOSTILE_RUNS.items():
        for run in runs:
            small, large = (
                measure_seconds(partial(process_hostile_text, run * (n // len(run)), format), 3)
                for n in (4_000, 40_000)
            )
            print(
                f"{format}, a run of {run!r}: 4 kB {small:.2f} s, 40 kB {large:.2f} s", flush=True
            )


BENCHMARKS = {
    "conversions": measure_conversions,
    "html": measure_html,
    "pages": measure_pages,
    "hostile": measure_hostile_runs,
}

if __name__ == "__main__":
    for name in sys.argv[1:] or BENCHMARKS:
        BENCHMARKS[name]()
