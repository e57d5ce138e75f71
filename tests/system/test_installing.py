"""The zip, the wheel and the git URL each work in a clean place."""

import json
import os
import re
import sys
import zipfile

import jsonschema
import pytest

from build import ROOT, build, build_godot_addon
from support.graphs import SCHEMA


def test_the_zip_is_valid_and_the_same_every_time(blender, example_export, tmp_path):
    (archive,) = example_export.glob("*.zip")
    blender("-c", "extension", "validate", archive)
    assert build(tmp_path).read_bytes() == archive.read_bytes()


def test_the_zip_holds_nothing_that_the_extensions_platform_forbids(tmp_path):
    with zipfile.ZipFile(build(tmp_path)) as archive:
        sources = {name: archive.read(name).decode() for name in archive.namelist() if name.endswith(".py")}
        assert not re.search(r"launcher|__main__|py\.typed|\.pyc", " ".join(archive.namelist()))
    forbidden = r"\bsys\.(path|modules)\b|(?<![\w.])(exec|eval)\(|^ *(import|from) (hammerite|bl_ext|urllib|http|pip)"
    assert [name for name, text in sources.items() if re.search(forbidden, text, re.MULTILINE)] == []


def test_the_zip_exports_the_example(example_export):
    document = json.loads((example_export / "market.json").read_bytes())
    jsonschema.validate(document, SCHEMA)
    assert {room["zone"] for room in document["rooms"]} == {"interior", "exterior", "semi_exterior"}
    assert (example_export / "market.glb").read_bytes().startswith(b"glTF")


def test_the_installed_api_is_typed(run, installed_wheel, tmp_path):
    script = "from hammerite.api import load\nreveal_type(load('a.json').weather_at((0, 0, 0))['Rain'].level_db)"
    mypy = [sys.executable, "-m", "mypy", "--strict", "--python-executable", installed_wheel / "python"]
    assert re.search(r'type is "(builtins.)?float"', run(*mypy, "-c", script, cwd=tmp_path).stdout)


@pytest.fixture
def installed_from_git(pip_install):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    return pip_install(f"git+{ROOT.as_uri()}")


@pytest.mark.parametrize("source", ["installed_wheel", "installed_from_git"])
def test_the_pip_package_exports_the_same_files_with_no_extension(source, request, run, example_export, tmp_path):
    command = [request.getfixturevalue(source) / "hammerite", "export", example_export / "market.blend"]
    environment = {**os.environ, "BLENDER_USER_RESOURCES": str(tmp_path), "PYTHONPATH": ""}
    run(*command, "-o", "{name}.json", "--gltf", "{name}.glb", cwd=tmp_path, env=environment)
    for name in ("market.json", "market.glb"):
        assert (tmp_path / name).read_bytes() == (example_export / name).read_bytes(), name


def test_the_godot_addon_has_its_licence_and_the_extensions_version(tmp_path):
    path = build_godot_addon(tmp_path)
    with zipfile.ZipFile(path) as archive:
        assert archive.read("addons/hammerite/LICENSE").startswith(b"MIT License")
        assert f'version="{path.stem.rpartition("-")[2]}"' in archive.read("addons/hammerite/plugin.cfg").decode()
