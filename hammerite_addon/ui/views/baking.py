"""Baking sound for what is on show, in the background: first a draft, then in full."""

from typing import NamedTuple

from ...core.level.graph import Graph
from ...core.sound.acoustics import Acoustics
from ...scene.sound.acoustics import Needs, acoustics_of, ready_and_next
from .jobs import Job, all_jobs, job_of

_PREFIX = "baking for "


class Progress(NamedTuple):
    share: float
    text: str


def answering(asker: str, graph: Graph, needs: Needs) -> Acoustics | None:
    """The best acoustics that can answer at once. Ask at every redraw, for as long as the answer is on show."""
    if (acoustics := acoustics_of(graph)) is None:
        return None
    ready, waiting = ready_and_next(acoustics, needs)
    job: Job[None] = job_of(_PREFIX + asker)
    if waiting:
        job.ask(waiting.baker, needs, lambda: needs.steps(waiting), urgent=ready is None)
    else:
        job.drop()
    return ready


def progress() -> Progress | None:
    """That of the bake under way, if there is one."""
    under_way = [(not job.urgent, job.task.share) for job in all_jobs(_PREFIX) if job.task]
    if not under_way:
        return None
    refining, share = min(under_way)
    return Progress(share, f"{'Refining' if refining else 'Baking'}: {share:.0%}")


def refusal() -> str:
    return next((job.refusal for job in all_jobs(_PREFIX) if job.refusal), "")
