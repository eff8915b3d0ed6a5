"""One notebook with everything in it, as an exported page and in JupyterLab."""

import re
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect

from tests.browser.lab import KERNEL, watched_page

PROSE = [
    "# All of it\n\n" + r"$\newcommand{\meet}{\sqcap}$ A macro is defined here.",
    r"$$\begin{aligned} a &= b + c \\ &< d \end{aligned}$$",
    "\\begin{align}\nx_1 &= y_1 * z \\\\\nx_2 &= y_2 * z\n\\end{align}",
    r"\begin{equation} e = f \tag{7} \end{equation}",
    r"$\arg\min_x f(x)$, $\big\{ a \big\}$, \\(x\\), \\[y\\], and $F \meet G$.",
    "Straight after text:\n$$\na_1 + b_1\n- c\n$$\nand on.",
    r"Broken: $x_$ and $\left( x$ and $\nosuch$.",
    "Empty: $$$$",
    r"It costs \\$5 or \\$6, and `$code$` is *no* ~~formula~~ **formula**.",
    "See https://example.org/a_b.\n\n- [x] done\n- [ ] to do",
    "| a | b |\n|---|--:|\n| $x^2$ | `A \\| B` |\n\n> quoted\n\n1. one\n   - inner\n2. two",
    "Before <!-- exam answer: 42 --> after. <script>document.title = 'ran'</script><b>bold",
    "- one\n  wrapped\n- two $a_1$ and $b_1$\n\n      code\n\n3. three\n4. four\n\nText\n- list",
    "snake_case_name, 2 * 3 * 4, **bold:** x, <https://example.org>, [in](#All-of-it), a < b & c",
    "| $|x|$ | b |\n|---|---|\n| $a \\| b$ | c |\n\nText\n| a |\n|---|\n| 1 |",
    "Term\n: meaning\n\n1. $$c$$ and $d\ne$",
    "<div>$a_1$ and *b*</div>\n\n<details><summary>S</summary>\n\n**in** $x<y$\n\n</details>",
    "A price of $5.\n\nAnd *then* $6.",
    "## 猫 and A",
    "```python\nx = '$a$'\n```",
]
CODE = [
    "from IPython.display import Latex, Markdown, Math\n" + r"Latex(r'So $\alpha < \beta$.')",
    r"Math(r'\frac{1}{2} \meet x')",
    r"Markdown(r'**Bold** $a_1 b_1$')",
    "import ipywidgets as w\nout = w.Output()\nout",
    "with out:\n    print('captured later')\nprint()",
    "@w.interact(n=(1, 5))\ndef square(n):\n    print('squared', n * n)",
    "import matplotlib.pyplot as plt\nplt.figure(figsize=(12, 3)).gca().plot([1, 2]);",
    "import meetlab as ml\nml.CrossingExplorer(play=True)",
    "ml.exercise('build-a-context')",
]
# MathJax keeps each formula as MathML too, for screen readers. Its two versions differ in how they
# group the parts, so a formula is described by its symbols and the elements that arrange them.
DESCRIBE = """roots => roots.flatMap(root => {
    const copy = root.cloneNode(true);
    const others = ".jp-InternalAnchorLink, .highlight:has(+ .output), .output:not(:has(math))";
    copy.querySelectorAll(others).forEach(other => other.remove());
    const formulas = [...copy.querySelectorAll("mjx-container")].map(formula => {
        const math = formula.querySelector("math");
        formula.remove();
        const parts = math.querySelectorAll("mtr, mlabeledtr, mtd, msub, msup, mfrac, merror");
        const shape = [...parts].map(part => part.localName).join(" ");
        const symbols = math.textContent.replace(/\\s/g, "").replace("∥", "‖");
        return `${math.getAttribute("display")} ${shape}: ${symbols}`;
    });
    const marks = "h1, h2, a[href], li, input, td, th, blockquote, pre, em, strong, del, b";
    const elements = [...copy.querySelectorAll(marks)].map(
        one => `${one.localName} ${one.getAttribute("href") ?? ""} ${one.checked ?? ""}`);
    return [...formulas, ...elements, ...copy.textContent.split(/\\s+/).filter(Boolean)];
})"""


@pytest.fixture(scope="module")
def page(server, browsers, tmp_path_factory):
    cells = [*map(new_markdown_cell, PROSE), *map(new_code_cell, CODE)]
    path, site = server.folder / "all.ipynb", tmp_path_factory.mktemp("site")
    nbformat.write(new_notebook(cells=cells, metadata={"kernelspec": KERNEL}), path)
    subprocess.run([sys.executable, "-m", "meetlab", "export", site, "--lessons", path], check=True)
    page = watched_page(browsers("chromium"), offline=True)
    page.goto((site / "all.html").as_uri())
    page.evaluate("async () => { await MathJax.startup.promise }")
    yield page
    page.close()
    assert page.errors == []


def test_prose_and_formulas_are_as_in_jupyterlab(lab, page):
    with lab.notebook("all.ipynb", viewport={"width": 1100, "height": 3000}) as notebook:
        notebook.command("notebook:run-all-cells")
        shown = notebook.page.locator(".jp-RenderedMarkdown, .jp-RenderedLatex")
        expect(shown).to_have_count(len(PROSE) + 3)
        expect(shown.locator("math")).to_have_count(page.locator("math").count())
        in_lab = shown.evaluate_all(DESCRIBE)
        expect(notebook.page.locator(".jp-OutputArea").get_by_text("squared 9")).to_be_visible()
    on_page = page.locator("main").evaluate_all(DESCRIBE)

    def by_kind(described):
        return sorted(described, key=lambda item: (": " in item, " " in item))

    assert by_kind(on_page) == by_kind(in_lab)


def test_output_widgets_show_what_they_captured(page):
    outputs = page.locator(".output .output").all_inner_texts()
    assert [text.strip() for text in outputs] == ["captured later", "squared 9"]
    expect(page.get_by_text("n: 3")).to_be_visible()


def test_what_needs_python_says_where_it_can_be_done(page):
    expect(page.locator(".elsewhere")).to_have_text([re.compile("open the lesson with")] * 3)


def test_it_hides_comments_and_fits_a_phone(page):
    assert "exam answer" not in page.content()
    assert page.title() == "All of it"
    page.set_viewport_size({"width": 360, "height": 800})
    page.wait_for_function("document.documentElement.scrollWidth <= innerWidth")
