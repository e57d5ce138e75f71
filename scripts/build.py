#!/usr/bin/env python3
"""Write the extension to dist/hammerite-VERSION.zip. The same source always gives the same bytes."""

import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PACKAGE = ROOT / "hammerite_addon"
NOT_IN_THE_EXTENSION = ("__main__.py", "py.typed", "cli/launcher", "core/formats/graph/schema.json")
"""What only the pip package uses. The extensions platform asks for no spare files."""
MANIFEST = ROOT / "blender_manifest.toml"


def build(folder: Path = ROOT / "dist") -> Path:
    manifest = tomllib.loads(MANIFEST.read_text("utf-8"))
    # Blender wants the manifest beside __init__.py.
    members = {path.name: path for path in (MANIFEST, ROOT / "LICENSE")}
    for path in PACKAGE.rglob("*"):
        inside = path.relative_to(PACKAGE)
        litter = any(part.startswith((".", "__pycache__")) for part in inside.parts)
        if path.is_file() and not litter and not any(map(inside.is_relative_to, NOT_IN_THE_EXTENSION)):
            members[inside.as_posix()] = path

    folder.mkdir(parents=True, exist_ok=True)
    target = folder / f"{manifest['id']}-{manifest['version']}.zip"
    with zipfile.ZipFile(target, "w") as archive:
        for name, path in sorted(members.items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, wherever it is built
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED)
    return target


if __name__ == "__main__":
    print(build())
