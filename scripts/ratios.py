#!/usr/bin/env python3
"""Times whole runs of redcar beside the baseline, and writes results/ratios.md. It needs Linux and GNU time.

Run it while nothing else does. Each round runs every case once, so that all share the machine's noise.
"""

import argparse
import json
import os
import re
import shlex
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PORTABLE = "REDCAR_PORTABLE=1 "
SMALL = [
    "auto --threads 1",
    "auto --threads 2",
    f"{PORTABLE}auto --threads 1",
    "bfs --threads 1",
    f"{PORTABLE}bfs --threads 1",
    "bfs:prune=trail --threads 1",
    "bfs:prune=off --threads 1",
    "bidir --threads 1",
    "astar --threads 1",
    "ida --threads 1",
]
LARGE = [
    "bfs",
    "par-bfs --threads 2",
    f"{PORTABLE}par-bfs --threads 2",
    "par-bfs:prune=trail --threads 2",
    "par-bfs:positions=relevant --threads 2",
    "par-bfs:store=dashmap --threads 2",
    "bidir --threads 2",
    "bfhs --threads 2",
    "astar --threads 1",
    "ida --threads 2 --memory-limit 256MB",
    "beam --threads 2",
    "maxsat --threads 2",
    "auto --threads 2",
]
CORPORA = {"rush_18k.txt": SMALL, "uva-9x9_5.txt": LARGE, "uva-9x9_6.txt": LARGE}
AGAINST_EARLIER = [
    "solve uva-9x9_5.txt --strategy par-bfs --threads 2",
    "solve uva-9x9_6.txt --strategy par-bfs --threads 2",
    "solve uva-9x9_5.txt --strategy bfs",
    "solve uva-9x9_6.txt --strategy bfs",
    "solve ../uva/Rushhour12x12_7.csv --strategy par-bfs --threads 2 --node-limit 20000000",
    "solve EACH --strategy par-bfs --threads 2",
    "analyze uva-9x9_4.txt --threads 2",
    "solve uva-9x9_5.txt --strategy par-bfs:store=dashmap --threads 2",
    "solve uva-9x9_5.txt --strategy par-bfs:store=compact --threads 2",
    "solve uva-9x9_5.txt --strategy par-bfs:store=disk --threads 2",
    "solve uva-9x9_5.txt --strategy bidir --threads 2",
    "solve @board-to-board --strategy bidir --threads 2",
    "solve uva-9x9_6.txt --strategy bfhs --threads 2",
    "solve uva-9x9_6.txt --strategy astar --threads 1",
    "solve rush_18k.txt --strategy auto --threads 1",
    "solve rush_18k.txt --strategy bfs --threads 1",
    "enumerate --size 5 --threads 1",
    "enumerate --size 5 --walls 2 --threads 2",
]
ON_MANY_THREADS = ["par-bfs", "par-bfs:store=dashmap", "par-bfs:store=compact", "par-bfs:store=disk", "bidir"]
PROFILED = "solve uva-9x9_6.txt --strategy par-bfs --threads 2 --output jsonl"


@dataclass
class Run:
    """One whole process."""

    seconds: float
    cpu_seconds: float
    megabytes: float
    printed: str

    def costs(self) -> list[int]:
        return [int(cost) for cost in re.findall(r"(?:^|solved in )(\d+)(?:$| move)", self.printed, re.MULTILINE)]


def measure(command: str, folder: Path) -> Run:
    """GNU time reads the peak, because that of this script's own child is never below the script's size."""
    with tempfile.NamedTemporaryFile("r") as usage, tempfile.TemporaryFile("w+") as out:
        started = time.perf_counter()
        timed = ["time", "-q", "-f", "%U %S %M", "-o", usage.name, "sh", "-c", f"exec env {command}"]
        status = subprocess.run(timed, cwd=folder, stdout=out, stderr=subprocess.DEVNULL, check=False).returncode
        seconds = time.perf_counter() - started
        if status != (3 if "--node-limit" in command else 0):
            raise SystemExit(f"{command} failed")
        user, system, kilobytes = map(float, usage.read().split())
        out.seek(0)
        return Run(seconds, user + system, kilobytes * 1024 / 1e6, out.read())


def median(runs: list[Run], figure: str) -> float:
    return float(statistics.median(getattr(run, figure) for run in runs))


def ratios(slow: list[Run], fast: list[Run], figure: str = "seconds") -> list[float]:
    return [getattr(one, figure) / getattr(other, figure) for one, other in zip(slow, fast, strict=True)]


def table(header: str, rows: Iterable[str]) -> str:
    return "\n".join([f"| {header} |", "|---" + "|--:" * header.count("|") + "|", *(f"| {row} |" for row in rows)])


def speed(slow: list[Run], fast: list[Run]) -> str:
    each = ratios(slow, fast)
    return f"{median(fast, 'seconds'):.2f} | {statistics.median(each):.2f} | {min(each):.2f} to {max(each):.2f}"


Measure = Callable[[str], list[Run]]


def beside_baseline(runs: Measure, redcar: str, baseline: str, corpus: str) -> str:
    base = runs(f"{baseline} < {corpus}")
    rows = [f"The baseline | {speed(base, base)} | {median(base, 'megabytes'):.0f}"]
    for case in CORPORA[corpus]:
        setting = PORTABLE if case.startswith(PORTABLE) else ""
        own = runs(f"{setting}{redcar} solve {corpus} --strategy {case.removeprefix(PORTABLE)}")
        costs = own[0].costs()
        # Beam search claims no optimum.
        if costs != base[0].costs() and not case.startswith("beam"):
            raise SystemExit(f"{case} and the baseline disagree on {corpus}")
        longer = f" ({sum(costs)} moves)" if costs != base[0].costs() else ""
        rows.append(f"`{case}`{longer} | {speed(base, own)} | {median(own, 'megabytes'):.0f}")
    return f"## `{corpus}`\n\n" + table("`--strategy` | Seconds | Times as fast | Range | Peak MB", rows)


