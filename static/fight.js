// The tracker's keyboard, and a few conveniences. Each key presses a control that is on the page anyway.
(() => {
  const $ = (id) => document.getElementById(id);
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const on = (name, handler) => document.addEventListener(name, handler);
  const dialog = $("dialog");
  const boxes = () => all("#order [name=who]");

  function step(by) {
    const rows = boxes(), from = rows.indexOf(document.activeElement);
    const start = Math.max(rows.findIndex((box) => box.closest("[aria-current]")), 0);
    rows.at(from < 0 ? start : (from + by) % rows.length)?.focus();
  }
  // With no row ticked, a key acts on the row in focus, and focus returns there afterwards.
  let row, pending;
  function tickFocused() {
    const focused = document.activeElement;
    if (!boxes().includes(focused)) return;
    row = focused.id;
    if (!boxes().some((box) => box.checked)) focused.click();
  }
  function press(key) {
    const scope = dialog.open ? dialog : $("main");
    const find = (attribute) => scope.querySelector(`[${attribute}="${CSS.escape(key)}"]`);
    const control = find("data-key"), needsAmount = find("data-amount");
    if (control) {
      if ("ticks" in control.dataset) tickFocused();
      control.click();
    } else if (needsAmount) {
      tickFocused();
      pending = needsAmount;
      $("amount").value = "";
      $("amount").focus();
    } else if (dialog.open) {
      return false;
    } else if (key === "j" || key === "k") {
      step(key === "j" ? 1 : -1);
    } else if (key === "o") {
      document.activeElement.closest("#order li")?.querySelector("a").click();
    } else {
      return false;
    }
    return true;
  }

  // A key pressed while the page is catching up waits, so that it acts on what the last one brought.
  let behind = false, requests = 0, giveUp;
  const queue = [];
  function replay(key) {
    const focused = document.activeElement;
    if (focused.id === "amount" && /^\d$/.test(key)) focused.value += key;
    else if (key === "Enter") focused.id === "amount" && pending?.click();
    else if (key === " ") boxes().includes(focused) && focused.click();
    else press(key);
  }
  function caughtUp() {
    // Someone else's change can be drawn while the reader's own request is still out.
    if (requests) return;
    behind = false;
    clearTimeout(giveUp);
    while (queue.length && !behind) replay(queue.shift());
  }
  function fallBehind({ detail: { xhr } }) {
    behind = true;
    requests++;
    xhr.addEventListener("loadend", () => requests--);
    clearTimeout(giveUp);
    giveUp = setTimeout(() => {
      queue.length = 0;
      behind = false;
    }, 5000);
  }
  on("htmx:beforeSend", fallBehind);
  on("live:afterPatch", () => setTimeout(caughtUp));
  on("htmx:afterRequest", ({ detail: { successful, xhr, requestConfig } }) => {
    if (!successful) queue.length = 0;
    if (xhr.status !== 204) return setTimeout(caughtUp);
    const path = requestConfig.path;
    if (/\/(change|effect)\//.test(path)) {
      boxes().forEach((box) => (box.checked = false));
      if ($("amount")) $("amount").value = "";
      $(row)?.focus();
      row = pending = null;
    }
    reveal ||= path.includes("in=fight") ? "#results" : path.includes("/next/") ? "#order [aria-current]" : null;
  });
  // After the reader's own step, what came of it is brought into view.
  let reveal, shown;
  on("live:afterPatch", () => {
    const wide = matchMedia("(min-width: 1200px)").matches;
    if (reveal && (reveal === "#results") !== wide) document.querySelector(reveal)?.scrollIntoView({ block: "nearest" });
    document.querySelector(".display [aria-current]")?.scrollIntoView({ block: "nearest" });
    reveal = null;
    // A player who has scrolled down would miss a hit that waits for their answer.
    const waiting = document.querySelector(".players .results .open:has(button)");
    if (waiting && waiting.id !== shown && !wide) waiting.scrollIntoView({ block: "nearest" });
    shown = waiting?.id;
  });

  on("keydown", (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (queue.length && (key === "Enter" || key === " ")) {
      event.preventDefault();
      queue.push(key);
    } else if (key === "Escape") {
      queue.length = 0;
      if (target.id === "amount") ($(row) || boxes()[0])?.focus();
    } else if (key === "Enter" && target.id === "amount" && pending?.isConnected) {
      event.preventDefault();
      pending.click();
    } else if (key === "Enter" && target.dataset.filter) {
      event.preventDefault();
      target.form?.querySelector(`${target.dataset.filter} > :not([hidden]) button`)?.click();
    } else if (key === "Enter" && target.name === "who") {
      // It would press Damage.
      event.preventDefault();
    } else if (!target.matches("textarea, select, input:not([type=checkbox], [type=radio])")) {
      if (event.repeat && !"jk".includes(key)) return;
      if (localStorage.shortcuts === "off" || !(/^\S$/.test(key) || key === "Delete")) return;
      if (behind ? queue.push(key) : press(key)) event.preventDefault();
    }
  });

  on("input", ({ target }) => {
    if (!target.dataset.filter) return;
    const [, count, wanted] = target.value.toLowerCase().match(/^(?:(\d{1,2})\s+)?(.*)$/s);
    if (count && target.form?.count) target.form.count.value = count;
    const words = wanted.split(/\s+/);
    for (const item of all(`${target.dataset.filter} > li`)) {
      item.hidden = !words.every((word) => item.textContent.toLowerCase().includes(word));
    }
  });

  on("click", ({ target }) => {
    if (target.id === "full-screen") document.documentElement.requestFullscreen();
    if (target.id === "keys-switch") {
      localStorage.shortcuts = localStorage.shortcuts === "off" ? "on" : "off";
      htmx.trigger(document.body, "toast", { value: `Keyboard shortcuts are ${localStorage.shortcuts}.` });
    }
  });
  if ($("full-screen")) $("full-screen").hidden = !document.fullscreenEnabled;
})();
