"""Time writing and loading the audio graph beside a carve of the same level: export.py LEVEL.json.gz..."""

import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from hammerite_addon.core.formats.files import write_file  # noqa: E402
from hammerite_addon.core.formats.graph.reading import read_graph  # noqa: E402
from hammerite_addon.core.formats.graph.writing import graph_json  # noqa: E402
from support.levels import graph_of, read_level  # noqa: E402


def best_of_three(work: Callable[[], object]) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def measure(level: Path, output: Path) -> str:
    brushes = read_level(level)
    graph = graph_of(*brushes)
    carving = best_of_three(lambda: graph_of(*brushes))
    writing = best_of_three(lambda: write_file(output, graph_json(replace(graph))))  # a copy has nothing cached
    loading = best_of_three(lambda: read_graph(output))
    timings = [f"{seconds:.3f} ({seconds / carving:.2f})" for seconds in (writing, loading)]
    return f"| {level.name.split('.')[0]} | {output.stat().st_size / 1e6:.1f} | {carving:.3f} | {' | '.join(timings)} |"


if __name__ == "__main__":
    print("| Level | MB | Carve, s | Export, s (share of the carve) | Load, s (share) |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:]:
            print(measure(Path(name), Path(folder, "graph.json")), flush=True)
