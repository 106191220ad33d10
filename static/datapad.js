// What htmx leaves to the page: saying when a request failed, carrying the reader's place across
// swaps, the shared dialog and the theme. No game rule lives here.
(() => {
  const $ = (id) => document.getElementById(id);
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const on = (name, handler) => document.addEventListener(name, handler);
  const parse = (html) => new DOMParser().parseFromString(html, "text/html");
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const dialog = $("dialog"), dialogBody = $("dialog-body"), settings = document.body.dataset;

  // Toasts. A modal dialog makes the rest of the page inert, so they go inside it while it is open.
  function toast(text, tone = "", link) {
    all(".toast").forEach((old) => old.remove());
    const box = make("div", { className: `notice toast ${tone}`, textContent: `${text} ` });
    const close = make("button", { className: "close", type: "button", textContent: "×" });
    close.setAttribute("aria-label", "Dismiss");
    box.setAttribute("role", tone === "bad" ? "alert" : "status");
    box.append(link || "", close);
    (dialog.open ? dialog : $("toasts")).append(box);
    if (tone !== "bad") setTimeout(() => box.remove(), 5000);
  }
  on("toast", (event) => toast(event.detail.value));
  on("announce", (event) => ($("announcer").textContent = event.detail.value));

  // The cookie is read for each request because signing in again, in another tab, replaces it.
  const csrfToken = () => document.cookie.match(/(?:^|; )[\w-]*csrftoken=(\w+)/)?.[1] || settings.csrf;
  // A POST carries the token of the last reply, so the server can tell a retry from a second action.
  let once = settings.csrf + Date.now();
  on("htmx:configRequest", ({ detail }) => {
    Object.assign(detail.headers, { "X-CSRFToken": csrfToken(), "X-Once": once });
    detail.formData.delete("csrfmiddlewaretoken");
  });
  on("htmx:beforeOnLoad", ({ detail: { xhr } }) => {
    if (xhr.status < 500) once = xhr.getResponseHeader("X-Once") || once;
  });
  on("submit", ({ target, defaultPrevented }) => {
    const field = target.elements.csrfmiddlewaretoken;
    if (!field || defaultPrevented) return;
    // The page's own token stays in the form, because it is what makes this page's POST unlike the last one's.
    if (!target.elements.once) target.append(make("input", { type: "hidden", name: "once", value: field.value }));
    field.value = csrfToken();
  });

  // A large import takes a few seconds, so the button that was pressed says that work is under way.
  on("submit", ({ target, submitter }) => {
    if (!target.dataset.busy || !submitter) return;
    const label = submitter.textContent, bar = make("progress", { ariaLabel: target.dataset.busy });
    submitter.textContent = target.dataset.busy;
    target.append(bar);
    addEventListener("pageshow", () => bar.remove((submitter.textContent = label)), { once: true });
  });

  // A second tap on a button whose request is still out is a double click.
  const busy = new WeakSet();
  const buttonOf = (event) => event?.submitter || (event?.type === "click" && event.target.closest("button"));
  on("htmx:confirm", (event) => busy.has(buttonOf(event.detail.triggeringEvent)) && event.preventDefault());
  on("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
    const button = buttonOf(requestConfig.triggeringEvent);
    if (!button) return;
    busy.add(button);
    xhr.addEventListener("loadend", () => busy.delete(button));
  });

  // A reply often comes between the two taps of a double tap. The second would then buy or rest again, or
  // press whatever now lies under the finger. Only the controls that count up and down take both.
  let lastTap = null;
  addEventListener("click", (event) => {
    const { target, detail, clientX: x, clientY: y } = event, first = lastTap;
    const counts = target.closest(".stepper, .track, [data-key]");
    lastTap = target.closest("a, button") && { x, y, counts };
    if (detail !== 2 || !first || (first.counts && counts) || Math.hypot(x - first.x, y - first.y) > 20) return;
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });

  // Failures swap nothing, so whatever was typed stays where it is.
  const unreachable = () => toast("Datapad can't be reached. What you typed is still here: try again.", "bad");
  on("htmx:sendError", unreachable);
  on("htmx:timeout", unreachable);
  const atSignIn = (url) => new URL(url, location).pathname === settings.signIn;
  function failure({ xhr, isError }) {
    if (xhr.status === 401 || (atSignIn(xhr.responseURL) && !atSignIn(location))) {
      const link = make("a", { href: settings.signIn, target: "_blank", textContent: "Sign in in a new tab" });
      return ["You are signed out. What you typed is still here: sign in, then try again.", "bad", link];
    }
    if (!isError) return null;
    const plain = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    const reason = plain ? xhr.responseText : parse(xhr.responseText).querySelector("[data-error]")?.textContent;
    return [reason?.trim() || `That didn't work (error ${xhr.status}). Try again.`, "bad"];
  }

  // The reader's place: unsent typing, open panels, scrolled boxes and focus.
  const FIELDS = "textarea, select, input:not([type=hidden], [type=file], [type=submit])";
  const ticks = (field) => field.type === "checkbox" || field.type === "radio";
  const stateOf = (field) => (ticks(field) ? field.checked : field.value);
  const edited = new WeakSet();
  on("input", ({ target }) => edited.add(target));

  function selectorFor(element) {
    if (element.id) return `#${CSS.escape(element.id)}`;
    const attribute = (node, name) =>
      node?.hasAttribute(name) ? `[${name}="${CSS.escape(node.getAttribute(name))}"]` : "";
    const names = element.matches(FIELDS) && !ticks(element) ? ["name"] : ["name", "value", "href", "formaction"];
    const form = attribute(element.closest("form"), "action");
    const own = names.map((name) => attribute(element, name)).join("");
    return own || form ? `${form} ${element.localName}${own}` : null;
  }
  function successor(element, selector) {
    if (element.isConnected || !selector) return null;
    const matches = all(selector);
    return matches.length === 1 ? matches[0] : null;
  }

  on("htmx:beforeRequest", ({ detail: { xhr, requestConfig } }) => {
    const { elt, formData } = requestConfig;
    const sent = (field) => formData.has(field.name) && formData.getAll(field.name).includes(field.value);
    const carried = (field) => field === elt || (field.form && field.form === (elt.form || elt.closest("form")));
    const fields = all(FIELDS).filter((field) => edited.has(field) && (carried(field) || sent(field)));
    xhr.sentFields = new Map(fields.map((field) => [field, stateOf(field)]));
    xhr.fromDialog = dialog.contains(elt);
  });

  // A box that saves itself has no button to point out that its value was held back.
  on("htmx:validation:halted", ({ detail: { errors, triggeringEvent } }) => {
    if (triggeringEvent?.type === "change") toast(`Not saved. ${errors[0].message}`, "bad");
  });
  // Typing replaces a box's 0, where it would make 10 of 1.
  on("focusin", ({ target }) => target.matches("[type=number], [inputmode=decimal]") && target.value === "0" && target.select());

  // Real dice are good for one roll.
  on("htmx:afterRequest", ({ detail }) => {
    if (detail.successful) all("[data-once]", detail.elt).forEach((field) => (field.value = ""));
  });
  // Text that saves itself is sent again when the network is back, and is not left behind unsaid.
  const unsaved = () => all("[data-autosave] textarea").filter((field) => edited.has(field));
  addEventListener("online", () => unsaved().forEach((field) => htmx.trigger(field.form, "change")));
  addEventListener("beforeunload", (event) => unsaved().length && event.preventDefault());

  let place = [];
  function rememberPlace(sentFields, pressed) {
    const keep = (element, restore) => place.push([element, selectorFor(element), restore]);
    place = [];
    for (const field of all(FIELDS)) {
      const state = stateOf(field);
      // The server has answered for what was sent; only later typing outranks its reply.
      if (sentFields?.get(field) === state) edited.delete(field);
      if (!edited.has(field)) continue;
      keep(field, (next) => {
        next[ticks(next) ? "checked" : "value"] = state;
        edited.add(next);
      });
    }
    for (const panel of all("details[id]")) keep(panel, (next) => (next.open = panel.open));
    for (const box of all(".scroll[id], .tabs[id]")) {
      const { scrollLeft, scrollTop } = box;
      keep(box, (next) => next.scrollTo(scrollLeft, scrollTop));
    }
    const focused = document.activeElement, { selectionStart, selectionEnd } = focused;
    const panel = focused.localName === "summary" && focused.parentNode;
    keep(panel || focused, (next) => {
      (panel ? next.querySelector("summary") : next).focus({ preventScroll: true });
      if (selectionStart != null) next.setSelectionRange(selectionStart, selectionEnd);
    });
    // The control in use stays under the finger, even when lines come or go above it.
    const anchor = pressed || focused, { top, bottom } = anchor.getBoundingClientRect();
    if (bottom > 0 && top < innerHeight && anchor.closest("main")) {
      keep(anchor, (next) => scrollBy(0, next.getBoundingClientRect().top - top));
    }
  }
  function restorePlace() {
    for (const [element, selector, restore] of place.splice(0)) {
      const next = successor(element, selector);
      if (next) restore(next);
    }
  }

  on("live:beforePatch", () => rememberPlace());
  on("live:afterPatch", restorePlace);

  on("htmx:beforeSwap", ({ detail }) => {
    const problem = failure(detail);
    if (problem) {
      detail.shouldSwap = false;
      return toast(...problem);
    }
    const { xhr, target, requestConfig } = detail;
    if (requestConfig.verb !== "get") {
      all(".toast.bad").forEach((old) => old.remove());
      if (xhr.fromDialog && xhr.status < 300 && (!dialog.contains(target) || xhr.status === 204)) dialog.close();
    }
    // Any page can be opened in the dialog: its main content is lifted out.
    if (target === dialogBody && /^\s*<!doctype/i.test(detail.serverResponse)) {
      detail.serverResponse = parse(detail.serverResponse).querySelector("main").innerHTML;
    }
    if (detail.shouldSwap) rememberPlace(xhr.sentFields, buttonOf(requestConfig.triggeringEvent));
  });

  on("htmx:afterSwap", ({ target }) => {
    restorePlace();
    if (target === dialogBody) showDialog();
    const news = all("[data-announce]");
    if (news.length) $("announcer").textContent = news.map((node) => node.dataset.announce || node.textContent).join(" ");
    news.forEach((node) => node.removeAttribute("data-announce"));
  });

  // The shared dialog.
  let opener = [];
  function showDialog() {
    dialog.setAttribute("aria-label", dialogBody.querySelector("h1, h2, h3")?.textContent || "Details");
    if (!dialog.open) dialog.showModal();
    if (!dialogBody.contains(document.activeElement)) {
      (dialogBody.querySelector("[aria-invalid=true], [autofocus]") || dialogBody).focus();
    }
  }
  dialog.addEventListener("close", () => {
    if (dialog.open) return;
    dialogBody.replaceChildren();
    all(".toast", dialog).forEach((box) => $("toasts").append(box));
    if (opener.length) successor(...opener)?.focus({ preventScroll: true });
    opener[0]?.closest(".menu")?.firstElementChild.focus({ preventScroll: true });
  });
  on("close-dialog", () => dialog.close());

  on("click", (event) => {
    const { target } = event, link = target.closest("a[data-dialog]");
    if (link && !(event.ctrlKey || event.metaKey || event.shiftKey)) {
      event.preventDefault();
      if (!dialog.open) opener = [link, selectorFor(link)];
      htmx.ajax("GET", link.href, { source: dialogBody, target: dialogBody, swap: "innerHTML" });
    } else if (target.closest(".toast .close")) {
      target.closest(".toast").remove();
    } else if (target.closest(".tray > .close")) {
      $("tray").replaceChildren();
    } else if (dialog.open && target.closest("[data-close]")) {
      event.preventDefault();
      dialog.close();
    } else if (target.closest("#theme")) {
      const root = document.documentElement;
      root.dataset.theme = getComputedStyle(root).colorScheme === "dark" ? "light" : "dark";
      // A cookie, so that the server draws the next page in this theme and nothing flashes.
      document.cookie = `theme=${root.dataset.theme}; path=/; max-age=31536000; samesite=lax`;
    }
  });
  // A stray tap beside the dialog must not throw away a half-filled form.
  dialog.addEventListener("mousedown", ({ target, detail }) => {
    const typing = all(FIELDS, dialog).some((field) => edited.has(field) && field.type !== "search");
    if (target === dialog && !typing && detail < 2) dialog.close();
  });
  const closeMenus = (except) => all(".menu[open]").forEach((menu) => menu !== except && (menu.open = false));
  on("click", ({ target }) => closeMenus(target.closest("summary")?.parentNode));
  on("keydown", ({ key }) => {
    if (key !== "Escape" || dialog.open) return;
    closeMenus();
    $("tray").replaceChildren();
  });
  $("theme")?.removeAttribute("hidden");
})();
