"""Time daylight, links, routes, lightmap UVs and the Weather overlay beside the carve.

daylight_and_routes.py LEVEL.json.gz...        or "spheres", for a room with sixteen of 2,048 faces each
"""

import os
import sys
from pathlib import Path
from statistics import median

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from sound import seconds  # noqa: E402

from hammerite_addon.core.level.brush import Brush  # noqa: E402
from hammerite_addon.core.level.clearances import clearances  # noqa: E402
from hammerite_addon.core.level.daylight import daylight  # noqa: E402
from hammerite_addon.core.level.frames import frames  # noqa: E402
from hammerite_addon.core.level.lightmap import unwrap  # noqa: E402
from hammerite_addon.core.level.shell import sealed_shell  # noqa: E402
from hammerite_addon.core.navigation.navigator import Navigator  # noqa: E402
from hammerite_addon.core.plan.svg import plan_svg  # noqa: E402
from support.levels import box, graph_of, moved, read_level, shift  # noqa: E402
from support.shapes import sphere  # noqa: E402

POINTS, ROUTES = 100_000, 21


def spheres() -> list[Brush]:
    ball = sphere("Ball", 0.5, 64, solid=True)
    places = [(2.1 * (index % 4), 2.1 * (index // 4), 0.4 + 0.6 * (index % 3)) for index in range(16)]
    return [box("Room", (-2, -2, 0), (8, 8, 4)), *[moved(ball, shift(*place)) for place in places]]


def timings(level: Path) -> dict[str, float]:
    brushes, random = spheres() if level.name == "spheres" else read_level(level), np.random.default_rng(0)
    graph = graph_of(*brushes)
    centers = graph.rooms.center[graph.rooms_at(graph.rooms.center) > 0]
    points, navigator = random.choice(centers, POINTS) + random.uniform(-0.3, 0.3, (POINTS, 3)), Navigator(graph)
    first, *later = (seconds(navigator.route, *ends) for ends in random.choice(centers, (ROUTES, 2)))
    shell = sealed_shell(graph.rooms)
    charts = shell.vertices, shell.faces, -shell.walls.plane[:, :3], graph.room_rows(shell.room), len(graph.rooms)
    return {
        "Carve": seconds(graph_of, *brushes),
        f"Daylight at {POINTS:,} points": seconds(daylight, graph, points, (0.3, 0.4, -1)),
        "Links": seconds(lambda: clearances(graph, frames(graph))),
        "First route": first,
        "Later route, median": median(later),
        "Later route, slowest": max(later),
        "Lightmap UVs": seconds(unwrap, *charts),
        "Weather floorplan as SVG": seconds(plan_svg, graph, "TOP", None, "WEATHER"),
    }


if __name__ == "__main__":
    print("| Level | Step | Seconds | Share of the carve |\n|---|---|---|---|")
    for name in sys.argv[1:]:
        found = timings(Path(name))
        for step, taken in found.items():
            print(f"| {Path(name).name.split('.')[0]} | {step} | {taken:.3f} | {taken / found['Carve']:.2f} |")
