#!/usr/bin/env python3
"""Times whole runs of redcar beside the baseline, and writes results/ratios.md. Linux only.

Run it while nothing else does. Each round runs every case once, so that all share the machine's noise.
"""

import argparse
import os
import re
import statistics
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BASELINE = "baseline"
PORTABLE = "REDCAR_PORTABLE=1 "
LARGE = [
    "par-bfs --threads 1",
    "par-bfs --threads 2",
    "par-bfs:positions=relevant --threads 2",
    "par-bfs:store=dashmap --threads 2",
    "bidir --threads 2",
    "astar --threads 1",
    "ida --threads 1 --memory-limit 256MB",
    "ida --threads 2 --memory-limit 256MB",
    "beam --threads 2",
    "maxsat --threads 2",
    "auto --threads 2",
]
CASES = {
    "rush_18k.txt": [
        "auto --threads 1",
        "auto --threads 2",
        f"{PORTABLE}auto --threads 1",
        "bfs --threads 1",
        f"{PORTABLE}bfs --threads 1",
        "bfs:positions=relevant --threads 1",
        "bfs:prune=trail --threads 1",
        "bfs:prune=off --threads 1",
        "bidir --threads 1",
        "astar --threads 1",
        "ida --threads 1",
    ],
    "uva-9x9_5.txt": [*LARGE, f"{PORTABLE}par-bfs --threads 2"],
    "uva-9x9_6.txt": LARGE,
}
SCALED = "auto --threads 2"
COPIES = 10


@dataclass
class Samples:
    """The measurements of one case, one for each round."""

    seconds: list[float] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)
    costs: list[int] = field(default_factory=list)


def watch_peak(pid: int, ended: threading.Event, peak: list[int]) -> None:
    """Follows VmHWM. A child's ru_maxrss is never below this script's own size."""
    while not ended.wait(0.02):
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
        peak.extend([int(found[1])] if found else [])


def measure(command: list[str], boards: Path, samples: Samples, *, portable: bool = False) -> None:
    environment = os.environ | ({"REDCAR_PORTABLE": "1"} if portable else {})
    with boards.open("rb") as source, tempfile.TemporaryFile("w+") as out:
        started = time.perf_counter()
        child = subprocess.Popen(command, stdin=source, stdout=out, stderr=subprocess.DEVNULL, env=environment)
        ended, polled = threading.Event(), [0]
        watcher = threading.Thread(target=watch_peak, args=(child.pid, ended, polled))
        watcher.start()
        os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)
        samples.seconds.append(time.perf_counter() - started)
        ended.set()
        watcher.join()
        _, status, usage = os.wait4(child.pid, 0)
        if status:
            raise SystemExit(f"{' '.join(command)} failed")
        own = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
        samples.megabytes.append((usage.ru_maxrss if usage.ru_maxrss > int(own) else max(polled)) * 1024 / 1e6)
        out.seek(0)
        costs = (re.search(r"(?:^|solved in )(\d+)(?:$| move)", line) for line in out)
        samples.costs = [int(cost[1]) for cost in costs if cost]


def solve(redcar: str, case: str, boards: Path, samples: Samples) -> None:
    command = [redcar, "solve", str(boards), "--strategy", *case.removeprefix(PORTABLE).split()]
    measure(command, boards, samples, portable=case.startswith(PORTABLE))


def table(title: str, results: dict[str, Samples]) -> str:
    base = results[BASELINE]
    rows = ["| `--strategy` | Seconds | Times as fast | Range | Peak MB | Of the baseline's |", "|---" * 6 + "|"]
    for case, own in results.items():
        # Beam search claims no optimum.
        if own.costs != base.costs and not case.startswith("beam"):
            raise SystemExit(f"{case} and the baseline disagree on {title}")
        ratios = [theirs / ours for theirs, ours in zip(base.seconds, own.seconds, strict=True)]
        memory = statistics.median(own.megabytes)
        longer = f" ({sum(own.costs)} moves)" if own.costs != base.costs else ""
        rows.append(
            f"| {'The baseline' if case == BASELINE else f'`{case}`'}{longer} | {statistics.median(own.seconds):.2f} "
            f"| {statistics.median(ratios):.2f} | {min(ratios):.2f} to {max(ratios):.2f} | {memory:.0f} "
            f"| {memory / statistics.median(base.megabytes):.2f} |"
        )
    return f"## `{title}`\n\n" + "\n".join(rows) + "\n"


def scaling(once: Samples, many: Samples) -> str:
    ratio = statistics.median(long / short for long, short in zip(many.seconds, once.seconds, strict=True))
    memory = [statistics.median(samples.megabytes) for samples in (many, once)]
    return (
        f"## A larger corpus\n\nWith `{SCALED}`, {COPIES} copies of `rush_18k.txt` take {ratio:.1f} times as long "
        f"as one, in {memory[0]:.0f} MB against {memory[1]:.0f} MB.\n"
    )


def preface(rounds: int) -> str:
    cpu = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text()) or ["an unknown processor"]
    return (
        "# Speed against the baseline\n\n"
        f"Made by `scripts/ratios.py --rounds {rounds}` on {os.cpu_count()} cores of {cpu[0]}.\n"
        "Each figure is for the whole process, in the default release build, and is the median of the rounds.\n"
        "A ratio is taken within one round. The baseline is one thread of breadth-first search from the\n"
        "`pathfinding` crate, on packed states. Every cost equals the baseline's, except where one is shown.\n\n"
        "`rush_18k.txt` is 18,068 6x6 boards from Michael Fogleman's database. The 9x9 boards are those of the\n"
        "University of Amsterdam's heuristics course.\n"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help=f"a folder whose lines/ holds {', '.join(CASES)}")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--baseline", help="another baseline program; the default builds benches/baseline")
    parser.add_argument("--redcar", help="another release binary; the default builds this tree")
    args = parser.parse_args()
    targets = [*([] if args.redcar else ["--bin=redcar"]), *([] if args.baseline else ["--example=baseline"])]
    if targets:
        subprocess.run(["cargo", "build", "--release", *targets], cwd=ROOT, check=True)
    redcar = args.redcar or str(ROOT / "target/release/redcar")
    baseline = args.baseline or str(ROOT / "target/release/examples/baseline")

    results = {name: {case: Samples() for case in [BASELINE, *cases]} for name, cases in CASES.items()}
    scaled = Samples()
    with tempfile.TemporaryDirectory() as folder:
        copies = Path(folder, "copies.txt")
        copies.write_bytes((args.corpora / "lines/rush_18k.txt").read_bytes() * COPIES)
        for _ in range(args.rounds):
            solve(redcar, SCALED, copies, scaled)
            for name, cases in CASES.items():
                boards = args.corpora / "lines" / name
                measure([baseline], boards, results[name][BASELINE])
                for case in cases:
                    solve(redcar, case, boards, results[name][case])
    tables = [table(name, cases) for name, cases in results.items()]
    parts = [preface(args.rounds), *tables, scaling(results["rush_18k.txt"][SCALED], scaled)]
    (ROOT / "results/ratios.md").write_text("\n".join(parts))


if __name__ == "__main__":
    main()
