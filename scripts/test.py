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
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import toolchain
from build import ROOT

SUITES = ("core", "blender", "window", "system")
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

    python = toolchain.development_python()
    statuses = {}
    with tempfile.TemporaryDirectory(prefix="hammerite-") as scratch:
        environment = dict(os.environ)
        if paths.keys() != {"core"}:
            blender = toolchain.blender(options.blender)
            environment = toolchain.install_extension(blender, Path(scratch, "profile"))
        for suite, chosen in paths.items():
            print(f"\n### tests/{suite}", flush=True)
            arguments = [*chosen, f"--basetemp={scratch}/{suite}", *pytest_options]
            started = _cpu_seconds()
            if suite in ("core", "system"):
                statuses[suite] = _run([python, "-m", "pytest", *arguments], environment)
            elif suite == "blender":
                statuses[suite] = _run_in_blender(python, ["--background"], arguments, environment)
            else:
                window = ["--enable-event-simulate", "--window-geometry", "0", "0", *options.screen.split("x")]
                with _virtual_screen(options.screen, Path(scratch)) as screen:
                    statuses[suite] = _run_in_blender(python, window, arguments, environment | screen)
            print(f"tests/{suite} took {_cpu_seconds() - started:.0f} s of CPU", flush=True)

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


def _cpu_seconds() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _run(command: list[str], environment: dict[str, str]) -> int:
    return subprocess.run(command, env=environment, timeout=TIME_LIMIT).returncode


def _run_in_blender(python: str, switches: list[str], arguments: list[str], environment: dict[str, str]) -> int:
    where = "import pathlib, pytest; print(pathlib.Path(pytest.__file__).parents[1])"
    packages = subprocess.check_output([python, "-c", where], text=True).strip()
    script = ["--python-exit-code", "3", "--python", str(TESTS / "harness" / "start.py")]
    return _run([environment["BLENDER"], "-noaudio", *switches, *script, "--", packages, *arguments], environment)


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
