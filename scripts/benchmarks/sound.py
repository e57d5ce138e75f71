"""Time the acoustic model beside the carve: sound.py LEVEL.json.gz... With no level, measure its errors."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Its idle threads spin, which would count as work.

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from hammerite_addon.core.geometry.polyhedra import volumes  # noqa: E402
from hammerite_addon.core.level.entities import Door, Sound  # noqa: E402
from hammerite_addon.core.sound.acoustics import Acoustics  # noqa: E402
from hammerite_addon.core.sound.report import listen_entries  # noqa: E402
from support.levels import graph_of, read_level  # noqa: E402
from support.sound import LAYOUTS, RAIN, UNFITTED_LAYOUTS, points_in_cells, with_doors  # noqa: E402
from support.sound_references import BOX_ROOMS, reverb_ratios, route_ratios, sound_errors, weather_errors  # noqa: E402

POINTS = 100_000
DOORS = 50


def seconds(work: Callable[..., object], *arguments: object) -> float:
    start = time.process_time()
    work(*arguments)
    return time.process_time() - start


def time_level(level: Path) -> None:
    brushes, rng = read_level(level), np.random.default_rng(0)
    carving = seconds(graph_of, *brushes)
    graph = with_doors(graph_of(*brushes), rng, DOORS, openness=[1])
    sizes = volumes(graph.cells).clip(0)
    in_air = points_in_cells(graph, rng.choice(len(sizes), POINTS, p=sizes / sizes.sum()), rng)
    enclosed = np.flatnonzero(graph.exposure[graph.rooms.cells.owners] < 1)
    indoors = points_in_cells(graph, rng.choice(enclosed, POINTS), rng)
    acoustics, bell = Acoustics(graph), Sound("Bell", tuple(indoors[0]))

    def shut(door: Door) -> None:
        acoustics.with_openness({door.name: 0}).weather_at(indoors[0], RAIN)

    times = {
        "preparing": [seconds(acoustics.weather_at, indoors[0], RAIN)],
        "one listener indoors": [seconds(acoustics.weather_at, point, RAIN) for point in indoors[:500]],
        "100,000 points spread through the air": [seconds(acoustics.weather_bands, in_air)],
        "100,000 points, equally in each enclosed cell": [seconds(acoustics.weather_bands, indoors)],
        "listen on the first 100,000, preparing too": [seconds(listen_entries, graph, in_air)],
        "a door change, then one listener": [seconds(shut, door) for door in graph.entities.doors],
        "a point sound in a new place": [seconds(acoustics.sound_at, indoors[1], bell)],
        "that sound, for one listener": [seconds(acoustics.sound_at, point, bell) for point in indoors[:50]],
    }
    print(f"{level.name}: {len(graph.cells)} cells, carved in {carving:.2f} s")
    for label, runs in times.items():
        if runs:
            print(f"  {label:46} {1000 * median(runs):8.2f} ms {median(runs) / carving:8.4f} x the carve")


def measure_errors() -> None:
    print("Median and 90th percentile of the error against traced rays, in dB: weather, then a point sound")
    for title, layouts in (("fitted to", LAYOUTS), ("not fitted to", UNFITTED_LAYOUTS)):
        print(f" Layouts that the model was {title}")
        for name, brushes in layouts.items():
            errors = weather_errors(brushes, 30, 2000), sound_errors(brushes, 20, 6000)
            figures = [value for error in errors for value in np.percentile(abs(error), (50, 90))]
            print(f"  {name:24}", *[f"{value:5.1f}" for value in figures])
    print("Over the shortest way among walls: the least, the 1st, 50th, 90th and 99th percentiles, and the most")
    routes = np.concatenate([route_ratios(seed) for seed in range(20)], axis=1)
    for label, ratios in zip(("distance", "path"), routes, strict=True):
        print(f"  {label:20}", *[f"{value:5.2f}" for value in np.percentile(ratios, (0, 1, 50, 90, 99, 100))])
    ratios = np.array([reverb_ratios(*room) for room in BOX_ROOMS])
    print(f"Reverberation time over pyroomacoustics': {ratios.min():.2f} to {ratios.max():.2f}")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        time_level(Path(name))
    if not sys.argv[1:]:
        measure_errors()
