// A button that copies the text named by its data-copy, from the same card.
document.addEventListener("click", ({ target }) => {
  if (!target.dataset.copy) return;
  getSelection().selectAllChildren(target.closest(".card").querySelector(target.dataset.copy));
  // A phone on the room's Wi-Fi uses plain HTTP, where navigator.clipboard does not exist.
  const copied = document.execCommand("copy");
  htmx.trigger(document.body, "toast", { value: copied ? "Copied." : "It is selected, for you to copy." });
});
