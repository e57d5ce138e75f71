"""Time the sound bake and its queries beside the carve: sound.py LEVEL.json.gz...

A level may also be ``cave-FACES``, a generated cave. With no level, measure the errors against traced rays.
The peak of memory is the process's, so give one level at a time to read it.
"""

import os
import resource
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Its idle threads spin, which would count as work.

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from hammerite_addon.core.geometry.polyhedra import volumes  # noqa: E402
from hammerite_addon.core.level.brush import Brush  # noqa: E402
from hammerite_addon.core.level.entities import Door, Sound  # noqa: E402
from hammerite_addon.core.sound.acoustics import Acoustics  # noqa: E402
from hammerite_addon.core.steps import Task  # noqa: E402
from support.levels import box, graph_of, mesh_of, read_level  # noqa: E402
from support.sound import LAYOUTS, RAIN, points_in_cells, with_doors  # noqa: E402
from support.sound_references import BOX_ROOMS, reverb_ratios, route_ratios, traced_errors  # noqa: E402

POINTS = 100_000
DOORS = 50


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def step_times(task: Task[Any]) -> list[float]:
    times = []
    while not task.done:
        times.append(seconds(task.advance, 0))
    return times


def cave(faces: int) -> list[Brush]:
    """A lumpy tunnel 40 m long, with a yard at its mouth."""
    count = round((faces / 2) ** 0.5)
    x, turn = np.meshgrid(np.linspace(-1, 40, count), np.arange(count) * 2 * np.pi / count, indexing="ij")
    radius = 4 + np.sin(x / 3) + 0.5 * np.sin(3 * turn + x) + 0.2 * np.sin(7 * turn - 2 * x)
    vertices = np.stack([x, radius * np.cos(turn) + 3 * np.sin(x / 6), radius * np.sin(turn)], axis=2)
    ring = np.arange(count * count).reshape(count, count)
    here, beside = ring[:-1].ravel(), np.roll(ring, -1, axis=1)[:-1].ravel()
    sides = np.column_stack([here, beside, beside + count, here, beside + count, here + count]).reshape(-1, 3)
    mesh = mesh_of(vertices, [*sides.tolist(), ring[0, ::-1].tolist(), ring[-1].tolist()])
    return [Brush("Cave", mesh), box("Yard", (-20, -15, -7), (0, 15, 10), sky=True)]


def time_level(name: str) -> None:
    brushes = cave(int(name[5:])) if name.startswith("cave-") else read_level(name)
    rng, carving = np.random.default_rng(0), seconds(graph_of, *brushes)
    graph = with_doors(graph_of(*brushes), rng, DOORS, openness=[1])
    sizes = volumes(graph.cells).clip(0)
    in_air = points_in_cells(graph, rng.choice(len(sizes), POINTS, p=sizes / sizes.sum()), rng)
    enclosed = np.flatnonzero(graph.exposure[graph.rooms.cells.owners] < 1)
    indoors = points_in_cells(graph, rng.choice(enclosed, POINTS), rng)
    acoustics = Acoustics(graph)

    def first_answer(point: np.ndarray) -> None:
        Acoustics(graph).draft.weather_at(point, RAIN)

    def shut(door: Door) -> None:
        acoustics.with_openness({door.name: 0}).weather_at(indoors[0], RAIN)

    def hear(point: np.ndarray) -> None:
        acoustics.sound_at(point, Sound("Bell", tuple(indoors[0])))

    weather = step_times(Task(acoustics.preparing(weather=True)))
    whole = weather + step_times(bake := Task(acoustics.baking()))
    near = indoors[np.linalg.norm(indoors - indoors[0], axis=1).argsort()[:5000:25]]
    times = {
        "the first answer, from the draft": [seconds(first_answer, point) for point in indoors[:3]],
        "weather for the whole level": [sum(weather)],
        "the whole bake": [sum(whole)],
        "its longest step": [max(whole)],
        "one listener indoors": [seconds(acoustics.weather_at, point, RAIN) for point in indoors[:500]],
        "100,000 points spread through the air": [seconds(acoustics.weather_bands, in_air)],
        "100,000 points, equally in each enclosed cell": [seconds(acoustics.weather_bands, indoors)],
        "a door change, then one listener": [seconds(shut, door) for door in graph.entities.doors],
        "a point sound, for one listener": [seconds(hear, point) for point in near],
    }
    print(f"{Path(name).name}: {len(graph.cells)} cells, carved in {carving:.2f} s")
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1000
    print(f"  {acoustics.baker.places.probes} probes, {len(bake.result) / 1e6:.1f} MB on disk, {peak} MB of memory")
    for label, runs in times.items():
        if runs:
            print(f"  {label:46} {1000 * median(runs):9.2f} ms {median(runs) / carving:8.4f} x the carve")


def measure_errors() -> None:
    print("Median and 90th percentile of the error against traced rays, in dB: weather, then a point sound")
    for name, brushes in LAYOUTS.items():
        figures = [value for error in traced_errors(brushes, 20, 2000) for value in np.percentile(abs(error), (50, 90))]
        print(f"  {name:24}", *[f"{value:5.1f}" for value in figures])
    print("Over the shortest way among walls: the least, the 1st, 50th, 90th and 99th percentiles, and the most")
    routes = np.concatenate([route_ratios(seed) for seed in range(20)], axis=1)
    for label, ratios in zip(("distance", "path"), routes, strict=True):
        print(f"  {label:20}", *[f"{value:5.2f}" for value in np.percentile(ratios, (0, 1, 50, 90, 99, 100))])
    ratios = np.array([reverb_ratios(*room) for room in BOX_ROOMS])
    print(f"Reverberation time over pyroomacoustics': {ratios.min():.2f} to {ratios.max():.2f}")


if __name__ == "__main__":
    for level in sys.argv[1:]:
        time_level(level)
    if not sys.argv[1:]:
        measure_errors()
