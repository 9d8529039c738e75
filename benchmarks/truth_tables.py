"""Loads an AIGER file and computes all its truth tables, with lmndsl and with aigverse, and compares them.

Each side runs in a fresh process, so that its peak memory is its own. Exits with 1 if the tables differ or a
goal is missed. On the default file, EPFL's sin.aig, aigverse needs about 11 GB.
"""

import argparse
import hashlib
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from measuring import CORPUS, in_fresh_process, peak_megabytes

GOAL_RATIO, GOAL_MEGABYTES = 50, 250


class Measurement(NamedTuple):
    seconds: float
    megabytes: float
    digests: list[str]


def finish(start: float, tables: Iterable[bytes]) -> Measurement:
    seconds, megabytes = time.perf_counter() - start, peak_megabytes()
    return Measurement(seconds, megabytes, [hashlib.sha256(table).hexdigest() for table in tables])


def with_lmndsl(path: Path) -> Measurement:
    import lmn_dsl as lmn

    start = time.perf_counter()
    tables = lmn.load(path).truth_tables()
    return finish(start, (table.packed.tobytes() for table in tables.values()))


def with_aigverse(path: Path) -> Measurement:
    from aigverse.algorithms import simulate
    from aigverse.io import read_aiger_into_aig

    start = time.perf_counter()
    tables = simulate(read_aiger_into_aig(str(path)))
    return finish(start, (bytes.fromhex(table.to_hex())[::-1] for table in tables))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, default=CORPUS / "aiger" / "sin.aig")
    path = parser.parse_args().file
    if not path.is_file():
        print(f"Skipped: {path} is absent. Give a binary AIGER file, or name the corpus in LMNDSL_CORPUS.")
        return 0
    ours, theirs = in_fresh_process(with_lmndsl, path), in_fresh_process(with_aigverse, path)
    for name, result in (("lmndsl", ours), ("aigverse", theirs)):
        print(f"{name:<9}{result.seconds:8.3f} s {result.megabytes:8,.0f} MB")
    ratio, agree = theirs.seconds / ours.seconds, ours.digests == theirs.digests
    print(f"{len(ours.digests)} tables {'agree' if agree else 'DIFFER'}; {ratio:,.0f} times as fast")
    print(f"goal: {GOAL_RATIO} times as fast, in under {GOAL_MEGABYTES} MB")
    return int(not agree or ratio < GOAL_RATIO or ours.megabytes >= GOAL_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
