#!/usr/bin/env python3
"""Make the pictures of the example level in docs/images: pictures.py [--blender 4|5]. It needs ImageMagick."""

import subprocess
import sys

from build import ROOT

if __name__ == "__main__":
    # The window tests' harness takes the screenshots, at twice their size so that edges come out smooth.
    poses = ROOT / "tests/window/views/pictures_viewport.py"
    subprocess.run(
        [sys.executable, ROOT / "scripts/test.py", poses, "--screen", "2880x1840", *sys.argv[1:]], check=True
    )
    pictures = [ROOT / "docs/images" / name for name in ("overview.png", "floorplan.png")]
    subprocess.run(["mogrify", "-resize", "50%", "-strip", "+dither", "-colors", "255", *pictures], check=True)
