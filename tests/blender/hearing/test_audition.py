import bpy
import pytest

from hammerite_addon.core.problems.errors import HammeriteError
from hammerite_addon.scene.sound import audition
from hammerite_addon.scene.sound.audaspace import aud
from support.hearing import add_rain


@pytest.mark.skipif(aud is None, reason="this Blender has no aud")
def test_audition_says_when_there_is_nothing_to_play_or_no_device(scene, tmp_path):
    with pytest.raises(HammeriteError, match="nothing to play"):
        audition.start(bpy.context, "None")
    add_rain(tmp_path)
    with pytest.raises(HammeriteError, match="Choose an Audio Device"):
        audition.start(bpy.context, "None")
    assert not audition.is_playing()


@pytest.mark.skipif(aud is not None, reason="this Blender has aud")
def test_a_blender_without_aud_says_so(scene):
    with pytest.raises(RuntimeError, match="without its audio module"):
        bpy.ops.hammerite.audition()
