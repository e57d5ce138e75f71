"""The ``hammerite`` command of the pip package. It lends this package to the user's Blender, one process a level."""

import io
import json
import subprocess
import sys
from argparse import Namespace
from pathlib import Path

from ...core.formats.graph.reading import read_graph
from ..arguments import levels_named, make_parser
from ..commands import GRAPH_COMMANDS, perform
from ..outcome import CANNOT_RUN, Outcome
from ..program import run
from .blenders import blender_command

OUTCOME_MARK = "hammerite-outcome:"
_LINES_OF_A_CRASH = 20


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console's code page may lack a name's letters
    options = make_parser(inside_blender=False).parse_args(arguments)
    return run(options, levels_named(options), _run_job)


def _run_job(job: Namespace) -> Outcome:
    level = Path(job.level)
    if not level.is_file():
        return Outcome(job.level, CANNOT_RUN, error=f"There is no file {level}")
    if level.suffix.lower() != ".json":
        return _run_in_blender(job)
    if not job.takes_graphs:
        return Outcome(job.level, CANNOT_RUN, error=f"{job.command} needs a .blend or a .map, and {level} is a graph")
    return perform(job, lambda: read_graph(level).graph, GRAPH_COMMANDS[job.command])


def _run_in_blender(job: Namespace) -> Outcome:
    # Factory settings leave out the user's add-ons, an installed Hammerite among them.
    switches = ["--background", "--factory-startup", "--python", str(Path(__file__).with_name("guest.py"))]
    done = subprocess.run(
        [*blender_command(job.blender), *switches],
        input=json.dumps(vars(job)),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
    )
    lines = done.stdout.split("\n")
    for line in reversed(lines):
        if line.startswith(OUTCOME_MARK):
            return Outcome(**json.loads(line.removeprefix(OUTCOME_MARK)))
    last_words = "\n".join(lines[-_LINES_OF_A_CRASH:]).strip()
    return Outcome(job.level, CANNOT_RUN, error=f"Blender stopped on {job.level} ({done.returncode}):\n{last_words}")
