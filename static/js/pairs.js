// Choosing a fighter who is in another pair swaps the two, so that nobody is doubled or lost.
(() => {
  const slots = [...document.querySelectorAll(".pairs select")];
  const before = new Map();

  const remember = () => slots.forEach((slot) => before.set(slot, slot.value));
  addEventListener("pageshow", remember);
  remember();

  for (const slot of slots) {
    slot.addEventListener("change", () => {
      const other = slots.find((each) => each !== slot && each.value === slot.value);
      if (other) other.value = before.get(slot);
      remember();
    });
  }
})();
