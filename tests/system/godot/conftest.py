"""A project with the add-on unzipped and enabled, and four levels copied in. Nothing else is set."""

import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest

from build import ROOT, build_godot_addon
from hammerite_addon.core.formats.glb import Glb
from hammerite_addon.core.sound.render.wav import write_wav

HERE = Path(__file__).parent


def spoiled(house, town):
    """The house, with each thing that can be wrong with its bake."""

    def changed(change):
        glb = Glb.parse(house)
        change(glb.record, glb.views)
        return bytes(glb)

    def with_bake(content):
        return changed(lambda record, views: views.__setitem__(record["views"]["bake"], content))

    bake, other = (glb.views[glb.record["views"]["bake"]] for glb in map(Glb.parse, (house, town)))
    yield "damaged", with_bake(bake[:-100] + bytes(100))
    yield "newer", with_bake(bake[:4] + (99).to_bytes(4, "little") + bake[8:])
    yield "stale", with_bake(other)
    yield "no bake", changed(lambda record, _: record.clear())  # as the first release wrote it


@pytest.fixture(scope="package")
def project(blender, example_blend, godot, tmp_path_factory):
    folder = tmp_path_factory.mktemp("godot") / "game"
    shutil.copytree(ROOT / "examples" / "godot", folder, ignore=shutil.ignore_patterns(".godot", "addons", "levels"))
    shutil.copytree(HERE / "project", folder, dirs_exist_ok=True)
    with zipfile.ZipFile(build_godot_addon(folder.parent)) as archive:
        archive.extractall(folder)
    noise = np.random.default_rng(0).normal(0, 0.05, (48000, 1)).repeat(2, axis=1)
    write_wav(folder.parent / "sounds" / "weather" / "noise.wav", [noise], 48000, 2)
    blender(example_blend, "--python-exit-code", "1", "--python", HERE / "levels.py", cwd=folder.parent)
    shutil.copytree(folder.parent / "levels", folder / "levels")
    for fault, content in spoiled(*((folder / "levels" / f"{name}.glb").read_bytes() for name in ("house", "town"))):
        (folder / "levels" / f"{fault}.glb").write_bytes(content)
    done = godot("--path", folder, "--import")
    assert "ERROR" not in done.stderr, done.stderr
    return folder


@pytest.fixture(scope="package")
def probe(godot, project):
    """``probe(script, **questions)`` runs each ``try_`` function of a script, and returns what they found."""

    def run(script, *switches, runner=godot, **questions):
        (project / "questions.json").write_text(json.dumps(questions))
        (project / "found.json").unlink(missing_ok=True)
        switches = switches or ("--fixed-fps", "60")
        done = runner("--path", project, *switches, "--quit-after", "20000", "--script", script)
        found = json.loads((project / "found.json").read_bytes())
        errors = [line for line in done.stderr.splitlines() if "ERROR" in line and "at exit" not in line]
        assert [line for line in errors if "Hammerite level" not in line] == [], done.stderr
        return found | {"printed": errors}

    return run
