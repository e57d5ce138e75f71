"""Copy the outside buildings from one folder to another, less one answer that is wrong.

Building 4 lists a hatch between its two lowest storeys. The first step of the next flight, piece414, covers all of that
hatch, so an aperture there would lead through a solid.
"""

import gzip
import json
import shutil
import sys
from pathlib import Path

if __name__ == "__main__":
    copies = shutil.copytree(Path(sys.argv[1]), Path(sys.argv[2]), copy_function=shutil.copyfile)
    for path in copies.glob("building-4-*.json.gz"):
        level = json.loads(gzip.decompress(path.read_bytes()))
        openings = level["expected"]["openings"]
        openings[:] = [each for each in openings if each["center"] != [-26.63747, 31.80746, -17.1]]
        path.write_bytes(gzip.compress(json.dumps(level).encode()))
