"""Real programs, for tests that run them as users do."""

import json
import os
import subprocess
import sys
import venv

import pytest

import toolchain


def _run(*command, status=0, **options):
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, timeout=240, **options)
    if status not in (None, done.returncode):
        pytest.fail(f"{command[0]} exited with {done.returncode}, not {status}:\n{done.stdout}{done.stderr}")
    return done


@pytest.fixture(scope="session")
def run():
    """``run(*command, status=0)`` checks the exit status, unless that is None, and returns the finished process."""
    return _run


@pytest.fixture(scope="session")
def blender():
    """``blender(*arguments, status=0)`` runs background Blender with the extension installed."""
    assert "BLENDER_USER_RESOURCES" in os.environ, "run these tests through scripts/test.py"
    return lambda *arguments, **options: _run(os.environ["BLENDER"], "-b", *arguments, **options)


@pytest.fixture(scope="session")
def make_blend(blender, tmp_path_factory):
    """``make_blend(code)`` runs Python in an empty file, with ``bpy`` imported, and returns the saved .blend."""

    def make(code, name="level.blend"):
        path = tmp_path_factory.mktemp("level") / name
        start = "import bpy; bpy.ops.wm.read_homefile(use_empty=True)"
        save = f"import bpy; bpy.ops.wm.save_as_mainfile(filepath={str(path)!r})"
        blender("--python-exit-code", "1", "--python-expr", "\n".join([start, code, save]))
        return path

    return make


@pytest.fixture(scope="session")
def example_blend(make_blend):
    """The example level, saved. Leave the file as it is."""
    source = str(toolchain.ROOT / "examples" / "market.py")
    return make_blend(f"import runpy; runpy.run_path({source!r})['build']()", "market.blend")


@pytest.fixture(scope="session")
def godot():
    """``godot(*arguments, status=0)`` runs headless Godot 4."""
    try:
        program = toolchain.godot()
    except toolchain.UnavailableError as error:
        pytest.skip(f"Godot comes with Debian unstable, which could not be installed: {error}")
    return lambda *arguments, **options: _run(program, "--headless", *arguments, **options)


@pytest.fixture(scope="session")
def validate_gltf():
    """``validate_gltf(path)`` returns the report of Khronos's validator."""
    script = """
        const [, validator, file] = process.argv, fs = require("fs"), path = require("path");
        const externalResourceFunction = async uri =>
            new Uint8Array(fs.readFileSync(path.resolve(path.dirname(file), decodeURIComponent(uri))));
        require(validator).validateBytes(new Uint8Array(fs.readFileSync(file)), {externalResourceFunction})
            .then(report => console.log(JSON.stringify(report)));
    """
    validator = toolchain.gltf_validator()
    return lambda path: json.loads(_run("node", "-e", script, validator, path).stdout)


@pytest.fixture(scope="session")
def example_export(tmp_path_factory):
    """The folder that the README's example command fills. Leave it as it is."""
    folder = tmp_path_factory.mktemp("example")
    _run(sys.executable, toolchain.ROOT / "scripts" / "example.py", folder)
    return folder


@pytest.fixture(scope="session")
def pip_install(tmp_path_factory):
    """``pip_install(requirement)`` installs into a new environment, and returns the folder of its programs."""

    def install(requirement):
        programs = tmp_path_factory.mktemp("environment") / "bin"
        venv.create(programs.parent, symlinks=True)
        _run(sys.executable, "-m", "pip", "--python", programs / "python", "install", "--no-compile", requirement)
        return programs

    return install


@pytest.fixture(scope="session")
def installed_wheel(pip_install, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    _run(sys.executable, "-m", "pip", "wheel", "--no-deps", "--wheel-dir", folder, toolchain.ROOT)
    (wheel,) = folder.iterdir()
    return pip_install(wheel)
