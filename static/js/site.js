// Behaviour that every page shares: copy buttons, menus and confirmations.
(() => {
  const words = document.body.dataset;

  // navigator.clipboard exists only on https, while execCommand works on plain http too.
  function copyBySelection(text) {
    const focused = document.activeElement;
    const area = document.createElement("textarea");
    area.className = "offscreen";
    area.readOnly = true;
    area.value = text;
    document.body.append(area);
    area.select();
    area.setSelectionRange(0, text.length);
    const copied = document.execCommand("copy");
    area.remove();
    focused?.focus({ preventScroll: true });
    return copied;
  }

  async function copy(text) {
    try {
      await navigator.clipboard.writeText(text);
      return true;
    } catch {
      return copyBySelection(text);
    }
  }

  const sourceOf = (button) => document.querySelector(button.dataset.copy);
  const textOf = (source) => source.value ?? source.textContent;
  const copiedTexts = new Set();

  // A long post comes in parts, each with a button of its own.
  function noteCopied(button) {
    const parts = button.closest(".post-part")?.parentElement.querySelectorAll("[data-copy]");
    if (parts && [...parts].every((part) => copiedTexts.has(textOf(sourceOf(part))))) {
      button.dispatchEvent(new CustomEvent("copied-whole", { bubbles: true }));
    }
  }

  async function copyFrom(button) {
    const source = sourceOf(button);
    const text = textOf(source);
    const copied = await copy(text);
    if (copied) copiedTexts.add(text);
    if (!copied) source.select ? source.select() : getSelection().selectAllChildren(source);
    button.dispatchEvent(new CustomEvent("copied", { bubbles: true, detail: { copied, source } }));
    if (copied) noteCopied(button);
    if (button.classList.contains("is-copied")) return;
    const label = [...button.childNodes];
    const answer = new Text(copied ? words.copied : words.notCopied);
    button.setAttribute("aria-live", "polite");
    button.classList.add("is-copied");
    button.replaceChildren(answer);
    setTimeout(() => {
      button.classList.remove("is-copied");
      // An update of the page may have given the button a newer label meanwhile.
      if (answer.isConnected && answer.data !== label[0]?.data) button.replaceChildren(...label);
    }, 2000);
  }

  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-copy]");
    if (button) copyFrom(button);
    for (const menu of document.querySelectorAll("details.menu[open]")) {
      if (!menu.contains(target)) menu.open = false;
    }
  });

  document.addEventListener("keydown", ({ key }) => {
    const menu = key === "Escape" && document.querySelector("details.menu[open]");
    if (!menu) return;
    menu.open = false;
    menu.querySelector("summary").focus();
  });

  // In the capture phase, so that a "no" also stops htmx.
  document.addEventListener(
    "submit",
    (event) => {
      const form = event.target;
      const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
      if (question && !("cleared" in form.dataset) && !confirm(question)) {
        event.preventDefault();
        event.stopPropagation();
      }
    },
    true,
  );

  // On the window, and so after every listener that may hold the form back.
  addEventListener("submit", ({ target, defaultPrevented }) => {
    if (!defaultPrevented) target.querySelector("[data-working]")?.removeAttribute("hidden");
  });

  const zone = document.querySelector("[data-guess-time-zone] [name=time_zone]");
  const here = Intl.DateTimeFormat().resolvedOptions().timeZone;
  const isOffered = zone?.type === "hidden" || [...(zone?.options ?? [])].some(({ value }) => value === here);
  if (isOffered) zone.value = here;

  // A proposal is corrected by editing it, not by typing it all again.
  document.addEventListener("click", ({ target }) => {
    const button = target.closest("[data-correct]");
    if (!button) return;
    const field = document.querySelector(button.dataset.correct);
    field.value = button.previousElementSibling.textContent;
    field.dispatchEvent(new Event("input", { bubbles: true }));
    field.focus();
  });

  // "New forum" has several pages, and what was typed on one comes along to the next.
  document.addEventListener("click", ({ target }) => {
    const link = target.closest("a[data-carry]");
    if (!link) return;
    const address = new URL(link.href);
    for (const name of ["name", "language", "time_zone"]) {
      const value =
        document.querySelector(`main [name=${name}]`)?.value ?? new URLSearchParams(location.search).get(name);
      if (value) address.searchParams.set(name, value);
    }
    link.href = address;
  });
})();
