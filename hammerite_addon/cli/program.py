"""Runs a command line and prints what came of it. Callers say how to get at a level."""

import sys
from argparse import Namespace
from collections.abc import Callable
from dataclasses import asdict

from ..core.formats.graph.reading import read_graph
from ..core.io.json_text import json_bytes
from ..core.level.diff import changes
from .arguments import jobs_for
from .outcome import CANNOT_RUN, DONE, LEVEL_FAILED, Outcome, explained


def run(options: Namespace, levels: list[str], run_job: Callable[[Namespace], Outcome]) -> int:
    """Return the worst exit status. A level that fails does not stop the rest."""
    try:
        if options.command == "diff":
            return _diff(options)
        outcomes = []
        for job in jobs_for(options, levels):
            outcomes.append(run_job(job))
            _report(options, outcomes[-1])
    except Exception as error:
        _complain(explained(error))
        return CANNOT_RUN
    if getattr(options, "json", False):
        keys = ("level", "status", "error", "diagnostics")
        _print_json([{key: getattr(outcome, key) for key in keys} for outcome in outcomes])
    return max(outcome.status for outcome in outcomes)


def _report(options: Namespace, outcome: Outcome) -> None:
    checking = options.command == "check"
    if outcome.error:
        _complain(outcome.error)
    if checking and options.json:
        return
    for problem in outcome.diagnostics:
        line = f"{outcome.level}: {problem['severity']}: {problem['message']} [{problem['code']}]"
        print(_one_line(line), file=sys.stdout if checking else sys.stderr, flush=True)
    for note in outcome.notes:
        _complain(_one_line(f"{outcome.level}: {note}"))
    for path in outcome.written:
        print(_one_line(f"Wrote {path}"), flush=True)
    if outcome.status == LEVEL_FAILED and not checking:
        _complain(f"{outcome.level} has problems, so nothing was written")


def _diff(options: Namespace) -> int:
    found = changes(read_graph(options.old).graph, read_graph(options.new).graph)
    if options.json:
        _print_json([asdict(change) for change in found])
    else:
        print("".join(_one_line(change.message) + "\n" for change in found), end="", flush=True)
    return LEVEL_FAILED if found and options.exit_code else DONE


def _complain(message: str) -> None:
    print(f"hammerite: {message}", file=sys.stderr, flush=True)


def _one_line(text: str) -> str:
    """Names may hold line breaks and terminal codes, which a CI log would act on."""
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)


def _print_json(document: object) -> None:
    sys.stdout.buffer.write(json_bytes(document))
    sys.stdout.flush()
