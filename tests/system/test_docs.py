"""Runs the manual's examples, each page in a folder that holds the example level and its export."""

import os
import re
import shutil
import textwrap

import pytest

from build import ROOT
from support.quake import yard_and_hall

PAGES = {path.name: path.read_text("utf-8") for path in sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])}


def blocks(page, language):
    return re.findall(rf"^```(?:{language})\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)


def commands(page):
    """The product's own commands. Those that set a machine up have their own tests."""
    lines = "".join(blocks(page, "sh|bash|shell")).replace("\\\n", "").splitlines()
    return [line for line in lines if line.startswith(("hammerite ", "blender ", "cp "))]


def scripts(page):
    """The page's Python for inside Blender, and that for the pip package."""
    found, inside = {True: "", False: ""}, False
    for block in blocks(page, "python"):
        inside = bool(re.search(r"\b(bpy|bl_ext)\b", block)) or (inside and "from hammerite" not in block)
        found[inside] += block
    return found[True], found[False]


@pytest.fixture
def environment(installed_wheel, tmp_path):
    """With ``blender`` and ``hammerite`` on the path."""
    programs = tmp_path / "bin"
    programs.mkdir()
    (programs / "blender").symlink_to(os.environ["BLENDER"])
    path = os.pathsep.join([str(programs), str(installed_wheel), os.environ["PATH"]])
    return {**os.environ, "PATH": path, "PYTHONPATH": ""}


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page) or blocks(page, "python")])
def test_the_examples_run(page, run, blender, example_export, installed_wheel, environment, tmp_path):
    folder = shutil.copytree(example_export, tmp_path / "game")
    shutil.copytree(example_export, folder / "dist")
    shutil.copytree(example_export, folder / "levels")
    (folder / "yard.map").write_text(yard_and_hall())
    (folder / "points.json").write_text("[[0, 0, 1.6]]")
    options = {"cwd": folder, "env": environment}

    for command in commands(page):
        run("sh", "-c", command, **options)
    inside, outside = scripts(page)
    if inside:
        blender("market.blend", "--python-exit-code", "1", "--python-expr", inside, **options)
    if outside:
        run(installed_wheel / "python", "-c", outside, **options)


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)])
def test_the_commands_mean_the_same_in_the_shells_of_windows(page):
    """cmd.exe knows no single quotes, and PowerShell takes bare braces for code."""
    assert [line for line in commands(page) if re.search(r"['{}$%]", re.sub(r'"[^"$%]*"', "", line))] == []


def test_the_workflow_exports_draws_and_compares(run, blender, example_export, environment, tmp_path):
    (workflow,) = blocks("export.md", "yaml")
    steps = re.findall(r"- name: .*\n(?: +if: .*\n)? +run: \|\n((?: {10}.*\n)+)", workflow)
    level = shutil.copytree(example_export, tmp_path / "game" / "levels") / "market.blend"
    options = {"cwd": tmp_path / "game", "env": environment | {"GITHUB_BASE_REF": "main"}}
    commit = "git init -q; git add levels/*.blend; git -c user.name=Test -c user.email= commit -qm Base"
    run("sh", "-ec", f"{commit}; git update-ref refs/remotes/origin/main HEAD", **options)
    blender(level, "--python-expr", "import bpy; bpy.data.objects['Vault'].name = 'Crypt'; bpy.ops.wm.save_mainfile()")

    _, comparison = [run("sh", "-ec", textwrap.dedent(step), **options).stdout for step in steps]
    assert {path.name for path in tmp_path.glob("game/build/m*")} == {"market.json", "market.glb", "market.svg"}
    assert re.search(r'^market:\n"Crypt" .* was "Vault"\n\Z', comparison, re.MULTILINE), comparison
