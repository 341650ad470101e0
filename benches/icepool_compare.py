# /// script
# requires-python = ">=3.12"
# dependencies = ["icepool==2.2.2"]
# ///
"""Time exact odds in Lorewright and in icepool, side by side, and print a Markdown table.

Each workload in icepool.tsv is worked out from cold, in a new process every time, and the best
time is kept. Neither side's start-up or printing is timed. Runs on Linux and macOS.
"""

import argparse
import csv
import json
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
MOST_RUNS = 5
# A workload is not run again once its runs have taken this long.
ENOUGH_SECONDS = 10.0
MAXRSS_UNITS_PER_MB = 1e6 if sys.platform == "darwin" else 1e6 / 1024


@dataclass(frozen=True)
class Run:
    seconds: float
    megabytes: float


def run_lorewright(program: str, expression: str) -> Run:
    reply = json.loads(subprocess.check_output([program, "--json", "odds", expression]))
    if not reply["exact"] or reply["omitted"] != "0":
        raise ValueError(f"The odds of {expression} were not exact and complete.")
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    return Run(float(reply["seconds"]), peak / MAXRSS_UNITS_PER_MB)


def run_icepool(source: str) -> Run:
    import icepool

    # icepool adds up dice by recursion, one level for each.
    sys.setrecursionlimit(50_000)
    formula, names = compile(source, "icepool.tsv", "eval"), dict(vars(icepool))
    began = time.perf_counter()
    eval(formula, names)
    seconds = time.perf_counter() - began
    return Run(seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MAXRSS_UNITS_PER_MB)


def measure(run: Callable[..., Run], *arguments: str) -> Run:
    """The least time and the most memory over several runs, each in a process of its own."""
    runs: list[Run] = []
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as fresh:
        while len(runs) < MOST_RUNS and sum(each.seconds for each in runs) < ENOUGH_SECONDS:
            runs.append(fresh.submit(run, *arguments).result())
    return Run(min(each.seconds for each in runs), max(each.megabytes for each in runs))


def main() -> None:
    with (HERE / "icepool.tsv").open(newline="") as file:
        workloads = {row["name"]: row for row in csv.DictReader(file, delimiter="\t")}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(HERE.parent / "target/release/lorewright"))
    parser.add_argument("--only", nargs="+", choices=list(workloads), metavar="NAME")
    options = parser.parse_args()

    print("| Roll | Lorewright (ms) | icepool (ms) | Times faster | Lorewright (MB) | icepool (MB) |")
    print("|---|--:|--:|--:|--:|--:|")
    ratios: list[float] = []
    for name in options.only or workloads:
        expression = workloads[name]["expression"]
        ours = measure(run_lorewright, options.program, expression)
        theirs = measure(run_icepool, workloads[name]["icepool"])
        ratios.append(theirs.seconds / ours.seconds)
        print(
            f"| `{expression}` | {ours.seconds * 1e3:,.3f} | {theirs.seconds * 1e3:,.1f} "
            f"| {ratios[-1]:,.0f} | {ours.megabytes:.0f} | {theirs.megabytes:.0f} |",
            flush=True,
        )
    print(f"\nGeometric mean: {statistics.geometric_mean(ratios):,.0f} times. Least: {min(ratios):,.0f}.")


if __name__ == "__main__":
    main()
