// Lists the text on a page that is too small, out of reach or, in a figure, under other text.
(canScroll) => {
  const faults = [];
  const root = document.documentElement;
  if (root.scrollWidth > root.clientWidth) faults.push("the page overflows");
  const inFigures = new Map();
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const text = walker.currentNode.data.trim();
    const element = walker.currentNode.parentElement;
    const box = element.getBoundingClientRect();
    if (!text || !box.width || !element.checkVisibility()) continue;
    const figure = element.closest("svg");
    const matrix = figure ? element.getScreenCTM() : { a: 1, b: 0 };
    const size = parseFloat(getComputedStyle(element).fontSize) * Math.hypot(matrix.a, matrix.b);
    if (size < 10) faults.push(`small: ${text}`);
    const scrolls = canScroll && element.closest(".scrolls");
    if (!scrolls && (box.left < 0 || box.right > root.clientWidth + 1)) faults.push(`off the page: ${text}`);
    if (!figure) continue;
    const frame = figure.getBoundingClientRect();
    const beyond = [frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom];
    if (Math.max(...beyond) > 1) faults.push(`off its figure: ${text}`);
    const earlier = inFigures.get(figure) ?? [];
    for (const [other, its] of earlier) {
      const across = Math.min(box.right, its.right) - Math.max(box.left, its.left);
      const down = Math.min(box.bottom, its.bottom) - Math.max(box.top, its.top);
      // A line's box is taller than its letters.
      if (Math.min(across, down) > size / 3) faults.push(`overlap: ${text} and ${other}`);
    }
    inFigures.set(figure, [...earlier, [text, box]]);
  }
  return faults;
}
