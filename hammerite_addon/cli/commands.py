"""What each command does with a level, and the commands that need only its graph."""

from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from ..core.formats.graph.writing import diagnostic_records
from ..core.io.files import write_file
from ..core.io.json_text import json_bytes, read_json
from ..core.level.graph import Graph
from ..core.plan.svg import plan_svg
from ..core.problems.errors import HammeriteError
from ..core.sound.report import listen_entries
from .arguments import OUTPUTS
from .outcome import CANNOT_RUN, LEVEL_FAILED, Outcome, explained

Command = Callable[[Namespace, Graph], list[str] | None]
"""It may return notes for the user."""


def perform(job: Namespace, read_level: Callable[[], Graph], command: Command) -> Outcome:
    """Run a command, unless the level has problems that forbid it."""
    outcome = Outcome(job.level)
    try:
        graph = read_level()
        outcome.diagnostics = diagnostic_records(graph.diagnostics, "Z")
        if any(job.strict or problem.severity == "error" for problem in graph.diagnostics):
            outcome.status = LEVEL_FAILED
        else:
            outcome.notes = command(job, graph) or []
            outcome.written = [path for key in OUTPUTS if (path := getattr(job, key, None))]
    except Exception as error:
        outcome.status, outcome.error = CANNOT_RUN, explained(error)
    return outcome


def _check(job: Namespace, graph: Graph) -> None:
    """Reading the level has found its problems."""


def _plan(job: Namespace, graph: Graph) -> None:
    write_file(Path(job.output), plan_svg(graph, job.view.upper(), job.depth, job.overlay.upper()).encode())


def _listen(job: Namespace, graph: Graph) -> None:
    points = read_json(Path(job.points))
    try:
        entries = listen_entries(graph, points)
    except HammeriteError as error:
        raise HammeriteError(f"{job.points}: {error}") from error
    write_file(Path(job.output), json_bytes(entries))


GRAPH_COMMANDS: dict[str, Command] = {"check": _check, "plan": _plan, "listen": _listen}
