"""A pytest plug-in that holds each `tested by` mark to its word.

    <!-- tested by: tests/FOLDER/FILE.py::TEST -->

TEST fails unless it starts a program with the whole block in one argument, as `bash -ec BLOCK`
does. It gets the block from the `manual` fixture, and may put lines before and after it. If a part
must differ under test, such as a port, it runs `adapted(block, {"8443": port})`.
"""

import functools
import os
import sys

import pytest

from docs import pages

_arguments = []
_adaptations = {}


def adapted(text, replacements):
    """The block `text` with some parts replaced. Running the result counts as running the block."""
    changed = text
    for old, new in replacements.items():
        assert old in changed, f"the manual no longer says {old!r} in:\n{text}"
        changed = changed.replace(old, str(new))
    _adaptations.setdefault(text.strip(), []).append(changed.strip())
    return changed


@functools.cache
def claims():
    """The page and the text of the blocks that each test is said to run."""
    found = {}
    for page in pages.PAGES:
        for block in pages.blocks(page):
            if block.mark == "tested by":
                found.setdefault(block.value, []).append((page, block.text.strip()))
    return found


def _note_arguments(event, details):
    if event == "subprocess.Popen":
        _arguments.extend(map(os.fsdecode, details[1]))


def _was_run(text):
    forms = [text, *_adaptations.get(text, ())]
    return any(form in argument for form in forms for argument in _arguments)


def pytest_configure():
    sys.addaudithook(_note_arguments)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_setup():
    _arguments.clear()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    outcome = yield
    test = f"{item.nodeid.partition('::')[0]}::{item.originalname}"
    for page, text in claims().get(test, ()):
        if not _was_run(text):
            pytest.fail(f"{page} says that this test runs the block below, but it did not:\n{text}")
    return outcome
