#!/usr/bin/env python3
"""Run the tests, after setting up whatever they need. Other options go to pytest.

tests/core      plain pytest
tests/blender   pytest inside background Blender, on the built and installed extension
tests/window    the same in a real window on a virtual screen, with simulated input
tests/system    plain pytest that starts Blender and other programs
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import toolchain
from build import ROOT

SUITES = ("system", "window", "core", "blender")
"""They run side by side, the longest first."""
TESTS = ROOT / "tests"
NO_TESTS_SELECTED = 5
TIME_LIMIT = 900


def main() -> int:
    parser = argparse.ArgumentParser(
        usage="%(prog)s [--blender 4|5] [--screen WxH] [--as SUITE] [PATH ...] [pytest options]",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--blender", choices=("4", "5"), help="use Debian's build, not $BLENDER or the installed one")
    parser.add_argument("--screen", default="1280x800", help="the size of the window tests' screen")
    parser.add_argument("--as", dest="suite", choices=SUITES, help="run files from outside tests/ as that suite's")
    options, rest = parser.parse_known_args()
    paths, pytest_options = ({options.suite: rest}, []) if options.suite else _by_suite(rest)

    # One at a time, because setting up may call apt.
    python = toolchain.development_python()
    blender = toolchain.blender(options.blender) if paths.keys() != {"core"} else ""
    if "window" in paths:
        toolchain.xvfb()

    def run(suite: str) -> int:
        return _run_suite(suite, [*paths[suite], *pytest_options], python, blender, options.screen, len(paths) > 1)

    chosen = [suite for suite in SUITES if suite in paths]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        statuses = dict(zip(chosen, pool.map(run, chosen), strict=True))

    failed = [suite for suite, status in statuses.items() if status not in (0, NO_TESTS_SELECTED)]
    if 0 not in statuses.values():
        failed = list(statuses)
    print(f"\nFAILED: {', '.join(failed)}" if failed else f"\nPassed: {', '.join(statuses)}")
    return bool(failed)


def _by_suite(arguments: list[str]) -> tuple[dict[str, list[str]], list[str]]:
    """Part the paths of tests, by suite, from pytest's options. No path means every suite."""
    paths: dict[str, list[str]] = {}
    options = []
    for argument in arguments:
        path = Path(argument.split("::")[0]).resolve()
        if suite := next((suite for suite in SUITES if path.is_relative_to(TESTS / suite)), None):
            paths.setdefault(suite, []).append(argument)
        elif path != TESTS:
            options.append(argument)
    return paths or {suite: [str(TESTS / suite)] for suite in SUITES}, options


def _run_suite(suite: str, arguments: list[str], python: str, blender: str, screen: str, beside_others: bool) -> int:
    """Beside others, its output is held back until its end."""
    started = time.perf_counter()
    with ExitStack() as stack:
        scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="hammerite-")))
        environment = dict(os.environ) if suite == "core" else toolchain.install_extension(blender, scratch / "profile")
        # Its idle threads would spin on the other suites' cores.
        environment["OPENBLAS_NUM_THREADS"] = "1"
        if suite == "window":
            environment |= stack.enter_context(_virtual_screen(screen, scratch))
            command = _pytest_in(
                blender, python, "--enable-event-simulate", "--window-geometry", "0", "0", *screen.split("x")
            )
        else:
            command = _pytest_in(blender, python, "--background") if suite == "blender" else [python, "-m", "pytest"]
        done = subprocess.run(
            [*command, *arguments, f"--basetemp={scratch}/tests"],
            env=environment,
            timeout=TIME_LIMIT,
            stdout=subprocess.PIPE if beside_others else None,
            stderr=subprocess.STDOUT,
            errors="replace",
        )
    print(f"\n### tests/{suite} took {time.perf_counter() - started:.0f} s\n{done.stdout or ''}", flush=True)
    return done.returncode


def _pytest_in(blender: str, python: str, *switches: str) -> list[str]:
    where = "import pathlib, pytest; print(pathlib.Path(pytest.__file__).parents[1])"
    packages = subprocess.check_output([python, "-c", where], text=True).strip()
    script = ["--python-exit-code", "3", "--python", str(TESTS / "harness" / "start.py")]
    return [blender, "-noaudio", *switches, *script, "--", packages]


@contextmanager
def _virtual_screen(size: str, folder: Path) -> Iterator[dict[str, str]]:
    """Run an X server on a free display, with its pixels in a file that the tests can read."""
    command = [toolchain.xvfb(), "-displayfd", "1", "-nolisten", "tcp", "-nocursor"]
    command += ["-screen", "0", f"{size}x24", "-fbdir", str(folder)]
    no_wayland = {"WAYLAND_DISPLAY": "", "XDG_RUNTIME_DIR": str(folder)}
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as server:
        try:
            if not (display := server.stdout and server.stdout.readline().strip()):
                sys.exit("Xvfb did not start")
            yield {"DISPLAY": f":{display}", "SCREEN_FILE": str(folder / "Xvfb_screen0"), **no_wayland}
        finally:
            server.terminate()


if __name__ == "__main__":
    sys.exit(main())
