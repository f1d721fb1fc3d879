"""What the manual lists is what the code has."""

import re

import pytest

from docs import pages, tables


@pytest.mark.parametrize("page", [page for page in pages.PAGES if tables.named_in(page)])
def test_the_generated_tables_are_current(page):
    text = pages.PAGES[page].read_text()
    assert text == tables.rewritten(text), "run tests/docs/tables.py"


def test_each_generated_table_is_shown_once():
    shown = [name for page in pages.PAGES for name in tables.named_in(page)]
    assert sorted(shown) == sorted(tables.TABLES)


def test_each_setting_of_the_provider_is_listed_with_its_default(repo):
    header = (repo / "provider/core/settings.h").read_text()
    declared = re.findall(r'^ +SETTING\((\w+), (?:"(\w*)")?', header, re.MULTILINE)
    section = pages.PAGES["provider.md"].read_text().split("## Settings")[1].split("\n#")[0]
    assert dict(re.findall(r"^\| `(\w+)` \| (?:`(\w+)`)?", section, re.MULTILINE)) == dict(declared)
