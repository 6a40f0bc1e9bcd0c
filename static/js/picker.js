// The portrait picker: search, and a long list shown a little at a time. It never asks the server.
(() => {
  const MORE = 48;
  const searchOf = (picker) => picker.querySelector("[type=search]");
  const boxOf = (tile) => tile.firstElementChild;

  // As `search_key` folds the names on the server.
  const fold = (text) => text.normalize("NFKC").toLowerCase().replaceAll("ё", "е").replaceAll("ß", "ss");
  const found = (within, words) =>
    [...within.querySelectorAll(".picker-tile")].filter(({ dataset }) => words.every((word) => dataset.key.includes(word)));

  // A name copied from a post is in another case, so one that nobody has loses its ending.
  const ENDING = /([а-я]{2})([ое]го|[ое]му|[аяую][яю]|[оеыи][йм]|ью|[аеиоуыюя])$/;
  // And then its last consonant, before which «Уголёк» has a vowel that «Уголька» lacks.
  const AFTER_FLEETING = /([а-я]{2}[^аеиоуыьэюя])ь?[клнртц]$/;
  function wordsOf(picker) {
    let words = fold(searchOf(picker).value).split(/\s+/).filter(Boolean);
    for (const tail of [ENDING, AFTER_FLEETING]) {
      if (!found(picker, words).length) words = words.map((word) => word.replace(tail, "$1"));
    }
    return words;
  }

  function show(picker) {
    const words = wordsOf(picker);
    for (const group of picker.querySelectorAll(".picker-group")) {
      const matches = found(group, words);
      const limit = Number(group.dataset.shown ?? picker.dataset.shown);
      const shown = new Set(matches.filter((tile, place) => place < limit || boxOf(tile).checked));
      for (const tile of group.querySelectorAll(".picker-tile")) tile.classList.toggle("is-away", !shown.has(tile));
      group.querySelector("[data-more]").hidden = shown.size === matches.length;
      group.hidden = !matches.length;
    }
    tell(picker);
  }

  function tell(picker) {
    const status = picker.querySelector(".picker-status");
    // Where a tile stands for several copies, the page does its own counting.
    const count = picker.querySelector("[data-repeats]") ? 0 : picker.querySelectorAll(":checked").length;
    const isEmpty = !picker.querySelector(".picker-group:not([hidden])");
    status.textContent = isEmpty ? status.dataset.nobody : count ? `${status.dataset.chosen} ${count}` : "";
  }

  // An event from the form itself means that its boxes were set by a script.
  document.addEventListener("input", ({ target }) => {
    if (target.matches(".picker [type=search]")) show(target.closest(".picker"));
    else if (target.matches(".picker-tile input")) tell(target.closest(".picker"));
    else target.querySelectorAll(".picker").forEach(show);
  });

  document.addEventListener("ticked", ({ target }) => show(target));

  document.addEventListener("click", ({ target }) => {
    const picker = target.closest(".picker");
    if (picker && target.matches("[data-more]")) {
      const group = target.closest(".picker-group");
      group.dataset.shown = Number(group.dataset.shown ?? picker.dataset.shown) + MORE;
      show(picker);
    } else if (picker && target.matches("[data-all]")) {
      const boxes = found(picker, wordsOf(picker)).map(boxOf);
      const isTicking = boxes.some((box) => !box.checked);
      for (const box of boxes) box.checked = isTicking;
      show(picker);
      picker.dispatchEvent(new Event("change", { bubbles: true }));
    }
  });

  // Enter takes the only match, and never sends the form.
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !event.target.matches(".picker [type=search]")) return;
    event.preventDefault();
    const picker = event.target.closest(".picker");
    const matches = found(picker, wordsOf(picker));
    if (matches.length !== 1 || !event.target.value) return;
    boxOf(matches[0]).click();
    event.target.value = "";
    show(picker);
  });

  // The next name is typed over the last one.
  document.addEventListener("focusin", ({ target }) => target.matches(".picker [type=search]") && target.select());

  document.querySelectorAll(".picker").forEach(show);
})();
