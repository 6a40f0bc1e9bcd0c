// Edits and presses wait here, in order, until the server has answered them. It knows no page.
//
// A step is some edits and at most one press. Each has a number, by which the server knows one that
// comes again. Steps are kept in localStorage, and a later page of the same form sends what is left.
class StepQueue {
  static RETRY_MS = [500, 1000, 2000, 4000, 8000];
  static TIMEOUT_MS = 20_000;
  static KEPT_MS = 30 * 24 * 60 * 60 * 1000;
  // The same request would fail again. After any other failure it is sent again as it is.
  static HOPELESS = new Set([400, 404, 413, 429, 500]);

  // `request(step)` gives an address and a body. `answered(step, response, text)` may be async.
  constructor(name, { request, answered, failed, changed }) {
    Object.assign(this, { request, answered, failed, changed });
    this.prefix = `steps:${name}:`;
    this.sender = [...crypto.getRandomValues(new Uint32Array(3))]
      .map((part) => part.toString(36).padStart(7, "0"))
      .join("");
    this.count = 0;
    this.failures = 0;
    this.trouble = null; // {status, text} while the first step cannot get through
    this.isSending = false;
    this.steps = this.adopt();
  }

  get hasEdits() {
    return this.steps.some((step) => step.edited.length);
  }

  get isUnsaved() {
    return this.steps.some((step) => step.edited.length || step.action);
  }

  // `was` is what the field showed before, or undefined for one that the server does not store.
  edit(context, name, was, value, delay) {
    const step = this.open(context);
    if (!step.edited.includes(name)) {
      step.edited.push(name);
      if (was !== undefined) step.drawn[name] = was;
    }
    step.fields[name] = value;
    this.send(delay);
  }

  // `screen` is every field as it is now, and `stored` those of them that the server stores.
  press(context, action, screen, stored) {
    const step = this.open(context);
    step.action = action;
    step.fields = { ...step.fields, ...screen };
    step.drawn = { ...stored, ...step.drawn };
    this.send();
  }

  // Their edits stay. If the server has done one already, its answer will say so.
  callOff(isMeant) {
    for (const step of this.steps.filter(isMeant)) {
      step.action = "";
      step.fields = Object.fromEntries(Object.entries(step.fields).filter(([name]) => name in step.drawn));
    }
    this.keep();
    this.changed();
  }

  // An empty step, for the sake of its answer.
  catchUp(context) {
    if (!this.steps.some((step) => step.context.round === context.round)) this.open(context);
    this.send();
  }

  open(context) {
    let step = this.steps.at(-1);
    const isOpen = step?.sender === this.sender && !step.isSent && !step.action;
    if (!isOpen || step.context.round !== context.round) {
      step = { sender: this.sender, edited: [], fields: {}, drawn: {}, action: "" };
      this.steps.push(step);
    }
    // A new number each time, because another tab may have adopted and sent this step as it was.
    return Object.assign(step, { context, number: ++this.count, at: Date.now() });
  }

  send(delay = 0) {
    this.notBefore = performance.now() + delay;
    this.keep();
    this.pump();
  }

  pump() {
    clearTimeout(this.timer);
    this.changed();
    if (this.isSending || !this.steps.length) return;
    const wait = this.steps.length > 1 ? 0 : this.notBefore - performance.now();
    if (wait > 0) this.timer = setTimeout(() => this.pump(), wait);
    else this.transmit(this.steps[0]);
  }

  async transmit(step) {
    this.isSending = step.isSent = true;
    const { response, text } = await this.post(step);
    if (!response?.ok) {
      this.isSending = false;
      return this.setBack(step, { status: response?.status ?? 0, text });
    }
    this.failures = 0;
    this.trouble = null;
    this.steps.shift();
    this.keep();
    try {
      await this.answered(step, response, text);
    } finally {
      this.isSending = false;
      this.pump();
    }
  }

  async post(step) {
    const { url, headers, body } = this.request(step);
    body.set("step", `${step.sender}-${step.number}`);
    const abort = new AbortController();
    // A long paste gets the time that it needs at 5 KB a second.
    const timer = setTimeout(() => abort.abort(), StepQueue.TIMEOUT_MS + String(body).length / 5);
    try {
      const response = await fetch(url, { method: "POST", headers, body, signal: abort.signal });
      const text = await response.text();
      // A hotel's or an operator's own page is no answer from the server.
      const isOurs = response.headers.has("HX-Redirect") || text.includes('id="reply"');
      if (response.ok) return isOurs ? { response, text } : {};
      const isPlain = response.headers.get("Content-Type")?.startsWith("text/plain");
      return { response, text: isPlain ? text : "" };
    } catch {
      return {};
    } finally {
      clearTimeout(timer);
    }
  }

  setBack(step, trouble) {
    this.trouble = trouble;
    if (StepQueue.HOPELESS.has(trouble.status)) {
      // The press is given up. The edits stay, and later ones may mend them.
      if (step.action) this.failed(step, trouble);
      this.callOff((each) => each === step);
      step.isSent = false;
      const next = this.steps[1];
      if (next?.context.round === step.context.round) {
        next.edited = [...new Set([...step.edited, ...next.edited])];
        next.fields = { ...step.fields, ...next.fields };
        next.drawn = { ...next.drawn, ...step.drawn };
        this.steps.shift();
      }
      this.keep();
    }
    const { RETRY_MS } = StepQueue;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.pump(), RETRY_MS[this.failures++] ?? RETRY_MS.at(-1));
    this.changed();
  }

  keep() {
    this.isKept = StepQueue.store(this.prefix + this.sender, this.isUnsaved ? this.steps : null);
  }

  // If their page is still open it sends them too, and the server takes whichever comes first.
  adopt() {
    const keys = StepQueue.storedKeys().filter((key) => key.startsWith(this.prefix));
    const steps = keys.flatMap((key) => StepQueue.stored(key) ?? []);
    const fresh = steps.filter((step) => Date.now() - step.at < StepQueue.KEPT_MS);
    fresh.sort((first, second) => first.at - second.at);
    if (StepQueue.store(this.prefix + this.sender, fresh.length ? fresh : null)) {
      for (const key of keys) StepQueue.store(key, null);
    }
    return fresh;
  }

  // Storage can be full or forbidden. The queue then lasts as long as the page.

  static store(key, value) {
    try {
      if (value === null) localStorage.removeItem(key);
      else localStorage.setItem(key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }

  static stored(key) {
    try {
      return JSON.parse(localStorage.getItem(key));
    } catch {
      return null;
    }
  }

  static storedKeys() {
    try {
      return Object.keys(localStorage);
    } catch {
      return [];
    }
  }
}
