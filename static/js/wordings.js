// The placeholders to tap in. They follow the box that is being written in.
(() => {
  const form = document.getElementById("wordings");
  const keys = document.getElementById("keys");
  let box = null;

  function offerTo(field) {
    // The keys leave a gap above, and the box must stay under the finger.
    const top = field.getBoundingClientRect().top;
    box = field;
    field.after(keys);
    keys.hidden = false;
    return field.getBoundingClientRect().top - top;
  }

  form.addEventListener("focusin", ({ target }) => {
    if (target.matches("textarea") && target !== box) scrollBy({ top: offerTo(target), behavior: "instant" });
  });
  // The keyboard stays up.
  keys.addEventListener("mousedown", (event) => event.preventDefault());
  keys.addEventListener("click", ({ target }) => {
    const text = target.closest("button")?.dataset.types;
    if (!text) return;
    const before = /[^\s(«“]$/.test(box.value.slice(0, box.selectionStart)) ? " " : "";
    const after = /^[\p{L}{]/u.test(box.value.slice(box.selectionEnd)) ? " " : "";
    box.focus();
    box.setRangeText(before + text + after, box.selectionStart, box.selectionEnd, "end");
    box.dispatchEvent(new Event("input", { bubbles: true }));
  });

  offerTo([...form.querySelectorAll("textarea")].find((field) => !field.value) ?? form.querySelector("textarea"));
})();
