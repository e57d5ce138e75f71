"""What Blender runs: ``--python start.py -- SITE_PACKAGES PYTEST_ARGUMENTS...``."""

import importlib
import os
import sys
from importlib import metadata
from importlib.machinery import ModuleSpec, PathFinder
from pathlib import Path

import bpy

EXTENSION = "bl_ext.user_default.hammerite"


class InstalledExtension:
    """Makes ``hammerite_addon`` another name for the installed extension, so that tests see its very modules."""

    def find_spec(self, name, path=None, target=None):
        return ModuleSpec(name, self) if name.partition(".")[0] == "hammerite_addon" else None

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        sys.modules[module.__name__] = importlib.import_module(module.__name__.replace("hammerite_addon", EXTENSION, 1))


class BorrowedPytest:
    """Lends Blender pytest and its pure dependencies. The rest of that folder is compiled for another Python."""

    def __init__(self, folder):
        self.folder = folder

    def find_spec(self, name, path=None, target=None):
        wanted = name in ("pytest", "_pytest", "py", "pluggy", "iniconfig", "packaging", "pygments")
        return PathFinder.find_spec(name, [self.folder]) if wanted else None

    def find_distributions(self, context):
        """pluggy reads its own version from its metadata."""
        return metadata.distributions(name=context.name, path=[self.folder]) if context.path is sys.path else ()


def leave(status):
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)


def main(packages, *arguments):
    if EXTENSION not in bpy.context.preferences.addons:
        raise RuntimeError("The extension did not enable")
    sys.meta_path[:0] = [InstalledExtension(), BorrowedPytest(packages)]
    sys.path.append(str(Path(__file__).parent.parent))
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    import pytest

    arguments = ["-p", "harness.plugin", *arguments]
    if bpy.app.background:
        leave(pytest.main(arguments))
    else:
        from harness import event_loop

        bpy.context.preferences.view.show_splash = False
        event_loop.start(lambda: leave(pytest.main(arguments, plugins=[event_loop])))


main(*sys.argv[sys.argv.index("--") + 1 :])
