// Typing faces one after another: the cursor moves on by itself, and Backspace brings it back.
const Dice = {
  // The face that a text is, or 0. Percentile dice show 100 as 00.
  face(text, die) {
    const sides = Number(die.dataset.sides);
    const face = text === "00" && sides === 100 ? 100 : /^\d{1,4}$/.test(text) ? Number(text) : 0;
    return face <= sides ? face : 0;
  },

  // Whether another digit could still follow: 7 on a d100, 1 on a d12.
  isHalfTyped(die) {
    if (!die.matches(".die-input") || !/^\d+$/.test(die.value)) return false;
    const { sides } = die.dataset;
    const longest = sides === "100" && die.value[0] === "0" ? 2 : sides.length;
    return die.value.length < longest && Number(die.value) * 10 <= Number(sides);
  },

  // The dice of the form after or before this one, nearest first.
  after: (die, all = [...die.form.querySelectorAll(".die-input")]) => all.slice(all.indexOf(die) + 1),
  before: (die) => Dice.after(die, [...die.form.querySelectorAll(".die-input")].reverse()),
};

(() => {
  const SEPARATOR = /^[\s,.;]$/;
  let cameFrom = null;

  function moveOn(die, next) {
    next?.focus();
    cameFrom = die;
  }

  function type(die, value, data) {
    die.value = value;
    const inputType = data ? "insertText" : "deleteContentBackward";
    die.dispatchEvent(new InputEvent("input", { bubbles: true, inputType, data }));
  }

  // After the keystroke, since a phone's keyboard lets none be cancelled, and in the capture phase,
  // so that the queue hears only of the result.
  document.addEventListener(
    "input",
    ({ target: die, inputType, data }) => {
      if (!die.matches(".die-input") || inputType?.startsWith("delete")) return;
      const next = Dice.after(die).find((each) => !each.value && !each.matches(":has(+ .is-pressed)"));
      // With every face in, a second one typed here is meant for the fighter's next die.
      const onward = next ?? Dice.after(die).find((each) => die.closest(".dice-row").contains(each));
      const start = data?.length === 1 && die.value.endsWith(data) ? die.value.slice(0, -1) : null;
      if (start !== null && SEPARATOR.test(data)) {
        // After a move that came by itself, a separator typed from habit skips nothing.
        die.value = start || (die.dataset.selected ?? "");
        if (die.value || !cameFrom) next?.focus();
        cameFrom = die.value && next ? die : null;
      } else if (Dice.face(die.value, die)) {
        cameFrom = null;
        if (!Dice.isHalfTyped(die)) moveOn(die, next);
      } else if (onward && start && /\d/.test(data) && Dice.face(start, die)) {
        // 1 and 5 on a d12 are two faces.
        die.value = start;
        moveOn(die, onward);
        type(onward, data, data);
      }
    },
    true,
  );

  document.addEventListener("beforeinput", ({ target }) => {
    if (target.matches(".die-input")) target.dataset.selected = target.value;
  });

  document.addEventListener("keydown", (event) => {
    const die = event.target;
    if (event.key !== "Backspace" || event.repeat || !die.matches(".die-input") || die.value) return;
    const back = cameFrom?.isConnected ? cameFrom : Dice.before(die)[0];
    if (!back) return;
    event.preventDefault();
    const isUndoing = back === cameFrom;
    back.focus();
    if (!isUndoing) return;
    type(back, back.value.slice(0, -1));
    back.setSelectionRange(back.value.length, back.value.length);
  });

  document.addEventListener("focusin", ({ target }) => {
    cameFrom = null;
    if (target.closest(".dice-row")) Fields.reveal(target);
    if (target.matches(".die-input")) target.select();
  });
})();
