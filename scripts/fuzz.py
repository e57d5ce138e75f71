"""Carve seeded random levels, check each against manifold3d, and shrink any that fails.

python scripts/fuzz.py 10000 [--first SEED] [--kind NAME] [--block-size FACETS]
"""

import argparse
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from hammerite_addon.core.carve import blocks, carve  # noqa: E402
from hammerite_addon.core.level.brush import Brush  # noqa: E402
from support import shapes  # noqa: E402
from support.invariants import check_all  # noqa: E402
from support.levels import keyed  # noqa: E402

KINDS = {kind.__name__: kind for kind in (*shapes.CLEAN, *shapes.NASTY, shapes.finely_curved)}
FINE_EVERY = 501


def kind_for(seed: int) -> Callable[[np.random.Generator], list[Brush]]:
    quick = (*shapes.CLEAN, *shapes.NASTY)
    return shapes.finely_curved if seed % FINE_EVERY == FINE_EVERY - 1 else quick[seed % len(quick)]


def fault(brushes: list[Brush], seed: int) -> str:
    try:
        check_all(carve(keyed(brushes)), brushes, np.random.default_rng(seed))
    except Exception as error:
        return repr(error)
    return ""


def shrunk(brushes: list[Brush], seed: int) -> list[Brush]:
    for brush in list(brushes):
        fewer = [other for other in brushes if other is not brush]
        if fault(fewer, seed):
            brushes = fewer
    return brushes


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=0)
    parser.add_argument("--kind", choices=KINDS)
    parser.add_argument("--block-size", type=int, default=blocks.MOST_FACETS, help="a small one tries the borders")
    options = parser.parse_args()
    blocks.MOST_FACETS = options.block_size
    failures: Counter[str] = Counter()
    slowest = 0.0
    for seed in range(options.first, options.first + options.count):
        kind = KINDS[options.kind] if options.kind else kind_for(seed)
        brushes, started = kind(np.random.default_rng(seed)), time.perf_counter()
        message = fault(brushes, seed)
        slowest = max(slowest, time.perf_counter() - started)
        if message:
            failures[kind.__name__] += 1
            print(f"{kind.__name__} {seed}: {message} with {[each.name for each in shrunk(brushes, seed)]}", flush=True)
    print(f"Slowest level, with its checks: {slowest:.1f} s. Failures by kind: {dict(failures)}")
    print(f"{options.count - failures.total()} passed, {failures.total()} failed")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
