// Reading and writing a form's fields, and putting the server's answer on the page around them.
const Fields = {
  of: (form) => [...form.querySelectorAll("input[name]:not([type=hidden]), select, textarea[name]")],

  // By name. A box that is not ticked is "".
  read(form) {
    const values = {};
    for (const field of Fields.of(form)) {
      const isBox = field.type === "radio" || field.type === "checkbox";
      if (!isBox || field.checked) values[field.name] = field.value;
      else values[field.name] ??= "";
    }
    return values;
  },

  write(form, values) {
    for (const field of Fields.of(form).filter(({ name }) => name in values)) {
      const value = values[field.name];
      if (field.type === "radio" || field.type === "checkbox") field.checked = field.value === value;
      else field.value = value;
      if (value) Fields.reveal(field);
    }
  },

  // Open the folds around it. A fighter's row folds its dice too, if it has many.
  reveal(element) {
    element.closest(".folds-dice > .dice-row")?.parentElement.querySelector("details").setAttribute("open", "");
    for (let fold = element; (fold = fold.parentElement?.closest("details")); ) fold.open = true;
  },
};

// `fresh` takes the place of the element with its id. `touched` names the fields edited on this page.
function redraw(fresh, { isSameRound, touched, spareLabel }) {
  const old = document.getElementById(fresh.id);
  const focused = document.activeElement;
  const slot = focused.closest("[id^=slot-]");

  // The fields that the answer lacks, and that must stay all the same.
  function keepFields() {
    const find = (id) => fresh.querySelector(`#${CSS.escape(id)}`);
    // While a declaration is wrong, the server cannot tell which dice the round needs.
    const isUnsettled = fresh.querySelector("#round[data-unsettled]");
    for (const wrapper of old.querySelectorAll("[id^=slot-]")) {
      const field = wrapper.querySelector("input:not([type=radio]), select, :checked");
      const home = find(wrapper.parentElement.id || "none");
      if (!field || !home || find(wrapper.id)) continue;
      const value = Fields.read(wrapper)[field.name];
      const isDie = field.matches(".die-input");
      const isEntered = touched.has(field.name) || ("default" in field.dataset && value !== field.dataset.default);
      // The server keeps a die that has a face, unless its ruling was withdrawn.
      const stays = isDie ? isUnsettled : value && isEntered;
      if (!stays && wrapper !== slot) continue;
      const copy = wrapper.cloneNode(true);
      Fields.write(copy, { [field.name]: value });
      if (!(isDie && isUnsettled) && !copy.classList.contains("is-spare")) {
        copy.classList.add("is-spare");
        copy.append(Object.assign(document.createElement("small"), { className: "spare", textContent: spareLabel }));
      }
      let before = wrapper.previousElementSibling;
      while (before && !find(before.id || "none")) before = before.previousElementSibling;
      if (before && find(before.id).parentElement === home) find(before.id).after(copy);
      else home.prepend(copy);
    }
  }

  if (isSameRound) keepFields();
  // Or the next keystroke would go into another round.
  else if (focused.matches("input, select, textarea") && old.contains(focused)) focused.blur();

  Idiomorph.morph(old, fresh, {
    callbacks: {
      beforeNodeMorphed: (node) => !node.matches?.("[data-kept], .is-copied"),
      beforeAttributeUpdated: (attribute, node, change) =>
        attribute !== "open" || change !== "remove" || !(isSameRound || node.hasAttribute("hx-preserve")),
    },
  });
  htmx.process(document.getElementById(fresh.id));
  if (isSameRound && focused.matches(".die-input")) Fields.reveal(focused);
  // A die that the server has rolled is a link now.
  if (isSameRound && slot && !focused.isConnected) {
    document.getElementById(slot.id)?.querySelector("a, input")?.focus({ preventScroll: true });
  }
}
