// A new fight's line-up. Each tap writes its row into the form at once, without asking the server.
(() => {
  const COLOURS = 8;
  const MADE_UP = "new";
  const form = document.getElementById("lineup");
  const switcher = form.querySelector(".onto");
  const all = (selector, within = form) => [...within.querySelectorAll(selector)];
  const tiles = new Map(all(".picker-tile").map((tile) => [tile.firstElementChild.value, tile]));

  const whoOf = (row) => row.querySelector("[data-who]").value;
  const sideOf = (row) => row.querySelector("[data-on]").value;
  const countOf = (row) => Number(row.querySelector("[data-count]")?.value ?? 1);
  const total = (rows) => rows.reduce((sum, row) => sum + countOf(row), 0);
  const colourOf = (side) => `side-${(side - 1) % COLOURS}`;
  let lastNumber = Math.max(0, ...all("[name=row]").map(({ value }) => Number(value)));

  function copyOf(name, number) {
    const blank = document.getElementById(`blank-${name}`).cloneNode(true);
    blank.innerHTML = blank.innerHTML.replace(/__(row|side)__/g, Number(number));
    return document.importNode(blank.content.firstElementChild, true);
  }

  // Makes the sides up to this one, and keeps a spare one on offer.
  function sectionOf(side) {
    for (let next = all(".lineup-side").length + 1; next <= side; next++) {
      document.getElementById("rows").append(copyOf("side", next));
      document.getElementById("add-side").value = next + 1;
      switcher?.lastElementChild.classList.remove("is-spare");
      switcher?.append(copyOf("onto", next + 1));
    }
    return form.querySelector(`.lineup-side[data-side="${side}"]`);
  }

  function add(who, side, number = lastNumber + 1) {
    lastNumber = Math.max(lastNumber, number);
    const row = copyOf(who === MADE_UP ? "made-up" : "saved", number);
    const tile = tiles.get(who);
    row.querySelector("[data-who]").value = who;
    row.querySelector("[data-on]").value = side;
    if (tile) row.querySelector("strong").textContent = tile.querySelector("b").textContent;
    if (!tile?.hasAttribute("data-repeats")) row.querySelector("[data-count]")?.remove();
    sectionOf(side).querySelector("ul").append(row);
    return row;
  }

  // A beast gains a copy. A character joins the side, comes over to it, or leaves it.
  function tap(who, side) {
    const own = all(".entrant").filter((row) => whoOf(row) === who);
    const here = own.find((row) => sideOf(row) === side);
    const repeats = tiles.get(who).hasAttribute("data-repeats");
    if (repeats && here) here.querySelector("[data-count]").value = countOf(here) + 1;
    if (!repeats) own.forEach((row) => row.remove());
    if (!here) add(who, side);
  }

  // The portraits and the sides' buttons follow the rows.
  function mirror() {
    const rows = all(".entrant");
    for (const [who, tile] of tiles) {
      const own = rows.filter((row) => whoOf(row) === who);
      if (!own.length && !tile.dataset.mark && !tile.firstElementChild.checked) continue;
      tile.firstElementChild.checked = own.length > 0;
      tile.className = `picker-tile ${own.length ? colourOf(sideOf(own[0])) : ""}`;
      tile.dataset.mark = !own.length ? "" : "repeats" in tile.dataset ? `×${total(own)}` : sideOf(own[0]);
    }
    for (const [place, section] of all(".lineup-side").entries()) {
      const button = switcher?.children[place];
      for (const each of [section, button]) each?.classList.add(colourOf(place + 1));
      if (button) button.querySelector("[data-count]").textContent = total(all(".entrant", section)) || "";
    }
    form.querySelector(".picker")?.dispatchEvent(new Event("ticked", { bubbles: true }));
  }

  form.addEventListener("input", ({ target }) => {
    if (target.name === "pick") tap(target.value, form.elements.onto.value);
    if (target.name === "onto") sectionOf(target.value);
    if (target.type !== "search") mirror();
  });

  form.addEventListener("click", (event) => {
    const button = event.target.closest("[name=add], [name=remove]");
    if (!button) return;
    event.preventDefault();
    if (button.name === "remove") button.closest(".entrant").remove();
    else add(MADE_UP, button.value).querySelector(".quick-sheet input").focus();
    mirror();
    form.dispatchEvent(new Event("change"));
  });

  // After Back the page may be drawn afresh. The rows that were sent need fields to go into.
  form.addEventListener("restoring", ({ detail: values }) => {
    const drawn = new Map(all(".entrant").map((row) => [row.firstElementChild.value + whoOf(row), row]));
    drawn.forEach((row) => row.remove());
    sectionOf(Number(values.get("onto") ?? 1));
    for (const number of values.get("row") ?? []) {
      const [[who], [side]] = ["who", "side"].map((name) => values.get(`row${number}-${name}`));
      const row = add(who, side, Number(number));
      if (drawn.has(number + who)) row.replaceWith(drawn.get(number + who));
    }
  });

  // Ticks that were made before this script had arrived.
  const listed = new Set(all(".entrant").map(whoOf));
  for (const { value } of all("[name=pick]:checked")) if (!listed.has(value)) add(value, form.elements.onto.value);
  if (switcher) sectionOf(form.elements.onto.value);
  mirror();
})();
