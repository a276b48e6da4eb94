// On a page that carries its own rules, a citation opens over the page and keeps the reader's place.
(() => {
  const dialog = document.createElement("dialog");
  const [title, body, close] = ["h2", "div", "button"].map((tag) => document.createElement(tag));
  dialog.className = "cited";
  title.id = "cited-title";
  dialog.setAttribute("aria-labelledby", title.id);
  close.textContent = "Close";
  dialog.append(title, body, close);
  document.body.append(dialog);

  document.addEventListener("click", (event) => {
    if (event.target === close || event.target === dialog) return dialog.close();
    const address = event.target.closest("a[href^='#']")?.getAttribute("href");
    const copy = address && document.getElementById(address.slice(1));
    if (!copy || !copy.classList.contains("copy") || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    title.textContent = copy.previousElementSibling.textContent;
    body.replaceChildren(...copy.cloneNode(true).children);
    if (!dialog.open) dialog.showModal();
    close.focus({ preventScroll: true });
  });
})();
