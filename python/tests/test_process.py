"""The package as a guest in a process: threads, forks, signals and memory."""

import subprocess
import sys
import textwrap
from concurrent.futures import ThreadPoolExecutor

import gridmill
import numpy as np
import pytest
from numpy.testing import assert_array_equal

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

OPENING = """
import os, resource, signal, threading
import numpy as np

def status(key):
    with open("/proc/self/status") as lines:
        return next(line.split()[1] for line in lines if line.startswith(key))

stack = np.random.default_rng(1).random((60, 200, 200)) < 0.4
"""


def run(script):
    """In an interpreter of its own, which must end well and silently."""
    command = [sys.executable, "-Wignore", "-c", OPENING + textwrap.dedent(script)]
    ran = subprocess.run(command, capture_output=True, timeout=120, check=False)
    assert (ran.returncode, ran.stderr.decode()) == (0, "")


@on_linux
def test_import_and_small_input_start_no_thread_and_catch_no_signal():
    run("""
        before = status("Threads"), status("SigCgt"), status("SigIgn")
        import gridmill
        for call in gridmill.count, gridmill.label, gridmill.regions, gridmill.keep:
            call(stack[:2])
        gridmill.fill_holes(stack[0])
        gridmill.distances(stack[0], (0, 0))
        gridmill.route(stack[0], (0, 0), (-1, -1))
        gridmill.generate(3, 20, 20)
        assert (status("Threads"), status("SigCgt"), status("SigIgn")) == before
        gridmill.count(stack, threads=3)
        assert int(status("Threads")) == int(before[0]) + 3
    """)


def test_many_threads_may_call_at_once():
    stack = np.random.default_rng(1).random((40, 200, 200)) < 0.4
    expected = gridmill.label(stack, threads=1)[0]

    def agrees(turn):
        grids = 1 + turn * 7 % 40
        labels = gridmill.label(stack[:grids], threads=1 + turn % 6)[0]
        assert_array_equal(labels, expected[:grids])

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(agrees, range(80)))


def test_a_fork_works_even_while_another_thread_is_in_a_call():
    run("""
        import gridmill
        expected, is_over = gridmill.count(stack), threading.Event()

        def call_on():
            while not is_over.is_set():
                gridmill.count(stack), gridmill.count(stack[0])

        threading.Thread(target=call_on).start()
        try:
            for _ in range(20):
                if not (child := os.fork()):
                    signal.alarm(60)
                    os._exit(not np.array_equal(gridmill.count(stack), expected))
                assert os.waitpid(child, 0)[1] == 0
        finally:
            is_over.set()
    """)


@pytest.mark.parametrize(
    "call",
    [
        "gridmill.count(np.broadcast_to(grid, (10**7, *grid.shape)))",
        "gridmill.steps(grid & grid.T, *ends, wrap='both')",
    ],
)
def test_ctrl_c_ends_a_call_that_would_take_hours(call):
    """The signal comes from a Python thread, so the call must have released the GIL."""
    run(f"""
        import gridmill
        grid, expected = np.tile(stack[0], (25, 25)), gridmill.count(stack)
        ends = np.random.default_rng(1).integers(0, 5000, (2, 10**6, 2))
        signal.signal(signal.SIGINT, signal.default_int_handler)
        threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
        try:
            {call}
        except KeyboardInterrupt:
            assert np.array_equal(gridmill.count(stack), expected)
        else:
            raise AssertionError("the call came to its end")
    """)


def test_the_interpreter_may_end_while_a_daemon_thread_is_in_a_call():
    run("""
        import time, gridmill
        endless = np.broadcast_to(np.tile(stack[0], (25, 25)), (10**7, 5000, 5000))
        threading.Thread(target=gridmill.count, args=[endless], daemon=True).start()

        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.3)

        slow = Slow()
        time.sleep(0.2)
    """)


@on_linux
@pytest.mark.parametrize("grids", ["(1, 16000, 16000)", "(6400, 200, 200)"])
def test_running_out_of_memory_inside_the_solver_raises(grids):
    run(f"""
        import gridmill
        dots = np.zeros({grids}, bool)
        dots[:, ::2, ::2] = True
        expected = gridmill.count(stack)
        limit = int(status("VmSize")) * 1024 + (200 << 20)
        resource.setrlimit(resource.RLIMIT_AS, (limit, limit))
        try:
            gridmill.regions(dots)
        except MemoryError:
            assert np.array_equal(gridmill.count(stack), expected)
        else:
            raise AssertionError("64 million regions fitted")
    """)


@on_linux
def test_the_input_is_not_copied():
    run("""
        import gridmill
        large = np.ones((1, 16000, 16000), np.uint8)
        before = int(status("VmHWM"))
        gridmill.count(large), gridmill.count(large.reshape(-1, 100, 100))
        assert (int(status("VmHWM")) - before) * 1024 < large.nbytes / 4
    """)
