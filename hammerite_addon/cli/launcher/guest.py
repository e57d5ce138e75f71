"""The script that the ``hammerite`` command has Blender run. The job comes on standard input, as JSON."""

import json
import sys
from argparse import Namespace
from dataclasses import asdict
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

import bpy


def main() -> None:
    if bpy.app.version < (4, 2):
        sys.exit(f"Hammerite needs Blender 4.2 or newer, and this is {bpy.app.version_string}")
    # The package alone is imported: what lies beside it, numpy included, is built for another Python.
    spec = spec_from_file_location("hammerite", Path(__file__).parents[2] / "__init__.py")
    assert spec and spec.loader
    package = sys.modules["hammerite"] = module_from_spec(spec)
    spec.loader.exec_module(package)
    package.register()
    job = Namespace(**json.load(sys.stdin))
    outcome = import_module("hammerite.cli.scene_commands").run_on_blend(job, already_open=False)
    print(f"\n{import_module('hammerite.cli.launcher').OUTCOME_MARK}{json.dumps(asdict(outcome))}", flush=True)


if __name__ == "__main__":
    main()
