"""The manual names only what exists."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted((ROOT / "docs").rglob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r'(?:\]\(|src=")(?!http)([^)"#\s]+)', page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_map_of_the_papers_names_real_tests():
    page = (ROOT / "docs" / "papers.md").read_text("utf-8")
    named = re.findall(r"`([\w/]*test_\w+\.py)`", page)
    assert named and all(any((ROOT / "tests").rglob(file)) for file in named)
