// The round's form and the player's: what is on the screen at the tap is what the server gets.
(() => {
  const TYPING_MS = 200;
  const HALF_TYPED_MS = 1500;
  const DOUBLE_TAP_MS = 600;
  // Nobody reads a new label and taps it faster than this.
  const READING_MS = 350;
  const IMPATIENT_MS = 400;
  const FINGER_PX = 40;
  const REFUSAL_MS = 3000;
  const PULSE_MS = 4000;
  const LONGEST_WORD = 20;

  const byId = (id) => document.getElementById(id);
  const form = () => byId("round");
  if (!form()) return;
  const words = { ...byId("saving").dataset };
  const heldKey = `held:${form().dataset.queue}`;
  const since = (moment) => performance.now() - moment;

  let shown; // each field's value, for the server to learn what an edit replaced
  // The server only echoes a held field (a paste, a declaration not yet made), so it is kept here.
  let held = StepQueue.stored(heldKey) ?? { round: context().round, fields: {} };
  const touched = new Set();
  let refusal = { text: "", at: 0 };
  let news = {}; // what answers have brought that the page does not show yet
  let onceSaved = null;
  let [resolvedAt, labelledAt, drawnAt] = Array(3).fill(-Infinity);
  let tapped = { at: -Infinity };
  let finger = null;
  let justPasted = false;

  // The form's hidden fields say which round, and which version of it, the screen shows.
  function context(of = form()) {
    const hidden = of.querySelectorAll("[type=hidden]:not([name=drawn], [name=csrfmiddlewaretoken], [name=form_key])");
    return Object.fromEntries([...hidden].map(({ name, value }) => [name, value]));
  }

  const isHeld = (field) => Boolean(field.closest("[data-held]"));

  function hold(round, fields) {
    held = { round, fields };
    StepQueue.store(heldKey, Object.keys(fields).length ? held : null);
  }

  // From the screen to the queue

  const queue = new StepQueue(form().dataset.queue, { request, answered, failed, changed });

  const token = () => csrfToken() ?? form().elements.csrfmiddlewaretoken.value;

  function request(step) {
    const echoed = step.context.round === held.round ? held.fields : {};
    const fields = step.action ? step.fields : { ...echoed, ...step.fields };
    // Read at each sending. Nothing else is drawn until this step is answered.
    const told = [...document.querySelectorAll("[data-told]")].map(({ id }) => id).join(" ");
    const own = { action: step.action, drawn: JSON.stringify(step.drawn), told };
    return {
      url: form().getAttribute("action"),
      headers: { "HX-Request": "true", "X-CSRFToken": token() },
      body: new URLSearchParams({ ...fields, ...step.context, ...own }),
    };
  }

  document.addEventListener("input", ({ target, inputType, data }) => {
    // A phone's keyboard hands over its clipboard as one long piece of typing.
    justPasted = inputType === "insertFromPaste" || data?.length > LONGEST_WORD;
    if (target.form === form() && target.name) edit(target);
  });

  function edit(target) {
    const { name } = target;
    const [was, value] = [shown[name], Fields.read(form())[name]];
    shown[name] = value;
    touched.add(name);
    if (refusal.text) refusal.timer ??= setTimeout(dismiss, REFUSAL_MS - since(refusal.at), refusal);
    if (isHeld(target)) hold(context().round, { ...held.fields, [name]: value });
    const delay = Dice.isHalfTyped(document.activeElement) ? HALF_TYPED_MS : TYPING_MS;
    queue.edit(context(), name, isHeld(target) ? undefined : was, value, delay);
  }

  // An edit may be what mends it, but it stays long enough to be read.
  function dismiss(old) {
    old.text = "";
    changed();
  }

  function refuse(text) {
    refusal = { text, at: performance.now() };
    changed();
  }

  // A mark on a post holds whatever is typed later. Other presses are worth calling off.
  const isOnTheRound = ({ action }) => Boolean(action) && !/^(un)?posted/.test(action);
  const isFinal = ({ action }) => /resolve$/.test(action) || ["roll_out", "review", "declare"].includes(action);

  function press(button) {
    let action = button.value;
    // The finger was already on its way to "Resolve" when a tie turned the button into "Roll".
    if (action === "roll_resolve" && since(labelledAt) < READING_MS) action = "resolve";
    const last = queue.steps.at(-1);
    const isAgain = last?.action === action && last.context.round === context().round;
    if (isAgain && !("repeatable" in button.dataset)) return queue.send();
    // With no connection, a correction and a second tap take the place of the first.
    if (queue.trouble && isFinal({ action })) queue.callOff(isFinal);
    const screen = Fields.read(form());
    const stored = Fields.of(form()).filter((field) => !isHeld(field));
    refusal.text = "";
    button.closest("details.menu")?.removeAttribute("open");
    queue.press(context(), action, screen, Object.fromEntries(stored.map(({ name }) => [name, screen[name]])));
  }

  document.addEventListener(
    "submit",
    (event) => {
      const { target, submitter } = event;
      if (event.defaultPrevented || (target !== form() && !mustWait())) return;
      event.preventDefault();
      event.stopPropagation();
      if (target === form()) return submitter?.value && press(submitter);
      // As it is now: by then it may stand for another round.
      const copy = Object.assign(target.cloneNode(true), { hidden: true });
      copy.querySelector("[name=csrfmiddlewaretoken]")?.setAttribute("value", token());
      if (submitter?.name) {
        const { name, value } = submitter;
        copy.append(Object.assign(document.createElement("input"), { name, value }));
      }
      leave(() => document.body.appendChild(copy).submit());
    },
    true,
  );

  // Copying a round's post marks it as posted.
  document.addEventListener("copied-whole", ({ target }) => {
    const mark = target.closest(".offer")?.querySelector("[data-on-copy]");
    if (mark) press(mark);
  });

  // From the answer to the screen

  async function answered(step, response, text) {
    const onward = response.headers.get("HX-Redirect");
    if (onward) return leave(() => location.assign(onward));
    const answer = document.createElement("template");
    answer.innerHTML = text;
    const [fresh, reply] = document.importNode(answer.content, true).children;
    const freshForm = fresh.querySelector("#round");
    const { round } = context(freshForm);
    const isSameRound = round === context().round;

    if (reply.dataset.refusal) {
      refusal = { text: reply.dataset.refusal, at: performance.now() };
      news.isRefused = true;
    }
    if ("resolved" in reply.dataset) news.resolved = reply.dataset.resolved;
    if (step.action === "read_thread") news.isRead = true;
    if (reply.children.length) news.hasUnsaved = true;
    if (!isSameRound) moveHeld(round);
    else if ("done" in reply.dataset || !Fields.of(freshForm).length) letGo(Fields.read(freshForm));
    byId("stale").append(...reply.children);

    // A button that moves between the two halves of a tap is not pressed.
    await finger?.lifted;
    // The page is ahead of this answer, and the next one will cover it.
    if (isSameRound && queue.hasEdits) return;
    draw(fresh, isSameRound);
    if (!isSameRound) news.isAnotherRound = true;
    point();
  }

  // The server has taken these held fields, or has said why it could not.
  function letGo(echoed) {
    const waiting = new Set(queue.steps.flatMap(({ edited }) => edited));
    const stays = ([name, value]) => waiting.has(name) || echoed[name] === value;
    hold(held.round, Object.fromEntries(Object.entries(held.fields).filter(stays)));
  }

  // Steps of the old round take its held fields along, and the server then lists them as unsaved.
  function moveHeld(round) {
    for (const late of queue.steps.filter(({ context }) => context.round === held.round)) {
      late.fields = { ...held.fields, ...late.fields };
    }
    hold(round, {});
  }

  function draw(fresh, isSameRound) {
    const [{ declared }, action] = [form().dataset, byId("commit")?.value];
    if (!isSameRound) touched.clear();
    redraw(fresh, { isSameRound, touched, spareLabel: words.spare });
    shown = Fields.read(form());
    drawnAt = performance.now();
    changed();
    if (isSameRound && action === "resolve" && byId("commit")?.value === "roll_resolve") labelledAt = drawnAt;
    if (isSameRound && declared !== form().dataset.declared) htmx.trigger(document.body, "declared");
  }

  // The buttons stay at the foot of the screen, far from what the page has to say in answer.
  function point() {
    const { resolved, hasUnsaved, isRefused, isRead } = news;
    if (news.isAnotherRound) resolvedAt = performance.now();
    news = {};
    if (resolved !== undefined) byId("announcer").textContent = resolved;
    if (hasUnsaved && document.activeElement.matches("#round :is(input, textarea)")) {
      refuse(words.seeAbove);
    } else if (hasUnsaved) {
      byId("stale").lastElementChild.scrollIntoView({ block: "center" });
    } else if (resolved !== undefined && !queue.hasEdits) {
      pointAtCopy();
    } else if (isRead) {
      if (!document.activeElement.matches("#round :is(input, textarea)")) byId("thread")?.scrollIntoView();
    } else if (isRefused) {
      const causes = [".field-error, .invalid-feedback", ".is-asked", ".doomed", "#paste-result", ".is-needed :placeholder-shown"];
      const cause = causes.map((selector) => form().querySelector(selector)).find(Boolean);
      if (cause) Fields.reveal(cause);
      (cause ?? byId("refusal")).scrollIntoView({ block: "center" });
    } else if (document.activeElement.id === "paste" && justPasted) {
      byId("paste-result")?.scrollIntoView({ block: "nearest" });
    }
  }

  function pointAtCopy() {
    const copy = document.querySelector("#offer-result [data-copy]");
    if (!copy) return;
    copy.focus({ preventScroll: true });
    // At the foot of the screen, so that the post above it is in view.
    const { top } = copy.closest(".offer").getBoundingClientRect();
    const { bottom } = copy.getBoundingClientRect();
    if (top < 0 || bottom > innerHeight) copy.scrollIntoView({ block: "end" });
  }

  function explain({ status, text }) {
    if (status === 401) return words.signedOut;
    if (status === 413) return words.tooLarge;
    if (text || StepQueue.HOPELESS.has(status)) return unlessSaid(text) || words.failed;
    if (!queue.isKept) return words.unkept;
    return queue.steps.some(isOnTheRound) ? words.waiting : words.offline;
  }

  function failed(step, trouble) {
    refuse(explain(trouble));
  }

  // Show how the queue stands.
  function changed() {
    const trouble = queue.trouble && (queue.isUnsaved || queue.trouble.status) ? queue.trouble : null;
    const isHolding = Object.entries(held.fields).some(([name, value]) => value && !name.startsWith("pick-"));
    const state = trouble ? "trouble" : queue.isUnsaved ? "saving" : isHolding ? "held" : "saved";
    const text = trouble ? explain(trouble) : words[state];
    const [line, signIn, callOff] = byId("saving").children;
    const shown = text === refusal.text ? "" : text;
    if (line.textContent !== shown) line.textContent = shown;
    signIn.hidden = trouble?.status !== 401;
    callOff.hidden = !(trouble && queue.steps.some(isOnTheRound));
    byId("saving").dataset.state = state;
    // A screen reader hears of trouble, and not of every keystroke.
    byId("saving").setAttribute("aria-live", trouble ? "polite" : "off");
    if (byId("refusal").textContent !== refusal.text) byId("refusal").textContent = refusal.text;
    byId("refusal").hidden = !refusal.text;
    document.body.classList.toggle("is-behind", queue.hasEdits);
    label();
    const waiting = queue.steps.filter((step) => step.context.round === context().round);
    const pressed = new Set(waiting.map(({ action }) => action));
    for (const button of document.querySelectorAll("button[name=action]")) {
      button.classList.toggle("is-pressed", pressed.has(button.value));
    }
    if (trouble) onceSaved = null;
    if (onceSaved && !queue.isUnsaved) {
      const go = onceSaved;
      onceSaved = null;
      go();
    }
  }

  // With every face typed, the main button stops offering to roll without waiting for the server.
  function label() {
    const button = document.querySelector("#commit[data-typed]");
    if (!button) return;
    const isTyped = queue.hasEdits && !form().querySelector(".die-field:not(.is-spare) :placeholder-shown");
    const [action, text] = isTyped ? ["resolve", button.dataset.typed] : ["roll_resolve", button.dataset.rolling];
    if (button.value !== action) Object.assign(button, { value: action, textContent: text });
  }

  // Taps

  document.addEventListener("pointerdown", () => {
    finger?.lift();
    finger = {};
    finger.lifted = new Promise((resolve) => (finger.lift = resolve));
    setTimeout(finger.lift, 1000);
  });
  // The click comes a moment after the finger has gone.
  for (const kind of ["pointerup", "pointercancel"]) {
    document.addEventListener(kind, () => finger && setTimeout(finger.lift, 50));
  }

  // An answer can arrive just before the second half of a double tap, or before an impatient second
  // tap, which would then press whatever the answer has put under the finger.
  document.addEventListener(
    "click",
    (event) => {
      const control = event.target.closest("button, a, summary");
      if (!control || !event.detail) return;
      const [x, y, what] = [event.clientX, event.clientY, control.value || control.id];
      const isNew = drawnAt > tapped.at && what !== tapped.what;
      const isSecondHalf = isNew && event.detail > 1;
      const isImpatient =
        isNew &&
        tapped.isPress &&
        !(control.matches("[data-copy]") && since(resolvedAt) < DOUBLE_TAP_MS) &&
        drawnAt - tapped.at > IMPATIENT_MS &&
        since(drawnAt) < DOUBLE_TAP_MS &&
        Math.hypot(x - tapped.x, y - tapped.y) < FINGER_PX;
      const isTooSoon = since(resolvedAt) < DOUBLE_TAP_MS && !control.matches("[data-copy]");
      if (isSecondHalf || isImpatient || isTooSoon) {
        event.preventDefault();
        event.stopPropagation();
        if (isImpatient && !isTooSoon) refuse(words.tooSoon);
      } else {
        const isPress = control.matches("[name=action], [data-copy]");
        tapped = { at: performance.now(), x, y, what, isPress };
      }
    },
    true,
  );

  document.addEventListener("click", ({ target }) => {
    if (target.id === "call-off") queue.callOff(isOnTheRound);
  });

  // Leaving

  const mustWait = () => queue.isUnsaved && !queue.trouble;

  function leave(go) {
    onceSaved = go;
    queue.send();
  }

  document.addEventListener("click", (event) => {
    const link = event.target.closest("a[href]:not([target], [href^='#'])");
    if (!link || !mustWait() || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const { href } = link;
    leave(() => location.assign(href));
  });

  addEventListener("beforeunload", (event) => {
    if (queue.isUnsaved) event.preventDefault();
  });

  // Keeping up with other devices and the players

  const catchUp = () => queue.catchUp(context());
  addEventListener("online", catchUp);
  document.addEventListener("toggle", ({ target }) => target.querySelector(":scope[open] > [data-put-off]") && catchUp(), true);
  addEventListener("pageshow", ({ persisted }) => persisted && catchUp());
  document.addEventListener("visibilitychange", () => (document.hidden ? queue.send() : catchUp()));

  async function pulse() {
    const url = form().dataset.pulse;
    if (url && !document.hidden && !queue.steps.length) {
      const options = { headers: { "HX-Request": "true" }, signal: AbortSignal.timeout?.(StepQueue.TIMEOUT_MS) };
      const response = await fetch(url, options).catch(() => null);
      const hasNews = response?.headers.has("HX-Trigger") || [401, 404].includes(response?.status);
      if (hasNews && url === form().dataset.pulse && !queue.steps.length) catchUp();
    }
    setTimeout(pulse, PULSE_MS);
  }
  setTimeout(pulse, PULSE_MS);

  // What an earlier page left unsent goes back on the screen, and on its way.
  const typedEarly = Fields.read(form());
  form().reset();
  const asDrawn = Fields.read(form());
  for (const [name, value] of Object.entries(held.fields)) {
    queue.edit({ ...context(), round: held.round }, name, undefined, value, TYPING_MS);
  }
  if (held.round !== context().round) hold(context().round, {});
  for (const { context: { round }, edited, fields } of queue.steps) {
    const restored = edited.filter((name) => round === context().round && name in fields);
    Fields.write(form(), Object.fromEntries(restored.map((name) => [name, fields[name]])));
  }
  shown = Fields.read(form());
  // So does what was typed before this script had arrived.
  for (const [name, value] of Object.entries(typedEarly)) {
    if (value === asDrawn[name]) continue;
    Fields.write(form(), { [name]: value });
    edit(Fields.of(form()).find((field) => field.name === name));
  }
  queue.send(TYPING_MS);
})();
