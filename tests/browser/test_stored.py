"""Widgets that earlier releases saved in a notebook open and step, with no kernel's help."""

import shutil

import nbformat
import pytest
from playwright.sync_api import expect

from tests.browser.lab import Player
from tests.stored.classroom import WIDGETS, unpacked
from tests.stored.programs import since


@pytest.mark.parametrize("release", since("0.2.0"), ids=lambda folder: folder.name)
def test_each_saved_run_steps_to_its_last_caption(release, lab, tmp_path):
    path = shutil.copy(unpacked(release, tmp_path) / "widgets.ipynb", lab.folder)
    captions = [cell.outputs[-1].text.strip() for cell in nbformat.read(path, 4).cells[1:]]
    with lab.notebook("widgets.ipynb", viewport={"width": 1100, "height": 8000}) as notebook:
        saved = notebook.page.locator(".ml-saved")
        expect(saved).to_have_count(len(WIDGETS))
        for root, caption in zip(saved.all(), captions, strict=True):
            player = Player(root)
            if player.button("Last").is_visible():
                player.press("Last")
            expect(player.caption).to_contain_text(caption)
        assert notebook.page.errors == []
