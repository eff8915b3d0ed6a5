"""The user's own input, shown whole on a projector, a laptop and a phone."""

import pytest
from playwright.sync_api import expect

import meetlab as ml
from benchmarks.harness import DATA

PROJECTOR, LAPTOP = {"width": 1280, "height": 720}, {"width": 1280, "height": 800}
FILMS = """
def films(n):
    genres = "Drama,Comedy,Science Fiction,Thriller,Romance,Family,Action,War,Crime,Documentary"
    long = "The Long and Winding Title of Film {}"
    titles = [(long if k % 6 == 0 else "Short Title {}").format(k) for k in range(n)]
    return ml.LabelGraph({t: genres.split(",")[k % 7 :: 3] for k, t in enumerate(titles)})
"""
SCROLLING = """root => [...root.querySelectorAll(".ml-frame, .ml-panel:not([hidden]) .ml-window")]
    .filter(e => e.scrollHeight > e.clientHeight + 2 || e.scrollWidth > e.clientWidth + 2)
    .map(one => one.ariaLabel ?? "the picture")"""
FRAMES = "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def small_inputs(pattern, read):
    paths = [path for path in sorted(DATA.glob(pattern)) if path.stat().st_size < 3000]
    return [pytest.param(path, id=path.stem) for path in paths if len(read(path).objects) <= 20]


@pytest.fixture
def screen(notebook):
    """Return a function that shows a widget in a window of some size."""
    page, size = notebook.page, notebook.page.viewport_size
    notebook.python(FILMS)

    def show(code, size, full=False):
        page.set_viewport_size(size)
        player = notebook.show(code)
        if full:
            player.press("Full screen")
            page.wait_for_function("document.fullscreenElement")
        page.evaluate(FRAMES)
        page.evaluate(FRAMES)
        return player

    yield show
    page.evaluate("document.fullscreenElement && document.exitFullscreen()")
    page.set_viewport_size(size)


def assert_whole(player, least_text):
    assert player.root.evaluate(SCROLLING) == []
    assert player.smallest_text() >= least_text
    assert player.label_faults() == []
    assert not [words for words in player.texts() if "…" in words]


@pytest.mark.parametrize(("count", "predict"), [(24, False), (20, True)])
def test_a_projector_shows_every_film(screen, count, predict):
    player = screen(f"ml.CrossingExplorer(films({count}), predict={predict})", PROJECTOR, full=True)
    player.press("Next")
    assert_whole(player, 14)


@pytest.mark.parametrize("path", small_inputs("graphs/*/*.gr", ml.read_label_graph))
def test_a_projector_shows_a_published_graph(screen, path):
    code = f"ml.CrossingExplorer({str(path)!r}, step=1, predict=True)"
    assert_whole(screen(code, PROJECTOR, full=True), 14)


@pytest.mark.parametrize("path", small_inputs("contexts/*.cxt", ml.read_context))
@pytest.mark.parametrize(
    "code", ["ml.FCFindStepper({!r}, lattice=True)", "ml.LatticeExplorer({!r})"]
)
def test_a_laptop_shows_a_published_context_one_click_away(screen, code, path):
    player = screen(code.format(str(path)), LAPTOP)
    assert player.root.bounding_box()["height"] <= 650
    for panel in "Cross table", "Lattice":
        player.press(f"Enlarge {panel}")
        assert player.root.bounding_box()["height"] <= 650
        assert_whole(player, 11)
        player.press(f"Enlarge {panel}")


def test_a_panel_is_enlarged_by_a_key_and_stepping_goes_on(screen):
    player = screen("ml.FCFindStepper(ml.datasets.load_planets(), lattice=True)", LAPTOP)
    assert player.root.bounding_box()["height"] <= 650
    assert "Cross table" not in player.root.evaluate(SCROLLING)
    shown = player.root.locator(".ml-panel:visible")
    player.root.press("4")
    expect(shown).to_have_count(1)
    expect(shown).to_contain_text("Lattice")
    player.root.page.keyboard.press("PageDown")
    expect(player.root).to_have_attribute("data-step", "1")
    assert_whole(player, 11)
    player.root.page.keyboard.press("Escape")
    expect(shown).to_have_count(6)


@pytest.mark.parametrize("kind", ["FCFindStepper", "LatticeExplorer", "AttributeExplorer"])
def test_a_laptop_has_room_beside_the_file_browser(screen, kind):
    more = ", lattice=True" * (kind == "FCFindStepper")
    code = f"ml.{kind}(ml.datasets.load_planets(){more}, layout={{'width': '845px'}})"
    player = screen(code, LAPTOP)
    assert player.root.bounding_box()["height"] <= 650
    assert "Cross table" not in player.root.evaluate(SCROLLING)


def test_before_and_now_scroll_together(screen):
    player = screen("ml.CrossingExplorer(films(30))", {"width": 1280, "height": 600})
    before, now = (player.root.get_by_role("group", name=name) for name in ("Before", "Now"))
    player.scrub(29)
    top = now.evaluate("one => one.scrollTop")
    assert top > 50
    expect(before).to_have_js_property("scrollTop", top)
    before.evaluate("one => one.scrollTo(0, 20)")
    expect(now).to_have_js_property("scrollTop", 20)


@pytest.mark.parametrize(
    ("code", "number"),
    [
        ("ml.MeetExplorer(step=3)", '[data-key="total"]'),
        (
            "ml.MeetExplorer('{ab, cd, ef, gh, ij, kl}', '{ac, bd, eg, fh, ik}', step=29)",
            '[data-key="total"]',
        ),
        ("ml.MeetExplorer(step=-2)", "text=0.364"),
        ("ml.CrossingExplorer(films(24), step=20)", 'text[font-weight="bold"] >> text=/^= /'),
        ("ml.CrossingExplorer(films(24), step=24)", '[data-key="Now title"]'),
    ],
)
def test_a_phone_shows_the_number_that_a_step_is_about(screen, code, number):
    player = screen(code, {"width": 390, "height": 844})
    player.root.evaluate("root => root.scrollIntoView()")
    player.press("Next")
    expect(player.caption).to_be_in_viewport()
    expect(player.stage.locator(number)).to_be_in_viewport(ratio=0.9)
