"""Reads circuits of 20,000 and 200,000 gates in each format. Exits with 1 if the time grows much faster than that."""

import random
import sys
import tempfile
import time
from pathlib import Path

import lmn_dsl as lmn

SIZES, INPUTS, MOST_GROWTH = (20_000, 200_000), 64, 20


def write_files(gates: int, folder: Path) -> None:
    rng, ports = random.Random(0), lmn.inputs(INPUTS)
    wires = list(ports)
    for _ in range(gates):
        wires.append(lmn.AND(~wires[-1], ~rng.choice(wires[:-1] if len(wires) < 999 else wires[-999:-1])))
    for format in ("circ", "blif", "bench", "aig", "aag"):
        lmn.save(lmn.build(wires[-1], ports), folder / f"f.{format}")
    triples = [rng.sample(range(INPUTS), 3) for _ in range(gates)]
    clauses = (f"{a + 1} -{b + 1} {c + 1} 0\n" for a, b, c in triples)
    (folder / "f.cnf").write_text(f"p cnf {INPUTS} {gates}\n{''.join(clauses)}")
    cubes = ("".join("1" if at in triple else "-" for at in range(INPUTS)) + " 1\n" for triple in triples)
    (folder / "f.pla").write_text(f".i {INPUTS}\n.o 1\n{''.join(cubes)}")


def main() -> int:
    seconds: dict[str, list[float]] = {}
    for gates in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            write_files(gates, Path(folder))
            for path in sorted(Path(folder).iterdir()):
                start = time.perf_counter()
                f = lmn.load(path)
                seconds.setdefault(path.suffix, []).append(time.perf_counter() - start)
                assert f.size > 0.99 * gates, path
    for suffix, (small, large) in seconds.items():
        print(f"{suffix:<7}{small:6.2f} s {large:6.2f} s, {large / small:4.1f} times as long")
    return int(any(large > MOST_GROWTH * small for small, large in seconds.values()))


if __name__ == "__main__":
    sys.exit(main())
