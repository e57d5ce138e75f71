import errno
import os
import signal
import subprocess
import sys

import pytest

from build import ROOT
from hammerite_addon.core.io.files import replacing, write_file, write_files
from hammerite_addon.core.problems.errors import HammeriteError

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs the limits, signals and modes of POSIX")
_PRELUDE = """
import os, resource, signal, sys
from pathlib import Path
from hammerite_addon.core.io.files import replacing, write_file
path = Path(sys.argv[1])
"""


@pytest.fixture
def earlier(tmp_path):
    (tmp_path / "graph.json").write_text("earlier")
    return tmp_path / "graph.json"


def run(code, path):
    return subprocess.run([sys.executable, "-c", _PRELUDE + code, path], cwd=ROOT, capture_output=True, text=True)


@posix_only
def test_running_out_of_room_leaves_the_earlier_file_and_no_litter(earlier):
    done = run("resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)); write_file(path, bytes(5000))", earlier)
    assert f"HammeriteError: Cannot write {earlier}" in done.stderr
    assert (earlier.read_text(), list(earlier.parent.iterdir())) == ("earlier", [earlier])


@posix_only
def test_a_kill_leaves_the_earlier_file_and_the_next_write_tidies_up(earlier):
    done = run("with replacing(path) as new: new.write_text('half'); os.kill(os.getpid(), signal.SIGKILL)", earlier)
    assert (done.returncode, earlier.read_text()) == (-signal.SIGKILL, "earlier")
    write_file(earlier, b"later")
    assert list(earlier.parent.iterdir()) == [earlier]


def test_writing_one_file_does_not_disturb_the_writer_of_another(earlier):
    with replacing(earlier) as scratch:
        scratch.write_text("later")
        write_file(earlier.with_name("other.json"), b"other")
    assert earlier.read_text() == "later"


@pytest.mark.parametrize("refused_size", [1, 2])
def test_two_files_change_together_or_not_at_all(earlier, monkeypatch, refused_size):
    def fsync(descriptor):
        if os.fstat(descriptor).st_size == refused_size:
            raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", fsync)
    with pytest.raises(HammeriteError, match="No space"):
        write_files({earlier: b"1", earlier.with_suffix(".glb"): b"22"})
    assert (earlier.read_text(), list(earlier.parent.iterdir())) == ("earlier", [earlier])


@pytest.mark.parametrize("held", ["graph.json", "new.json", "level.glb"])
def test_a_file_that_cannot_be_replaced_changes_none(earlier, monkeypatch, held):
    def replace(source, target, replace=os.replace):
        if target.name == held:
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(source, target)

    monkeypatch.setattr(type(earlier), "replace", replace)
    saved_at = earlier.stat().st_mtime_ns
    with pytest.raises(HammeriteError, match=f"{held}: .* open in another program"):
        write_files({earlier.with_name(name): b"later" for name in ("graph.json", "new.json", "level.glb")})
    assert (earlier.read_text(), list(earlier.parent.iterdir())) == ("earlier", [earlier])
    assert earlier.stat().st_mtime_ns == saved_at


def test_a_file_is_made_in_its_own_folder_so_that_it_gets_the_usual_rights(earlier):
    with replacing(earlier.with_name("new.json")) as scratch:
        scratch.write_text("new")
    assert (scratch.parent, earlier.with_name("new.json").stat().st_mode) == (earlier.parent, earlier.stat().st_mode)


@posix_only
def test_links_and_permissions_are_kept(earlier):
    earlier.chmod(0o640)
    link = earlier.with_name("link.json")
    link.symlink_to(earlier)
    write_file(link, b"later")
    assert (link.is_symlink(), earlier.read_text(), earlier.stat().st_mode & 0o777) == (True, "later", 0o640)


def test_folders_are_made_but_never_replaced(tmp_path):
    write_file(tmp_path / "build" / "graph.json", b"new")
    with pytest.raises(HammeriteError, match="not an ordinary file"):
        write_file(tmp_path / "build", b"new")
    assert (tmp_path / "build" / "graph.json").read_text() == "new"
