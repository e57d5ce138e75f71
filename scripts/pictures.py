#!/usr/bin/env python3
"""Make every picture in docs/images, or those of some pages, from the real window. It needs ImageMagick."""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import toolchain
from build import ROOT

# For each page: the script that poses its pictures, the screen's size, and the size to save them at.
PAGES = {
    "first-level": ("tests/window/test_first_level.py", "1280x800", "100%"),
    "viewport": ("scripts/poses/viewport.py", "2880x1840", "50%"),
    "tools": ("scripts/poses/tools.py", "1400x900", "100%"),
    "storeys": ("scripts/poses/manor.py", "1280x800", "100%"),
    "openings-and-doors": ("scripts/poses/doors.py", "1400x800", "100%"),
    "sky-zones-and-weather": ("scripts/poses/weather.py", "1500x1000", "100%"),
    "tile-rooms": ("scripts/poses/tile_rooms.py", "1400x900", "100%"),
    "godot": ("scripts/poses/godot.gd", "1280x720", "100%"),
}


def in_blender(script: Path, screen: str, folder: str, version: str | None) -> None:
    command = [sys.executable, f"{ROOT}/scripts/test.py", "--as", "window", str(script), "--screen", screen]
    command += ["--blender", version] if version else []
    subprocess.run(command, env=os.environ | {"PICTURES_FOLDER": folder}, check=True)


def in_godot(script: Path, screen: str, folder: str) -> None:
    toolchain.xvfb()
    with tempfile.TemporaryDirectory() as example:
        subprocess.run([sys.executable, ROOT / "scripts" / "example.py", example], check=True)
        godot = [toolchain.godot(), "--path", f"{example}/godot"]
        subprocess.run([*godot, "--headless", "--import"], check=True)
        posing = ["--resolution", screen, "--fixed-fps", "10", "--script", str(script), "--", folder]
        subprocess.run(["xvfb-run", "-a", "-s", f"-screen 0 {screen}x24", *godot, *posing], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--blender", choices=("4", "5"), help="as for test.py")
    parser.add_argument("--page", choices=PAGES, action="append", help="by default, all")
    options = parser.parse_args()
    for page in options.page or PAGES:
        script, screen, size = PAGES[page]
        with tempfile.TemporaryDirectory() as folder:
            if script.endswith(".gd"):
                in_godot(ROOT / script, screen, folder)
            else:
                in_blender(ROOT / script, screen, folder, options.blender)
            shrink = ["-resize", size, "-strip", "+dither", "-colors", "255"]
            subprocess.run(["mogrify", "-path", ROOT / "docs/images", *shrink, *Path(folder).iterdir()], check=True)


if __name__ == "__main__":
    main()