def beside_earlier(runs: Measure, redcar: str, earlier: str, scratch: Path) -> str:
    rows, large = [], scratch / "large.txt"
    large.write_text("\n".join(re.findall(r"\w{64}", (ROOT / "src/format/suites/large.txt").read_text())))
    for case in AGAINST_EARLIER:
        each = f"xargs -a {shlex.quote(str(large))} -I EACH " if "EACH" in case else ""
        old, new = runs(f"{each}{earlier} {case}"), runs(f"{each}{redcar} {case}")
        cpu, memory = ratios(old, new, "cpu_seconds"), ratios(new, old, "megabytes")
        rows.append(f"`{case}` | {speed(old, new)} | {statistics.median(cpu):.2f} | {statistics.median(memory):.2f}")
    version = subprocess.run(f"{earlier} --version", shell=True, capture_output=True, text=True, check=True).stdout
    header = "Command | Seconds | Times as fast | Range | By CPU time | Peak memory over the earlier one's"
    return f"## Beside {version.strip()}\n\n`EACH` is each board of `@large` in turn.\n\n" + table(header, rows)


def on_many_threads(runs: Measure, redcar: str) -> str:
    rows = []
    for case in ON_MANY_THREADS:
        two, many = (runs(f"{redcar} solve uva-9x9_5.txt --strategy {case} --threads {count}") for count in (2, 32))
        cpu, memory = statistics.median(ratios(many, two, "cpu_seconds")), median(two, "megabytes")
        each = (median(many, "megabytes") - memory) / 30
        rows.append(f"`{case}` | {median(two, 'cpu_seconds'):.2f} | {memory:.0f} | {cpu:.2f} | {each:.1f}")
    header = "`--strategy` | CPU seconds on 2 | Peak MB on 2 | CPU time on 32 over that on 2 | MB for each more thread"
    return "## Two threads and 32\n\nThe board is `uva-9x9_5.txt`.\n\n" + table(header, rows)


def serial_fraction(runs: Measure, redcar: str) -> str:
    shares = defaultdict(list)
    for record in (json.loads(run.printed) for run in runs(f"{redcar} {PROFILED}")):
        phases = record["details"]["phase_seconds"]
        serial = record["seconds"] - sum(phases.values()) / 2
        for name, seconds in [*phases.items(), ("serial", serial)]:
            shares[name].append(seconds / (sum(phases.values()) + serial))
    rows = (f"{name} | {100 * statistics.median(each):.1f}%" for name, each in shares.items())
    return (
        f"## The serial fraction\n\n    redcar {PROFILED}\n\n"
        "The phases are the record's `details.phase_seconds`. The serial time is the part of its `seconds` that\n"
        "lies outside them: the narrow layers, the cutting and joining of slices, the path, and freeing the memory.\n\n"
        + table("Phase | Share of all thread time", rows)
    )


def preface(rounds: int) -> str:
    cpu = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or ["an unknown processor"]
    return (
        "# Speed\n\n"
        f"`scripts/ratios.py --rounds {rounds}` made this page on {os.cpu_count()} cores of {cpu[0]}.\n"
        "Each figure is for the whole process, in the default release build, and is the median of the rounds.\n"
        "A ratio is taken within one round. The baseline is one thread of breadth-first search from the\n"
        "`pathfinding` crate, on packed states. Every cost equals the baseline's, unless the row gives its own.\n\n"
        "`rush_18k.txt` is 18,068 6x6 boards from Michael Fogleman's database. The 9x9 boards and the 12x12 are those\n"
        "of the University of Amsterdam's heuristics course."
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of public corpora, with lines/ and uva/ in it")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--baseline", type=Path, help="another baseline program; the default builds benches/baseline")
    parser.add_argument("--redcar", type=Path, help="another release binary; the default builds this tree")
    parser.add_argument("--earlier", type=Path, help="the binary of an earlier release, to compare with")
    args = parser.parse_args()
    targets = [*([] if args.redcar else ["--bin=redcar"]), *([] if args.baseline else ["--example=baseline"])]
    if targets:
        subprocess.run(["cargo", "build", "--release", *targets], cwd=ROOT, check=True)
    redcar = shlex.quote(str((args.redcar or ROOT / "target/release/redcar").resolve()))
    baseline = shlex.quote(str((args.baseline or ROOT / "target/release/examples/baseline").resolve()))

    # Each round makes the whole page, from one more run of every command.
    measured: defaultdict[str, list[Run]] = defaultdict(list)
    scratch = tempfile.TemporaryDirectory()
    earlier = args.earlier and shlex.quote(str(args.earlier.resolve()))
    for rounds in range(1, args.rounds + 1):

        def runs(command: str, wanted: int = rounds) -> list[Run]:
            if len(measured[command]) < wanted:
                measured[command].append(measure(command, args.corpora / "lines"))
            return measured[command]

        releases = [beside_earlier(runs, redcar, earlier, Path(scratch.name))] if earlier else []
        corpora = [beside_baseline(runs, redcar, baseline, corpus) for corpus in CORPORA]
        parts = [preface(rounds), *corpora, *releases, on_many_threads(runs, redcar), serial_fraction(runs, redcar)]
        (ROOT / "results/ratios.md").write_text("\n\n".join(parts) + "\n")


if __name__ == "__main__":
    main()
