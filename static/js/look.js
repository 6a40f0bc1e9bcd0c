// The page takes on a colour and a banner as they are chosen, before they are saved.
(() => {
  const form = document.querySelector("#look");
  const { accent, banner } = form.elements;
  const picker = form.querySelector("[type=color]");
  const swatches = form.querySelectorAll(".swatch");
  const picture = form.querySelector(".banner-picture");
  let pause;

  const typedDigits = () => accent.value.trim().toLowerCase().match(/^#?([\da-f]{3}|[\da-f]{6})$/)?.[1];

  function mark() {
    const digits = typedDigits();
    for (const each of swatches) each.ariaPressed = each.value === (digits ? `#${digits}` : accent.value);
    picker.value = digits ? `#${digits.length === 3 ? digits.replace(/./g, "$&$&") : digits}` : accent.placeholder;
  }

  // The old sheet stays until the new one has come, so that the page does not flash.
  function paint() {
    const digits = typedDigits();
    if (!digits && accent.value) return;
    const stale = [...document.querySelectorAll("#accent, [data-tried]")];
    const dropStale = () => stale.forEach((each) => each.remove());
    if (!digits) return dropStale();
    const sheet = Object.assign(document.createElement("link"), { rel: "stylesheet", onload: dropStale });
    sheet.href = form.dataset.accentUrl.replace("digits", digits);
    sheet.dataset.tried = "";
    document.head.append(sheet);
  }

  function choose(code) {
    accent.value = code;
    accent.dispatchEvent(new Event("input", { bubbles: true }));
  }

  for (const each of swatches) each.addEventListener("click", () => choose(each.value));
  picker.addEventListener("input", () => choose(picker.value));
  accent.addEventListener("input", () => {
    mark();
    clearTimeout(pause);
    pause = setTimeout(paint, 150);
  });
  banner.addEventListener("change", () => {
    if (!banner.files.length) return;
    const reader = new FileReader(); // The content security policy admits data, and not blobs.
    reader.onload = () => (picture.src = reader.result);
    reader.readAsDataURL(banner.files[0]);
  });
  picture.addEventListener("load", () => (picture.hidden = false));
  picture.addEventListener("error", () => (picture.hidden = true));
  mark();
  if (accent.value !== accent.defaultValue || "edited" in form.dataset) paint();
})();
