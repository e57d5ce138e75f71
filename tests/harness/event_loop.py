"""Lets a test be a generator: at each ``yield``, Blender handles its events and draws.

Blender's loop owns the main thread, so pytest runs on a second one. That thread never touches Blender: it hands
collection, fixtures and each step of a test to a timer on the main thread, and waits.
"""

import functools
import inspect
import queue
import threading
import time
from concurrent.futures import Future

import bpy
import pytest

from .window import Window

_jobs = queue.SimpleQueue()


def start(run_pytest):
    bpy.app.timers.register(_serve, persistent=True)
    threading.Thread(target=run_pytest, daemon=True).start()


def _serve():
    """Do one job in each turn of Blender's loop."""
    try:
        job, result = _jobs.get(timeout=0.002)
    except queue.Empty:
        return 0
    try:
        result.set_result(job())
    except BaseException as error:  # pytest's outcomes are not Exceptions
        result.set_exception(error)
    return 0


def on_main_thread(function, *arguments, **keywords):
    __tracebackhide__ = True
    result = Future()
    _jobs.put((functools.partial(function, *arguments, **keywords), result))
    if error := result.exception():
        raise error
    return result.result()


def _settle(seconds=0):
    """Wait that long, and then until Blender has handled what is queued and shown the result."""
    time.sleep(seconds)
    for _ in range(2):
        on_main_thread(lambda: None)


def _in_view(function, *arguments, **keywords):
    __tracebackhide__ = True
    with Window().override():
        return function(*arguments, **keywords)


def _driven(test):
    @functools.wraps(test)
    def run(*arguments, **fixtures):
        __tracebackhide__ = True
        _settle()
        steps = on_main_thread(_in_view, test, *arguments, **fixtures)
        while inspect.isgenerator(steps) and (wait := on_main_thread(_in_view, next, steps, run)) is not run:
            if inspect.isgenerator(wait):
                on_main_thread(steps.throw, TypeError("a helper that waits needs 'yield from', not 'yield'"))
            _settle(wait or 0)
        _settle()

    run.driven = True
    return run


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector, name, obj):
    if not inspect.isfunction(obj) or not collector.funcnamefilter(name) or hasattr(obj, "driven"):
        return None
    setattr(collector.obj, name, driven := _driven(obj))
    return collector.ihook.pytest_pycollect_makeitem(collector=collector, name=name, obj=driven)


@pytest.hookimpl(tryfirst=True)
def pytest_collection(session):
    on_main_thread(session.perform_collect)
    return True


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_protocol(item, nextitem):
    hooks = item.ihook

    def phase(when, action):
        report = hooks.pytest_runtest_makereport(item=item, call=pytest.CallInfo.from_call(action, when))
        hooks.pytest_runtest_logreport(report=report)
        return report.passed

    hooks.pytest_runtest_logstart(nodeid=item.nodeid, location=item.location)
    on_main_thread(Window().reset)
    _settle()
    if phase("setup", lambda: on_main_thread(hooks.pytest_runtest_setup, item=item)):
        phase("call", lambda: hooks.pytest_runtest_call(item=item))
    phase("teardown", lambda: on_main_thread(hooks.pytest_runtest_teardown, item=item, nextitem=nextitem))
    hooks.pytest_runtest_logfinish(nodeid=item.nodeid, location=item.location)
    return True


@pytest.fixture
def window():
    return Window()
