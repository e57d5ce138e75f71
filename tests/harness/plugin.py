"""For every test inside Blender: an empty scene on request, and failure on errors that Blender would only print."""

import ctypes
import re
import sys
import traceback

import bpy
import pytest

# Appended menus print their own tracebacks, and layouts complain from C.
_PRINTED_ERROR = re.compile(
    r"^Traceback \(most recent call last\):\n( .*\n)*.*"
    r"|^.*(property not found|unknown operator|operator missing srna|search for unknown menu).*",
    re.MULTILINE,
)
_swallowed = []


@pytest.fixture
def scene():
    """A new, empty file. Blender's data dies at undo and load: take it from ``bpy.context`` again after those."""
    bpy.ops.wm.read_homefile(use_empty=True)
    return bpy.context.scene


@pytest.fixture
def swallowed():
    """Tracebacks from handlers, timers, operators and drawing. A test that expects one clears the list."""
    return _swallowed


def pytest_configure():
    sys.excepthook = lambda *error: _swallowed.append("".join(traceback.format_exception(*error)))


def pytest_report_header():
    return f"Blender {bpy.app.version_string}"


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_runtest_call():
    try:
        return (yield)
    finally:
        if sys.platform != "win32":
            ctypes.CDLL(None).fflush(None)  # C's buffered output belongs to this test


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(call):
    report = yield
    output = [text for title, text in report.sections if title.endswith(call.when)]
    errors = dict.fromkeys([*_swallowed, *[found[0] for text in output for found in _PRINTED_ERROR.finditer(text)]])
    _swallowed.clear()
    if errors and report.passed:
        report.outcome, report.longrepr = "failed", "Blender swallowed an error:\n" + "\n".join(errors)
    elif errors:
        report.sections.append(("Errors that Blender swallowed", "\n".join(errors)))
    return report
