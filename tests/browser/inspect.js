// What is wrong with the open dialog or menu or, without one, the page. test_accessibility.py runs it.
async ([options, isPhone]) => {
  const dialog = document.querySelector("dialog[open]");
  const menu = document.querySelector(".menu[open]");
  const scope = dialog || menu || document;
  const all = (selector) => [...scope.querySelectorAll(selector)];
  all("details:not(.menu)").forEach((panel) => (panel.open = true));
  const faults = [];

  if (document.documentElement.scrollWidth > innerWidth || dialog?.scrollWidth > dialog?.clientWidth) {
    faults.push("it scrolls sideways");
  }
  for (const control of menu ? document.querySelectorAll("a, button, input, select") : []) {
    const { x, y, width, height } = control.getBoundingClientRect();
    if (!menu.contains(control) && control.contains(document.elementFromPoint(x + width / 2, y + height / 2))) {
      faults.push(`can be tapped beside the menu: ${control.outerHTML.slice(0, 150)}`);
    }
  }
  const isInSentence = (link) =>
    getComputedStyle(link).display === "inline" &&
    [...link.parentNode.childNodes].some((node) => node.nodeType === Node.TEXT_NODE && /\w/.test(node.data));
  for (const control of isPhone ? all(":is(a, button, input, select, textarea, summary):not(.skip, .sr)") : []) {
    const { width, height } = (control.closest("label") || control).getBoundingClientRect();
    if (control.checkVisibility() && !isInSentence(control) && Math.round(Math.min(width, height)) < 44) {
      faults.push(`too small to tap: ${control.outerHTML.slice(0, 150)}`);
    }
  }

  // axe takes its time over each element, so a long list keeps only the first two rows of each shape.
  const shapeOf = (row) => [row, ...row.querySelectorAll("*")].map((node) => `${node.localName}.${node.getAttribute("class")}`).join();
  for (const list of all("ul, ol, tbody, select, optgroup, datalist, .chips")) {
    const counts = {};
    for (const row of list.querySelectorAll(":scope > :is(li, tr, option, button.chip)")) {
      const shape = shapeOf(row);
      if ((counts[shape] = (counts[shape] || 0) + 1) > 2) row.remove();
    }
  }
  const { violations } = await axe.run(scope, options);
  return [...faults.slice(0, 4), ...violations.map(({ id, nodes }) => `${id} (${nodes.length}): ${nodes[0].html.slice(0, 150)}`)];
}
