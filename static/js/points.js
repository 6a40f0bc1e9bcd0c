// A point that goes over the budget is taken from the stat that was tapped longest ago.
(() => {
  const tappedAt = new Map();
  const pointsOf = (pile) => Number(pile.querySelector(":checked").value);

  document.addEventListener("change", ({ target, timeStamp }) => {
    const own = target.closest(".points");
    if (!own) return;
    tappedAt.set(own.id, timeStamp);
    const others = [...own.parentElement.querySelectorAll(".points")].filter((pile) => pile !== own);
    others.sort((one, other) => (tappedAt.get(other.id) ?? 0) - (tappedAt.get(one.id) ?? 0));
    let left = own.querySelectorAll("input").length - 1 - pointsOf(own);
    for (const pile of others) {
      const kept = Math.min(pointsOf(pile), left);
      left -= kept;
      if (kept === pointsOf(pile)) continue;
      const button = pile.querySelectorAll("input")[kept];
      button.checked = true;
      button.dispatchEvent(new Event("input", { bubbles: true }));
    }
  });
})();
