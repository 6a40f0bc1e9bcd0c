// Typing in the rules editor: names to tap in, Enter, pasted rows, and links to a field.
(() => {
  const FEW_NAMES = 5;
  const FEW_DICE = 2;
  const form = document.getElementById("editor");
  let offeredTo = null;
  let isUnfolded = false;

  function type(field, text, start = field.selectionStart, end = field.selectionEnd) {
    field.setRangeText(text, start, end, "end");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }

  // Names to tap in. They stay until another field has the focus, so that nothing moves under a tap.

  const begun = (field) => field.value.slice(0, field.selectionStart).match(/(?<![\p{L}\d_.])\p{L}[\p{L}\d_.]*$/u)?.[0] ?? "";
  const folded = (text) => text.toLowerCase().replaceAll("ё", "е");
  const completes = (field, text) => {
    const word = folded(begun(field));
    return word && folded(text).startsWith(word) && folded(text) !== word;
  };

  function offer(field, { all = false } = {}) {
    const slot = field.closest(".alone, .thing")?.querySelector(":scope > [data-suggests]");
    for (const other of form.querySelectorAll("[data-suggests]:not(:empty)")) other.replaceChildren();
    offeredTo = slot && field.dataset.names ? field : null;
    if (!offeredTo) return;
    const names = JSON.parse(form.dataset.suggestions)[field.dataset.names] ?? [];
    const fitting = names.filter(([text]) => completes(field, text));
    // Dice must not crowd the names out.
    const dice = names.filter(([, kind]) => kind === "dice").slice(0, field.value ? 0 : FEW_DICE);
    const isLikely = (name) => dice.includes(name) || !["dice", "function"].includes(name[1]);
    const likely = fitting.length ? fitting : names.filter(isLikely);
    const listed = all ? names : likely.slice(0, FEW_NAMES);
    const isFormula = !field.closest(".is-condition.field");
    for (const [text, , hint] of listed) slot.append(chip(text, () => insert(field, text, isFormula), all && hint));
    for (const sign of isFormula ? ["+", "-", ...(all ? ["*", "/", "(", ")", "=", "<", ">", "<=", ">="] : [])] : []) {
      slot.append(chip(sign, () => type(field, /[()]/.test(sign) ? sign : ` ${sign} `)));
    }
    if (listed.length < names.length) slot.append(chip(form.dataset.more, () => offer(field, { all: true })));
    isUnfolded = all;
  }

  function chip(text, act, hint) {
    const button = Object.assign(document.createElement("button"), { type: "button", tabIndex: -1, textContent: text });
    if (hint) button.append(Object.assign(document.createElement("small"), { textContent: hint }));
    // The keyboard stays up.
    button.addEventListener("mousedown", (event) => event.preventDefault());
    button.addEventListener("click", () => {
      offeredTo.focus();
      act();
    });
    return button;
  }

  function insert(field, text, isFormula) {
    if (!isFormula) return type(field, text, 0, field.value.length);
    const start = field.selectionStart - (completes(field, text) ? begun(field).length : 0);
    const before = field.value.slice(0, start);
    const needsSign = /[\p{L}\d)]\s*$/u.test(before) && !/(^|\s)(и|или|не|and|or|not)\s+$/i.test(before);
    const sign = needsSign ? `${before.endsWith(" ") ? "" : " "}+ ` : "";
    type(field, sign + text, start);
    const opening = text.search(/\([;)]/);
    if (opening >= 0) field.selectionStart = field.selectionEnd = start + sign.length + opening + 1;
  }

  form.addEventListener("focusin", ({ target }) => target.matches("input.form-control") && offer(target));
  form.addEventListener("input", ({ target }) => target === offeredTo && offer(target));
  form.addEventListener("drawn", () => {
    if (offeredTo?.isConnected && offeredTo === document.activeElement) offer(offeredTo, { all: isUnfolded });
  });

  // Enter goes on: to the button beside the field, into a new action, or to the next field.
  form.addEventListener("keydown", (event) => {
    const field = event.target;
    if (event.key !== "Enter" || event.isComposing || !field.matches("input")) return;
    event.preventDefault();
    const onward = field.closest(".line")?.querySelector("[data-takes], .open");
    if (onward && field.value) {
      if (onward.matches("a")) field.blur();
      return onward.click();
    }
    const isOnScreen = (each) => each.offsetParent && !each.closest("details:not([open])");
    const fields = [...form.querySelectorAll("input")].filter((each) => each.type === "text" || each === field).filter(isOnScreen);
    const next = fields[fields.indexOf(field) + 1];
    next ? (next.focus(), next.select()) : field.blur();
  });

  // Cells that are pasted into an option's name are rows of the table.
  form.addEventListener("paste", (event) => {
    const text = event.clipboardData.getData("text/plain");
    const button = form.querySelector("#paste [data-takes]");
    if (!button || !event.target.closest(".is-option .is-name") || !/[\t\n]/.test(text.trim())) return;
    event.preventDefault();
    form.elements[button.dataset.takes].value = text;
    form.requestSubmit(button);
  });

  // A link to a field opens the folds that it lies in.
  function reveal(id) {
    const target = document.getElementById(id);
    if (!target) return;
    for (let fold = target.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
    target.scrollIntoView({ block: "center" });
    if (target.name) target.focus({ preventScroll: true });
  }

  form.addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link) return;
    event.preventDefault();
    reveal(link.hash.slice(1));
  });

  if (location.hash) reveal(location.hash.slice(1));
  // An action with no steps is there to be typed.
  else if (!form.querySelector("#body .thing:not(.is-blank)") && !document.activeElement.name) {
    form.querySelector("#body .of-step input.form-control")?.focus();
  }
})();
