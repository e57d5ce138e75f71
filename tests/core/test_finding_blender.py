import sys

import pytest

from hammerite_addon.cli.launcher import blenders
from hammerite_addon.core.problems.errors import HammeriteError


@pytest.fixture
def install(tmp_path, monkeypatch):
    """``install(path)`` puts a program on a machine that has no other."""
    monkeypatch.delenv("BLENDER", raising=False)
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    folders = {"HOME": "", "USERPROFILE": "", "PATH": "bin", "ProgramFiles": "Programs", "ProgramFiles(x86)": "Old"}
    for variable, folder in folders.items():
        monkeypatch.setenv(variable, str(tmp_path / folder))
    everywhere = blenders._usual_places
    monkeypatch.setattr(blenders, "_usual_places", lambda: (at for at in everywhere() if at.is_relative_to(tmp_path)))

    def install(path):
        if sys.platform == "win32" and not path.endswith(".exe"):
            pytest.skip("a program of another system")
        program = tmp_path / path
        program.parent.mkdir(parents=True, exist_ok=True)
        program.touch(0o755)
        return str(program)

    return install


@pytest.mark.parametrize(
    "path",
    [
        "bin/blender",
        "Programs/Blender Foundation/Blender 4.2/blender.exe",
        "Applications/Blender.app/Contents/MacOS/Blender",
        "Old/Steam/steamapps/common/Blender/blender.exe",
        "Library/Application Support/Steam/steamapps/common/Blender/Blender.app/Contents/MacOS/Blender",
        ".local/share/Steam/steamapps/common/Blender/blender",
        ".local/share/flatpak/exports/bin/org.blender.Blender",
    ],
)
def test_it_is_found_where_it_is_installed(install, path):
    assert [install(path)] == blenders.blender_command(None)


def test_the_newest_is_taken_unless_one_is_named(install, monkeypatch, tmp_path):
    old, new, _ = (install(f"Programs/Blender Foundation/Blender {each}/blender.exe") for each in (4.5, "4.10", 3.6))
    assert blenders.blender_command(None) == [new]
    monkeypatch.setenv("BLENDER", old)
    assert blenders.blender_command(None) == [old]
    assert blenders.blender_command(str(tmp_path / "Programs/Blender Foundation/Blender 4.10")) == [new]
    with pytest.raises(HammeriteError, match='as "nowhere"'):
        blenders.blender_command("nowhere")


def test_steam_may_have_put_it_on_another_drive(install, tmp_path):
    program = install("Games/steamapps/common/Blender/blender.exe")
    with pytest.raises(HammeriteError, match="usually installed"):
        blenders.blender_command(None)
    (tmp_path / "Old/Steam/steamapps").mkdir(parents=True)
    library = str(tmp_path / "Games").replace("\\", "\\\\")
    (tmp_path / "Old/Steam/steamapps/libraryfolders.vdf").write_text(f'"1"\n{{\n\t"path"\t\t"{library}"\n}}')
    assert blenders.blender_command(None) == [program]


def test_a_flatpak_may_see_temporary_files(install):
    install(".local/share/flatpak/exports/bin/org.blender.Blender")
    assert [install("bin/flatpak"), "run", "--filesystem=/tmp", "org.blender.Blender"] == blenders.blender_command(None)
