"""`analyze` on forked workers, and every way in which that may end."""

import errno
import multiprocessing
import os
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

import lmn_dsl as lmn
from lmn_dsl.cli.analyze import gains_from_processes
from lmn_dsl.cli.processes import forked_executor

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="workers are forked on Linux alone")

SOURCE = "input x[60]  output f = [OR(x[i] & (x[i+1] ^ x[i+2]) for i in range(n)) for n in range(17, 50)]"


@pytest.fixture
def command(tmp_path):
    path = tmp_path / "many.circ"
    path.write_text(SOURCE)
    return [sys.executable, "-m", "lmn_dsl", "analyze", path]


@contextmanager
def at_work(command):
    """Gives an analysis that would take hours and its two workers, once they are busy. None may be left behind."""
    arguments = [*command, "--threads=2", "--trials=1000000000", "-p0.3"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE, process_group=0) as process:
        try:
            workers = []
            while len(workers) < 2 or any(worker.cpu_times().user < 0.5 for worker in workers):
                assert process.poll() is None
                time.sleep(0.02)
                workers = psutil.Process(process.pid).children()
            yield process
            process.communicate(timeout=60)  # the workers hold its pipes too
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


def test_only_many_outputs_that_differ_get_processes():
    copies = lmn.parse("input x[60]  output f = [OR(x[i] & x[i+1] for i in range(n, n + 17)) for n in range(40)]")
    with lmn.use_threads(2):
        assert gains_from_processes(lmn.parse(SOURCE))
        assert not gains_from_processes(copies)
    with lmn.use_threads(1):
        assert not gains_from_processes(lmn.parse(SOURCE))


def test_a_system_that_refuses_the_second_worker_leaves_none(monkeypatch):
    start = multiprocessing.process.BaseProcess.start
    started = []

    def start_one(process):
        if started:
            raise OSError(errno.EAGAIN, "Resource temporarily unavailable")
        started.append(process)
        start(process)

    monkeypatch.setattr(multiprocessing.process.BaseProcess, "start", start_one)
    with lmn.use_threads(2), forked_executor() as executor:
        assert executor is None
    started[0].join(60)
    assert started[0].exitcode == -signal.SIGKILL


@pytest.mark.slow
def test_processes_change_nothing(command):
    quick = [*command, "--json", "--trials=200", "--samples=500", "-p0.2"]
    one, three = (subprocess.run([*quick, f"--threads={n}"], capture_output=True, check=True) for n in (1, 3))
    assert (one.stdout, one.stderr) == (three.stdout, three.stderr)


@pytest.mark.slow
@pytest.mark.parametrize("presses", [1, 2])
def test_ctrl_c_ends_the_workers(command, presses):
    with at_work(command) as process:
        for _ in range(presses):
            os.killpg(process.pid, signal.SIGINT)
            time.sleep(0.005)
        assert (process.communicate(timeout=60)[1], process.returncode) == (b"Interrupted.\n", 130)


@pytest.mark.slow
def test_a_worker_that_is_killed_gives_an_error(command):
    with at_work(command) as process:
        psutil.Process(process.pid).children()[0].kill()
        message = process.communicate(timeout=60)[1].decode()
    assert message == "Error: a worker process was killed, perhaps for lack of memory; try --threads 1\n"


@pytest.mark.slow
def test_workers_end_with_the_command(command):
    with at_work(command) as process:
        process.kill()
        assert process.communicate(timeout=60) == (b"", b"")
