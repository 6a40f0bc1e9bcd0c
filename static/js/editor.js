// The rules editor: what is typed joins the queue, and answers are drawn around what is being typed.
(() => {
  const TYPING_MS = 400;
  const DOUBLE_TAP_MS = 500;

  const byId = (id) => document.getElementById(id);
  const form = byId("editor");
  const words = byId("saving").dataset;
  const address = form.getAttribute("action");

  let shown; // each field's value, for the server to learn what an edit replaced
  let undrawn = null; // an answer, or the rest of one, that waits for the focus to move on
  let reply = null; // to a press, until it is drawn
  let onceSaved = null;
  let finger = Promise.resolve();
  let pressedAt = -Infinity;
  const patterns = new WeakMap(); // for each blank row, its markup before anything was typed

  const context = () => ({ round: address, seen: form.elements.seen.value });
  const isBox = ({ type }) => type === "checkbox" || type === "radio";
  const valueOf = (field) => (field.type === "checkbox" && !field.checked ? "" : field.value);
  const queue = new StepQueue(form.dataset.queue, { request, answered, failed: changed, changed });

  // From the screen to the queue

  function request(step) {
    const own = { seen: step.context.seen, action: step.action, drawn: JSON.stringify(step.drawn) };
    return {
      url: address,
      headers: { "HX-Request": "true", "X-CSRFToken": csrfToken() ?? form.elements.csrfmiddlewaretoken.value },
      body: new URLSearchParams({ ...step.fields, ...own }),
    };
  }

  function edit(field) {
    const [was, value] = [shown[field.name], valueOf(field)];
    shown[field.name] = value;
    undrawn = null;
    begin(field);
    queue.edit(context(), field.name, was, value, field.matches("select") || isBox(field) ? 0 : TYPING_MS);
  }

  // A blank row becomes a thing, and the next one is there at once, however slow the connection.
  function begin(inside) {
    for (let row = inside.closest("[data-kind]"); row; row = row.parentElement.closest("[data-kind]")) {
      const mark = row.querySelector("[type=hidden]");
      queue.edit(context(), mark.name, "", mark.value, TYPING_MS);
      if (row.matches(".is-blank") && !row.parentElement.matches(".of-step")) {
        row.insertAdjacentHTML("afterend", renewed(patterns.get(row)));
        noteBlanks(row.nextElementSibling);
        Object.assign(shown, Fields.read(row.nextElementSibling));
      }
      row.classList.remove("is-blank");
    }
  }

  function renewed(markup) {
    const uid = () => [...crypto.getRandomValues(new Uint8Array(5))].map((it) => it.toString(16).padStart(2, "0"));
    for (const [, old] of markup.matchAll(/(?:data-blank="|value="add:\w+\.\w+\.)(\w+)/g)) {
      markup = markup.replaceAll(old, uid().join(""));
    }
    return markup;
  }

  function noteBlanks(within) {
    for (const row of [within, ...within.querySelectorAll(".is-blank")]) {
      if (!row.matches(".is-blank")) continue;
      const pattern = row.cloneNode(true);
      for (const names of pattern.querySelectorAll("[data-suggests]")) names.replaceChildren();
      for (const fold of pattern.querySelectorAll("[open]")) fold.open = false;
      patterns.set(row, pattern.outerHTML);
    }
  }

  form.addEventListener("input", ({ target }) => target.name && edit(target));

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const button = event.submitter;
    if (!button?.value) return queue.send();
    const isWaiting = queue.steps.some(({ action }) => action === button.value);
    if (isWaiting && !/^(undo|up|down)/.test(button.value)) return;
    pressedAt = performance.now();
    if (button.value.startsWith("add:")) begin(button);
    if (/^(add|copy):/.test(button.value)) button.closest("details").open = false;
    // What it undoes may be the field with the focus, which an answer would not touch.
    const taken = form.elements[button.dataset.takes];
    if (taken !== document.activeElement) document.activeElement.blur();
    if (taken) {
      queue.edit(context(), taken.name, shown[taken.name], taken.value, TYPING_MS);
      taken.value = shown[taken.name] = "";
    }
    undrawn = null;
    queue.press(context(), button.value, {}, {});
  });

  // From the server to the screen

  const parsed = (text) => new DOMParser().parseFromString(text, "text/html").getElementById("editor");

  async function answered(step, response, text) {
    if (response.headers.has("HX-Redirect")) return location.assign(response.headers.get("HX-Redirect"));
    if (step.action) reply = parsed(text).querySelector("#reply");
    else if (step.edited.length && !reply?.matches(".is-warning")) reply = null;
    await finger;
    // The answer to a newer step will cover this one.
    if (!queue.isUnsaved) draw(text);
  }

  // The server makes up new uids for its blank rows. The page's own stay, since one may have the focus.
  function withOwnBlanks(text) {
    const renamed = new Map();
    const rename = (markup) => [...renamed].reduce((it, [uid, own]) => it.replaceAll(uid, own), markup);
    for (const { dataset, parentElement } of parsed(text).querySelectorAll(".is-blank")) {
      const own = byId(rename(parentElement.id))?.querySelector(`:scope > .is-blank[data-kind=${dataset.kind}]`);
      if (own) renamed.set(dataset.blank, own.dataset.blank);
    }
    return parsed(rename(text));
  }

  function draw(text) {
    const fresh = withOwnBlanks(text);
    const focused = Fields.of(form).find((field) => field === document.activeElement);
    const values = Fields.read(fresh);
    undrawn = focused && values[focused.name] !== shown[focused.name] ? text : null;
    if (focused && !(focused.name in values)) return;
    if (focused) values[focused.name] = shown[focused.name];
    if (reply) fresh.querySelector("#reply").replaceWith(reply);
    const target = reply?.dataset.focus.split(".").at(-1);
    const top = focused?.getBoundingClientRect().top;
    Idiomorph.morph(form, fresh, {
      ignoreActiveValue: Boolean(focused),
      callbacks: {
        beforeNodeMorphed: (node) => !node.matches?.("[data-kept]"),
        beforeAttributeUpdated: (attribute, _node, change) => attribute !== "open" || change !== "remove",
      },
    });
    for (const field of Fields.of(form)) {
      if (isBox(field)) field.checked = field.value === values[field.name];
      else if (field.value !== values[field.name]) field.value = values[field.name];
    }
    [shown, reply] = [values, null];
    noteBlanks(form);
    if (focused) scrollBy(0, focused.getBoundingClientRect().top - top);
    else if (target) enter(byId(`at-${target}`));
    form.dispatchEvent(new CustomEvent("drawn", { bubbles: true }));
  }

  function enter(thing) {
    const field = thing?.querySelector(".line input.form-control");
    field?.focus();
    field?.select();
  }

  form.addEventListener("focusout", () =>
    setTimeout(async () => {
      await finger;
      if (undrawn && !queue.isUnsaved) draw(undrawn);
    }),
  );

  function explain({ status, text }) {
    if (status === 401) return words.signedOut;
    if (status === 413) return words.tooLarge;
    if (text || StepQueue.HOPELESS.has(status)) return unlessSaid(text) || words.failed;
    return queue.isKept ? words.offline : words.unkept;
  }

  // Show how the queue stands.
  function changed() {
    const trouble = queue.trouble && (queue.isUnsaved || queue.trouble.status) ? queue.trouble : null;
    const state = trouble ? "trouble" : queue.isUnsaved ? "saving" : "saved";
    const [line, signIn] = byId("saving").children;
    line.textContent = trouble ? explain(trouble) : words[state];
    signIn.hidden = trouble?.status !== 401;
    byId("saving").dataset.state = state;
    // A screen reader hears of trouble, and not of every keystroke.
    byId("saving").setAttribute("aria-live", trouble ? "polite" : "off");
    const pressed = new Set(queue.steps.map(({ action }) => action));
    for (const button of form.querySelectorAll("[name=action]")) {
      button.classList.toggle("is-pressed", pressed.has(button.value));
    }
    if (trouble) onceSaved = null;
    if (onceSaved && !queue.isUnsaved) {
      const go = onceSaved;
      onceSaved = null;
      go();
    }
  }

  // Taps

  // Nothing moves under a finger. The click comes a moment after it has gone.
  document.addEventListener("pointerdown", () => {
    finger = new Promise((lift) => {
      setTimeout(lift, 1000);
      for (const kind of ["pointerup", "pointercancel"]) {
        document.addEventListener(kind, () => setTimeout(lift, 50), { once: true });
      }
    });
  });

  // The second half of a double tap would press whatever the answer has put there.
  form.addEventListener("click", (event) => {
    const isSecondHalf = event.detail > 1 && performance.now() - pressedAt < DOUBLE_TAP_MS;
    if (isSecondHalf && event.target.closest("[name=action]:not(#undo)")) event.preventDefault();
  });

  // A link or another form would read the draft, so it waits until the draft is saved.
  function waitIfUnsaved(event, go) {
    if (!queue.isUnsaved) return;
    event.preventDefault();
    event.stopPropagation();
    onceSaved = go;
    queue.send();
  }

  document.addEventListener(
    "click",
    (event) => {
      const link = event.target.closest("a[href]:not([target], [href^='#'])");
      const isPlain = !(event.ctrlKey || event.metaKey || event.shiftKey);
      if (link && isPlain && !queue.trouble) waitIfUnsaved(event, () => location.assign(link.href));
    },
    true,
  );
  document.addEventListener(
    "submit",
    (event) => {
      const { target, submitter } = event;
      if (target !== form && !queue.trouble) waitIfUnsaved(event, () => setTimeout(() => target.requestSubmit(submitter)));
    },
    true,
  );

  addEventListener("beforeunload", (event) => queue.isUnsaved && event.preventDefault());

  const catchUp = () => queue.catchUp(context());
  addEventListener("online", catchUp);
  addEventListener("pageshow", ({ persisted }) => persisted && catchUp());
  document.addEventListener("visibilitychange", () => (document.hidden ? queue.send() : catchUp()));

  // What an earlier page left unsent goes back on the screen, and on its way.
  for (const name of ["form_key", "drawn"]) form.elements[name].remove(); // They serve a plain POST.
  const typedEarly = Fields.read(form);
  form.reset();
  const asDrawn = Fields.read(form);
  noteBlanks(form);
  for (const { fields } of queue.steps) Fields.write(form, fields);
  shown = Fields.read(form);
  // So does what was typed before this script had arrived.
  for (const [name, value] of Object.entries(typedEarly)) {
    if (value === asDrawn[name]) continue;
    Fields.write(form, { [name]: value });
    edit(Fields.of(form).find((field) => field.name === name && (field.type !== "radio" || field.checked)));
  }
  if (performance.getEntriesByType("navigation")[0]?.type === "back_forward") catchUp();
  queue.send(TYPING_MS);
})();
