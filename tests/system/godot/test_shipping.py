"""The add-on as it is handed out, and inside a game that is."""

from build import GODOT_ADDON

PRESET = """[preset.0]
name="Game"
platform="Linux"
runnable=false
export_filter="all_resources"
include_filter=""
exclude_filter=""
[preset.0.options]
binary_format/embed_pck=false
"""


def test_each_script_has_its_uid():
    """Godot would make up another in each project, and scenes could not be shared between them."""
    assert {path.with_suffix("") for path in GODOT_ADDON.rglob("*.uid")} == set(GODOT_ADDON.rglob("*.gd"))


def test_an_exported_game_finds_its_bake_and_its_sounds(godot, project, tmp_path):
    (project / "export_presets.cfg").write_text(PRESET)
    godot("--path", project, "--export-pack", "Game", tmp_path / "game.pck")
    done = godot("--main-pack", "game.pck", "--script", "played.gd", cwd=tmp_path)
    assert "in Street, with 4 sounds" in done.stdout
    assert "Hammerite" not in done.stderr
