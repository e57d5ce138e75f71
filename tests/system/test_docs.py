"""Runs the manual's examples, each page in a folder that holds the example level and its export."""

import os
import re
import shutil

import pytest

from build import ROOT

PAGES = {path.name: path.read_text("utf-8") for path in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])}


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)


def commands(page):
    """The product's own commands. Those that set a machine up have their own tests."""
    lines = "".join(blocks(page, "sh|bash|shell")).replace("\\\n", "").splitlines()
    lines += [line.strip() for line in "".join(blocks(page, "yaml")).splitlines() if "$" not in line]
    return [line for line in lines if line.startswith(("hammerite ", "blender ", "cp "))]


def scripts(page):
    """The page's Python for inside Blender, and that for the pip package."""
    found, inside = {True: "", False: ""}, False
    for block in blocks(page, "python"):
        inside = bool(re.search(r"\b(bpy|bl_ext)\b", block)) or (inside and "from hammerite" not in block)
        found[inside] += block
    return found[True], found[False]


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page) or blocks(page, "python")])
def test_the_examples_run(page, run, blender, example_export, installed_wheel, tmp_path):
    folder, programs = shutil.copytree(example_export, tmp_path / "game"), tmp_path / "bin"
    shutil.copytree(example_export, folder / "dist")
    shutil.copytree(example_export, folder / "levels")
    (folder / "points.json").write_text("[[0, 0, 1.6]]")
    programs.mkdir()
    (programs / "blender").symlink_to(os.environ["BLENDER"])
    path = os.pathsep.join([str(programs), str(installed_wheel), os.environ["PATH"]])
    options = {"cwd": folder, "env": {**os.environ, "PATH": path, "PYTHONPATH": ""}}

    for command in commands(page):
        run("sh", "-c", command, **options)
    inside, outside = scripts(page)
    if inside:
        blender("market.blend", "--python-exit-code", "1", "--python-expr", inside, **options)
    if outside:
        run(installed_wheel / "python", "-c", outside, **options)
