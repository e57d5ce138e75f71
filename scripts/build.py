#!/usr/bin/env python3
"""Write the extension to dist/hammerite-VERSION.zip, and the Godot add-on to dist/godot-hammerite-VERSION.zip.

The same source always gives the same bytes.
"""

import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "hammerite_addon"
NOT_IN_THE_EXTENSION = ("__main__.py", "py.typed", "cli/launcher", "core/formats/graph/schema.json")
"""What only the pip package uses. The extensions platform asks for no spare files."""
MANIFEST = ROOT / "blender_manifest.toml"
GODOT_ADDON = ROOT / "godot" / "addons" / "hammerite"


def build(folder: Path = ROOT / "dist") -> Path:
    # Blender wants the manifest beside __init__.py. Play in Godot needs the add-on.
    members = {path.name: path for path in (MANIFEST, ROOT / "LICENSE")} | _files(GODOT_ADDON, ROOT)
    for name, path in _files(PACKAGE, PACKAGE).items():
        if not any(map(Path(name).is_relative_to, NOT_IN_THE_EXTENSION)):
            members[name] = path
    return _zipped(folder / f"hammerite-{_version()}.zip", members)


def build_godot_addon(folder: Path = ROOT / "dist") -> Path:
    """It unpacks into a project's folder."""
    return _zipped(folder / f"godot-hammerite-{_version()}.zip", _files(GODOT_ADDON, ROOT / "godot"))


def _version() -> str:
    return str(tomllib.loads(MANIFEST.read_text("utf-8"))["version"])


def _files(folder: Path, base: Path) -> dict[str, Path]:
    """Those in a folder, less litter, by their paths from the base."""
    found = {path.relative_to(base): path for path in folder.rglob("*") if path.is_file()}
    litter = {inside for inside in found if any(part.startswith((".", "__pycache__")) for part in inside.parts)}
    return {inside.as_posix(): found[inside] for inside in found.keys() - litter}


def _zipped(target: Path, members: dict[str, Path]) -> Path:
    target.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(target, "w") as archive:
        for name, path in sorted(members.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, wherever it is built
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return target


if __name__ == "__main__":
    print(build())
    print(build_godot_addon())
