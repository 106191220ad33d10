// Turns each .finder's search box into a combobox over the library. Without it, the server reads the typed name.
(() => {
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const boxOf = ({ target }) => (target.matches?.(".finder > input") ? target : null);
  let open = null;
  let asked = 0;

  function close() {
    asked += 1;
    open?.list.remove();
    open?.box.setAttribute("aria-expanded", "false");
    open?.box.removeAttribute("aria-activedescendant");
    open = null;
  }

  function highlight(place) {
    const { list, box } = open;
    open.place = (place + list.children.length) % list.children.length;
    [...list.children].forEach((item, at) => item.setAttribute("aria-selected", at === open.place));
    box.setAttribute("aria-activedescendant", list.children[open.place].id);
    list.children[open.place].scrollIntoView({ block: "nearest" });
  }

  async function search(box) {
    const turn = ++asked, q = box.value;
    const query = new URLSearchParams({ pool: box.parentNode.dataset.pool, q });
    // If the server can't be reached, the typing stays and is read when the form is sent.
    const reply = await fetch(`${box.form.dataset.options}?${query}`).then((response) => response.json()).catch(() => null);
    if (!reply || turn !== asked || document.activeElement !== box) return;
    close();
    const list = make("ul", { className: "matches", id: "matches", role: "listbox", ariaLabel: "Matches", tabIndex: -1 });
    reply.found.forEach(([, name, kind], place) => {
      const item = make("li", { id: `match-${place}`, role: "option" });
      item.append(name, make("small", { textContent: kind }));
      list.append(item);
    });
    if (!reply.found.length) list.append(make("li", { id: "match-0", role: "option", ariaDisabled: "true", textContent: "Nothing has that name" }));
    box.after(list);
    Object.assign(box, { role: "combobox", ariaExpanded: "true" }).setAttribute("aria-controls", list.id);
    open = { box, list, q, found: reply.found, place: -1 };
    if (q) highlight(0);
  }

  function choose(place) {
    const { box, found } = open, finder = box.parentNode, chips = finder.querySelector(".chips");
    if (!found[place]) return;
    const [value, name] = found[place], chip = make("label", { className: "chip" });
    const tick = make("input", { type: "checkbox", name: finder.dataset.name, value, checked: true });
    chip.append(tick, name);
    "many" in finder.dataset ? chips.append(chip) : chips.replaceChildren(chip);
    box.value = "";
    close();
    tick.dispatchEvent(new Event("input", { bubbles: true }));
  }

  for (const name of ["input", "click"]) document.addEventListener(name, (event) => boxOf(event) && search(event.target));
  document.addEventListener("focusout", (event) => boxOf(event) && close());
  // Keeps the focus in the box, so that the list is still there when the click lands.
  document.addEventListener("mousedown", (event) => event.target.closest(".matches") && event.preventDefault());
  document.addEventListener("click", ({ target }) => {
    const item = target.closest(".matches li");
    if (item) choose([...open.list.children].indexOf(item));
  });
  document.addEventListener("keydown", async (event) => {
    const box = boxOf(event), step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!box) return;
    if (event.key === "Escape") close();
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    if (open?.q !== box.value) await search(box);
    if (open) step ? highlight(open.place + step) : choose(open.place);
  });
})();
