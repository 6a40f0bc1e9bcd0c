// Live forms: an update never wipes what is being typed, and the cursor moves on by itself.
(() => {
  const DOUBLE_TAP_MS = 600;
  const LONGEST_WORD = 20;
  const VALUE_ATTRIBUTES = new Set(["value", "checked", "selected"]);
  // The fields edited since the request whose answer is on its way.
  const edited = new Set();
  let resolvedAt = -Infinity;
  let justPasted = false;

  Idiomorph.defaults.callbacks.beforeAttributeUpdated = (attribute, node, change) => {
    if (attribute === "open") return change !== "remove";
    const field = node.closest("select") ?? node;
    return !(VALUE_ATTRIBUTES.has(attribute) && edited.has(field.name));
  };

  document.addEventListener("htmx:beforeSend", ({ target }) => {
    if (target.closest("#round, #rows")) edited.clear();
  });

  function moveOn(die) {
    const face = Number(die.value);
    const sides = Number(die.dataset.sides);
    const isWhole = /^[1-9]\d*$/.test(die.value) && face <= sides && face * 10 > sides;
    if (!isWhole) return;
    const dice = [...die.form.querySelectorAll(".die-input")];
    dice.slice(dice.indexOf(die) + 1).find((next) => !next.value)?.focus();
  }

  document.addEventListener("input", ({ target, inputType, data }) => {
    edited.add(target.name);
    // A phone's keyboard hands over its clipboard as one long piece of typing.
    justPasted = inputType === "insertFromPaste" || data?.length > LONGEST_WORD;
    if (target.matches(".die-input")) moveOn(target);
    if (target.matches(".row-who select")) htmx.trigger("#rows", "redraw");
  });

  document.addEventListener("focusin", ({ target }) => {
    if (target.matches(".die-input")) target.select();
  });

  // The answer can arrive between the two halves of a double tap, and the second half would then
  // press whatever the next round has put under the finger.
  document.addEventListener(
    "click",
    (event) => {
      const button = event.target.closest("button:not([data-copy]), a, summary");
      if (button && event.detail && performance.now() - resolvedAt < DOUBLE_TAP_MS) {
        event.preventDefault();
        event.stopPropagation();
      }
    },
    true,
  );

  // The buttons stay at the foot of the screen, far from what the page has to say in answer.
  document.addEventListener("htmx:afterSettle", () => {
    const refusal = document.querySelector("[data-refusal]");
    if (refusal) {
      delete refusal.dataset.refusal;
      (document.querySelector("#round .field-error") ?? refusal).scrollIntoView({ block: "center" });
    } else if (document.activeElement.id === "paste" && justPasted) {
      document.querySelector("#paste-result")?.scrollIntoView({ block: "nearest" });
    }
  });

  document.addEventListener("htmx:afterSwap", ({ target }) => {
    if (target.id === "stale") target.scrollIntoView();
    const fight = document.querySelector("#fight[data-resolved]");
    if (!fight) return;
    resolvedAt = performance.now();
    document.querySelector("#announcer").textContent = fight.dataset.resolved;
    delete fight.dataset.resolved;
    const copy = fight.querySelector("#offers [data-copy]");
    if (!copy) return;
    copy.focus({ preventScroll: true });
    // At the foot of the screen, so that the post above it is in view.
    const { top } = copy.closest(".offer").getBoundingClientRect();
    const { bottom } = copy.getBoundingClientRect();
    if (top < 0 || bottom > innerHeight) copy.scrollIntoView({ block: "end" });
  });
})();
