(stage) => {
  const faults = [];
  // Firefox pads the client rectangle of a text, so this works it out from the text's own box.
  const boxOf = (text) => {
    const { x, y, width, height } = text.getBBox();
    const [a, b] = [new DOMPoint(x, y), new DOMPoint(x + width, y + height)].map((point) => point.matrixTransform(text.getScreenCTM()));
    return new DOMRect(Math.min(a.x, b.x), Math.min(a.y, b.y), Math.abs(b.x - a.x), Math.abs(b.y - a.y));
  };
  for (const canvas of stage.querySelectorAll(".ml-panel svg:not(.ml-icon)")) {
    // A header's sheet is cut from the whole drawing, and its labels may lean over the rest.
    const limits = (canvas.closest(".ml-drawing") ?? canvas).getBoundingClientRect();
    const labels = [...canvas.querySelectorAll("text:not([display])")]
      .filter((text) => text.firstChild?.data?.trim())
      .map((text) => ({ words: text.firstChild.data, box: boxOf(text), text }));
    labels.forEach(({ words, box, text }, index) => {
      // A text's box includes its line spacing, which may overlap harmlessly.
      const slack = box.height * 0.2;
      const outside = Math.max(limits.left - box.left, box.right - limits.right) > 1.5;
      if (outside || Math.max(limits.top - box.top, box.bottom - limits.bottom) > slack) {
        faults.push(`clipped: ${words}`);
      }
      for (const other of labels.slice(index + 1)) {
        if (text.hasAttribute("transform") || other.text.hasAttribute("transform")) continue;
        const across = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
        const down = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
        if (across > 1 && down > slack) faults.push(`overlap: ${words} / ${other.words}`);
      }
    });
  }
  return faults;
}
