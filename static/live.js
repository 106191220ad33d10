// Keeps the page's [data-live] regions current. The socket says only that something changed; the page
// then fetches its own address, or the region's, and patches the nodes that differ.
(() => {
  const status = document.getElementById("live");
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const on = (name, handler, target = document) => target.addEventListener(name, handler);
  const say = (text) => status.textContent !== text && (status.textContent = text);
  const OFFLINE = "Offline: this page may be out of date. Reconnecting…";
  const GONE = "This page is no longer available to you.";
  const REFUSALS = { 401: "You are signed out, so this page has stopped updating.", 403: GONE, 404: GONE };
  const SILENCE = 35000, LONGEST_WAIT = 5000;

  function showLocalTimes(root) {
    const format = { day: "numeric", month: "short", hour: "numeric", minute: "2-digit" };
    for (const time of all("time[datetime]", root)) time.textContent = new Date(time.dateTime).toLocaleString([], format);
  }

  // Nodes that match stay, and with them focus, typing and open menus. A form's hidden fields say what it acts on.
  const hiddenFields = (form) => all("[type=hidden]:not([name=csrfmiddlewaretoken])", form).map((field) => field.outerHTML);
  const attributes = (node) => [...node.attributes].filter(({ name }) => name !== "open").map(({ name, value }) => `${name}=${value}`);
  const outline = (node) => JSON.stringify([node.nodeName, attributes(node), node.localName === "form" && hiddenFields(node)]);
  function patch(old, next) {
    if (old.isEqualNode(next)) return;
    if (old.matches?.("[data-autosave]") && next.matches?.("[data-autosave]")) {
      patchAutosave(old, next);
    } else if (!old.attributes && old.nodeType === next.nodeType) {
      old.data = next.data;
    } else if (old.attributes && next.attributes && outline(old) === outline(next) && !old.matches("textarea, select")) {
      patchChildren(old, next);
    } else {
      old.replaceWith(next);
    }
  }
  // Unsaved text keeps the version that it started from, so that its save is seen to be a conflict.
  function patchAutosave(old, next) {
    const box = old.querySelector("textarea"), text = next.querySelector("textarea").value;
    if (box.value !== box.defaultValue) return;
    if (box.value !== text) {
      const { selectionStart, selectionEnd } = box;
      box.value = box.defaultValue = text;
      box.setSelectionRange(selectionStart, selectionEnd);
    }
    patch(old.querySelector("[role=status]"), next.querySelector("[role=status]"));
  }
  on("htmx:afterRequest", ({ detail: { successful, requestConfig } }) => {
    const { elt, formData } = requestConfig, box = elt.matches("[data-autosave]") && elt.querySelector("textarea");
    if (box && successful) box.defaultValue = formData.get(box.name);
  });
  function patchChildren(old, next) {
    const idOf = (node) => node.getAttribute?.("id");
    const ids = new Set([...next.children].map(idOf));
    for (const child of [...old.children]) if (idOf(child) && !ids.has(idOf(child))) child.remove();
    const kept = new Set([...old.children].map(idOf));
    const wanted = [...next.childNodes];
    wanted.forEach((node, place) => {
      const there = old.childNodes[place];
      if (!there || (idOf(node) && !kept.has(idOf(node)))) old.insertBefore(node, there || null);
      else patch(there, node);
    });
    while (old.childNodes[wanted.length]) old.lastChild.remove();
  }
  function show(pages) {
    document.dispatchEvent(new Event("live:beforePatch"));
    for (const html of pages) {
      const page = Object.assign(document.createElement("template"), { innerHTML: html }).content;
      showLocalTimes(page);
      all("[data-announce]", page).forEach((node) => node.removeAttribute("data-announce"));
      for (const { id } of all("[data-live]")) {
        const next = page.getElementById(id);
        if (!next) continue;
        patch(document.getElementById(id), next);
        htmx.process(document.getElementById(id));
      }
    }
    document.dispatchEvent(new Event("live:afterPatch"));
    tell(true);
  }

  // What others have brought about is read out, or shown as a toast if that would hide none but its own last.
  let told, value;
  function tell(aloud) {
    const nodes = all("[data-news]"), fresh = aloud ? nodes.filter((node) => !told.includes(node.dataset.news)) : [];
    told = nodes.map((node) => node.dataset.news);
    if (!fresh.length) return;
    const shown = fresh.some((node) => "toast" in node.dataset) && all(".toast").every((box) => box.textContent.startsWith(value));
    value = fresh.map((node) => node.dataset.news).join(" ");
    htmx.trigger(document.body, shown ? "toast" : "announce", { value });
  }
  on("htmx:afterSwap", ({ detail }) => tell(detail.requestConfig?.verb === "get"));
  tell(false);

  // A refresh waits for the reader's own requests and taps, and is dropped if one overtook it.
  let stale = false, fetching = false, requests = 0, begun = 0, pressed = false, refusal = "", offline = false;
  // A new role changes more than the regions. A page that was for GMs gives way to the party.
  let recast = false;
  const isTyping = ({ value, defaultValue } = document.activeElement) => defaultValue !== undefined && value !== defaultValue;
  async function redraw() {
    recast = false;
    const here = location.pathname + location.search, { ok } = await fetch(here, { method: "HEAD" });
    location.replace(ok ? here : status.dataset.socket.split("live/")[0]);
  }
  const report = () => say(refusal || (offline ? OFFLINE : ""));
  async function refresh() {
    if (recast && !requests && !isTyping()) return redraw();
    if (!stale || fetching || requests || pressed || document.hidden) return;
    stale = false;
    fetching = true;
    const before = begun, addresses = new Set(all("[data-live]").map((region) => region.dataset.live || location.href));
    const options = { cache: "no-store", headers: { "HX-Request": "true", "X-Live": "1" }, signal: AbortSignal.timeout?.(SILENCE) };
    try {
      const replies = await Promise.all([...addresses].map((address) => fetch(address, options)));
      if (replies.some((reply) => reply.status >= 500)) throw new Error("The server is in trouble");
      const pages = await Promise.all(replies.filter((reply) => reply.ok).map((reply) => reply.text()));
      refusal = replies.map((reply) => REFUSALS[reply.status]).find(Boolean) || "";
      if (before !== begun || pressed) stale = true;
      else show(pages);
    } catch {
      // Connecting again brings a notice, and so another try.
      if (socket) lost();
    }
    fetching = false;
    report();
    refresh();
  }
  function changed() {
    stale = true;
    refresh();
  }
  on("changed", changed);
  on("htmx:beforeSend", ({ detail }) => {
    if (detail.requestConfig.verb === "get") return;
    requests++;
    begun++;
    detail.xhr.addEventListener("loadend", () => refresh(requests--));
  });
  // A button replaced between press and release would lose its click.
  let release;
  const releaseIn = (wait) => {
    clearTimeout(release);
    release = setTimeout(() => refresh((pressed = false)), wait);
  };
  on("pointerdown", () => releaseIn(1500, (pressed = true)));
  on("pointerup", () => releaseIn(100));
  on("pointercancel", () => releaseIn(0));
  on("click", () => releaseIn(0));
  on("htmx:afterSwap", () => showLocalTimes(document));
  showLocalTimes(document);

  let socket, timer, failures = 0, seen = status.dataset.seen;
  function hangUp() {
    clearTimeout(timer);
    if (socket) Object.assign(socket, { onopen: null, onmessage: null, onclose: null }).close();
    socket = null;
  }
  function lost() {
    hangUp();
    offline = true;
    report();
    if (refusal !== GONE) timer = setTimeout(connect, Math.min(250 * 2 ** failures++, LONGEST_WAIT) * (0.5 + Math.random() / 2));
  }
  function connect() {
    hangUp();
    const address = new URL(status.dataset.socket, location.href.replace(/^http/, "ws"));
    // Only the first socket says what the page has seen. Later ones get a notice at once, and so catch up.
    if (seen) address.searchParams.set("seen", seen);
    seen = "";
    const listen = () => {
      clearTimeout(timer);
      timer = setTimeout(lost, SILENCE);
    };
    socket = new WebSocket(address);
    listen();
    socket.onopen = () => report((offline = false), (status.dataset.connected = ""));
    socket.onmessage = ({ data }) => {
      listen();
      recast ||= data === "role";
      if (data !== "beat") htmx.trigger(document.body, "changed");
      else failures = 0;
    };
    // A refused socket gives no reason, but a fetch does.
    socket.onclose = () => changed(lost());
  }
  on("visibilitychange", refresh);
  // Back can show the page as it was left, and a character in no campaign has no socket to catch up by.
  if (!status.dataset.socket) return on("pageshow", ({ persisted }) => persisted && changed(), window);
  connect();
  // A phone that slept holds a socket that looks open and is dead.
  on("visibilitychange", () => document.hidden || connect());
  on("pageshow", ({ persisted }) => persisted && connect(), window);
  on("pagehide", hangUp, window);
  on("online", connect, window);
  on("offline", lost, window);
})();
