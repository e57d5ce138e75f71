"""Check routes against a voxel walker, on seeded lanes of planks, kerbs, cobbles and the like.

python scripts/fuzz_routes.py 200 [--first SEED]
"""

import argparse
import sys
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(ROOT), str(ROOT / "tests")]

from support.voxel_walker import verdicts  # noqa: E402


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("count", type=int)
    parser.add_argument("--first", type=int, default=0)
    arguments, tally = parser.parse_args(), Counter[str]()
    for seed in range(arguments.first, arguments.first + arguments.count):
        timid, found, bold = verdicts(seed)
        if timid != bold:
            tally["too near to call"] += 1
        elif found == timid:
            tally["passable" if found else "impassable"] += 1
        else:
            tally["wrong"] += 1
            print(f"Seed {seed}: {'a route where nobody walks' if found else 'no route, though it can be walked'}")
    print(dict(tally))
    return int(tally["wrong"] > 0)


if __name__ == "__main__":
    sys.exit(main())
