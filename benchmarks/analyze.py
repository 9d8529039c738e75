"""Times `lmndsl analyze` beside an earlier commit, and checks its answers against that commit's.

    python benchmarks/analyze.py [--earlier PATH_TO_ITS_LMNDSL] [NETLIST ...]

Without --earlier, the commit RELEASE is built in a temporary folder. Without netlists, pages and a large `.circ`
file are timed too. Both programs are held to AVX2, unless LMNDSL_INSTRUCTION_SET says otherwise. The exit status is 1
if a check fails.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from measuring import CORPUS

ROOT = Path(__file__).parents[1]
RELEASE = "4c9e103"
NETLISTS = ("aiger/bar.aig", "aiger/max.aig", "aiger/arbiter.aig", "bench/c5315.bench", "bench/c6288.bench")
PAGES = (CORPUS / "bench/c432.bench", CORPUS / "bench/c880.bench", ROOT / "examples/tribes.circ")
LMNDSL = (sys.executable, "-m", "lmn_dsl")
ROUNDING = 1e-9
# Other samples give another count, and so an interval that is a little wider or narrower by chance.
CHANCE_FACTOR = 1.1
CHANCE_MARGIN = 1e-3
# These belong to the particular samples, or list ties in an order of their own.
NOT_COMPARED = {"deepest", "largest_coefficients", "approximation", "concentration_bounds", "estimation_error"}


class Run(NamedTuple):
    text: str
    seconds: float
    processor_seconds: float


def build_release(folder: Path) -> Path:
    source = folder / "source"
    subprocess.run(["git", "clone", "--quiet", ROOT, source], check=True)
    subprocess.run(["git", "-C", source, "checkout", "--quiet", RELEASE], check=True)
    subprocess.run([sys.executable, "-m", "venv", folder / "venv"], check=True)
    subprocess.run([folder / "venv/bin/pip", "install", "--quiet", source], check=True)
    return folder / "venv/bin/lmndsl"


def timed(*command: str | Path) -> Run:
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    start = time.perf_counter()
    text = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    seconds = time.perf_counter() - start
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return Run(text, seconds, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)


def quantity_pairs(old: Any, new: Any, path: str) -> Iterator[tuple[str, dict[str, Any], dict[str, Any]]]:
    """The quantities that two reports both have. Runs are matched by their p."""
    if isinstance(old, dict) and isinstance(new, dict):
        if "low" in old and "low" in new:
            yield path, old, new
            return
        for key in sorted(old.keys() & new.keys() - NOT_COMPARED):
            yield from quantity_pairs(old[key], new[key], f"{path}/{key}")
    elif isinstance(old, list) and isinstance(new, list):
        for key, each in _keyed(old).items():
            yield from quantity_pairs(each, _keyed(new).get(key), f"{path}/{key}")


def _keyed(items: list[Any]) -> dict[object, Any]:
    return {each.get("p", at) if isinstance(each, dict) else at: each for at, each in enumerate(items)}


def verdict(old: dict[str, Any], new: dict[str, Any]) -> str:
    old_low, old_high, new_low, new_high = (float(each[end]) for each in (old, new) for end in ("low", "high"))
    old_width = old_high - old_low
    new_width = new_high - new_low
    is_sampled = "sampled" in (old["method"], new["method"])
    # Among thousands of pairs of 95% intervals, some do not meet. Twice as wide, they must.
    slack = ROUNDING + ((old_width + new_width) / 2 if is_sampled else 0)
    if new_low > old_high + slack or old_low > new_high + slack:
        return "disagrees"
    widest = old_width * CHANCE_FACTOR + CHANCE_MARGIN if old["method"] == "sampled" else old_width
    return "is wider" if new_width > widest + ROUNDING else "agrees"


def check(old_json: str, new_json: str) -> bool:
    verdicts = Counter[str]()
    for path, old, new in quantity_pairs(json.loads(old_json)["outputs"], json.loads(new_json)["outputs"], ""):
        found = verdict(old, new)
        verdicts[found] += 1
        if found != "agrees":
            print(f"  {path} {found}: [{old['low']}, {old['high']}], and now [{new['low']}, {new['high']}]")
    print(f"  {verdicts['agrees']:,} of {verdicts.total():,} quantities agree and are no wider")
    return 0 < verdicts["agrees"] == verdicts.total()


def print_ratios(title: str, old: Run, **new: Run) -> None:
    print(f"{title}: {old.seconds:.1f} s before, with {old.processor_seconds:.1f} s of processor time")
    for name, run in new.items():
        ratios = f"{old.seconds / run.seconds:.1f}x and {old.processor_seconds / run.processor_seconds:.1f}x"
        print(f"  {name}: {run.seconds:.1f} s and {run.processor_seconds:.1f} s, so {ratios}", flush=True)


def compare_reports(earlier: Path, netlist: Path) -> bool:
    old = timed(earlier, "analyze", netlist, "--json")  # its table took the same work
    table = timed(*LMNDSL, "analyze", netlist)
    whole = timed(*LMNDSL, "analyze", netlist, "--json")
    print_ratios(netlist.name, old, table=table, JSON=whole)
    return check(old.text, whole.text)


def compare_pages(earlier: Path, file: Path, folder: Path) -> None:
    old = timed(earlier, "analyze", file, "--html", folder / "old.html")
    print_ratios(f"{file.name} with --html", old, page=timed(*LMNDSL, "analyze", file, "--html", folder / "new.html"))


def compare_loading(earlier: Path, folder: Path) -> bool:
    """Each reads a large netlist as `.circ`, and evaluates one random row."""
    program = folder / "hyp.circ"
    timed(earlier, "convert", CORPUS / "aiger/hyp.aig", program)
    old, new = (timed(*command, "sample", program, "--count", "1") for command in ([earlier], LMNDSL))
    print_ratios(program.name, old, loading=new)
    return old.text.splitlines()[-1] == new.text.splitlines()[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--earlier", type=Path)
    parser.add_argument("netlists", nargs="*", type=Path)
    arguments = parser.parse_args()
    os.environ.setdefault("LMNDSL_INSTRUCTION_SET", "avx2")
    with tempfile.TemporaryDirectory() as folder:
        earlier = arguments.earlier or build_release(Path(folder))
        netlists = arguments.netlists or [CORPUS / name for name in NETLISTS]
        checks = [compare_reports(earlier, netlist) for netlist in netlists]
        if not arguments.netlists:
            for file in PAGES:
                compare_pages(earlier, file, Path(folder))
            checks.append(compare_loading(earlier, Path(folder)))
    sys.exit(not all(checks))


if __name__ == "__main__":
    main()
