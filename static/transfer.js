// Buttons that only a script can make work stay hidden without one.
for (const button of document.querySelectorAll("[data-print]")) {
  button.hidden = false;
  button.addEventListener("click", () => print());
}

// Hundreds of characters take a few seconds, so the button that was pressed says that work is under way.
document.addEventListener("submit", ({ target, submitter }) => {
  if (!target.dataset.busy || !submitter) return;
  const label = submitter.textContent;
  submitter.textContent = target.dataset.busy;
  target.append(Object.assign(document.createElement("progress"), { ariaLabel: target.dataset.busy }));
  addEventListener("pageshow", () => {
    submitter.textContent = label;
    target.querySelector(":scope > progress")?.remove();
  }, { once: true });
});
