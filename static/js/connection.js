// Signing in again replaces the token, so every script reads it from the cookie at the last moment.
const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];

// A quota or a suspension is explained at the top of the page, and a phone has no room for it twice.
const unlessSaid = (refusal) =>
  refusal && refusal === document.getElementById("barred")?.textContent
    ? document.getElementById("trouble").dataset.barred
    : refusal;

// When the network, the sign-in or the server fails, say so and leave the page as it was typed.
(() => {
  const CHECK_TIMEOUT = 15000;
  const RETRY_PAUSE = 3000;
  const page = document.body.dataset;
  const banner = document.getElementById("trouble");
  const words = banner.dataset;
  let unsaved = false;

  function warn(text, { saving }) {
    unsaved ||= saving;
    banner.querySelector("p").textContent = text;
    banner.querySelector("a").hidden = text !== words.signedOut;
    banner.hidden = false;
  }

  function calm() {
    unsaved = false;
    banner.hidden = true;
  }

  banner.querySelector("button").addEventListener("click", calm);

  function refreshToken(form) {
    const field = form.elements.csrfmiddlewaretoken;
    if (field && csrfToken()) field.value = csrfToken();
  }

  // Requests made by htmx

  function explain(xhr) {
    if (xhr.status === 401) return words.signedOut;
    if (xhr.status === 413) return words.tooLarge;
    const ours = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    return (ours && unlessSaid(xhr.responseText)) || words.failed;
  }

  document.addEventListener("htmx:configRequest", ({ detail }) => {
    if (!csrfToken()) return;
    detail.headers["X-CSRFToken"] = csrfToken();
    detail.formData.delete("csrfmiddlewaretoken");
  });

  // On the request itself: its element may have left the page by the time the answer comes.
  document.addEventListener("htmx:beforeSend", ({ detail: { xhr, requestConfig } }) => {
    const saving = requestConfig.verb !== "get";
    xhr.addEventListener("error", () => warn(words.offline, { saving }));
    xhr.addEventListener("timeout", () => warn(words.offline, { saving }));
    xhr.addEventListener("load", () => {
      if (xhr.status >= 400) warn(explain(xhr), { saving });
      // A poll that gets through does not mean that a failed save did.
      else if (saving || !unsaved) calm();
    });
  });

  // A piece that loads with its page has no other chance, so it asks until it gets through.
  function askAgain({ detail: { elt, requestConfig } }) {
    if (!elt.matches("[hx-trigger^=load]:not([hx-trigger*=every])")) return;
    const { verb, path } = requestConfig;
    setTimeout(() => elt.isConnected && htmx.ajax(verb, path, { source: elt }), RETRY_PAUSE);
  }
  document.addEventListener("htmx:sendError", askAgain);
  document.addEventListener("htmx:timeout", askAgain);

  // Plain forms: a failed one would replace the page, so the way is checked first.

  async function obstacle() {
    const abort = new AbortController();
    setTimeout(() => abort.abort(), CHECK_TIMEOUT);
    try {
      const response = await fetch(page.sessionUrl, { signal: abort.signal });
      if (!response.ok) return words.failed;
      const { signedIn } = await response.json();
      return page.signedIn === "yes" && !signedIn ? words.signedOut : null;
    } catch {
      return words.offline;
    }
  }

  async function checkThenSend(form, submitter) {
    form.setAttribute("aria-busy", "true");
    const trouble = await obstacle();
    if (trouble) {
      form.removeAttribute("aria-busy");
      return warn(trouble, { saving: true });
    }
    calm();
    // A live preview may have redrawn the button meanwhile.
    const same = (button) =>
      ["type", "name", "value", "formAction"].every((key) => button[key] === submitter[key]);
    if (submitter && submitter.form !== form) submitter = [...form.elements].find(same);
    form.dataset.cleared = "";
    form.requestSubmit(submitter);
    delete form.dataset.cleared;
    // Long enough to swallow a double tap; a form that answers with a download stays usable.
    setTimeout(() => form.removeAttribute("aria-busy"), 1000);
  }

  // Back may draw the page afresh, with new keys. A form that was sent from it is put back as it
  // went, so that the server can tell a repeat or a correction from something new.

  const keyed = () =>
    [...document.forms].filter(({ elements }) => elements.form_key || elements.nonce);
  const kept = (form) =>
    [...form.elements].filter(
      ({ name, type }) =>
        name && name !== "csrfmiddlewaretoken" && !["password", "file", "submit"].includes(type),
    );
  const isBox = ({ type }) => type === "checkbox" || type === "radio";

  // Kept with this entry of the history. The older way to do that also counts as a navigation.
  const entry = window.navigation?.currentEntry
    ? {
        read: () => navigation.currentEntry.getState(),
        write: (state) => navigation.updateCurrentEntry({ state }),
      }
    : { read: () => history.state, write: (state) => history.replaceState(state, "") };

  function remember(form) {
    if (!keyed().includes(form)) return;
    const fields = kept(form).filter((field) => !isBox(field) || field.checked);
    const sent = {
      place: keyed().indexOf(form),
      action: form.getAttribute("action"),
      values: fields.map(({ name, value }) => [name, value]),
    };
    // A page that answered a POST becomes an ordinary one, which Back can open with no resend.
    if (page.method === "POST") history.replaceState(history.state, "");
    entry.write({ sent });
  }

  addEventListener("pageshow", ({ persisted }) => {
    const sent = entry.read()?.sent;
    const [visit] = performance.getEntriesByType("navigation");
    if (!sent || persisted) return;
    if (visit?.type !== "back_forward") return entry.write(null);
    const form = keyed()[sent.place];
    if (!form || form.getAttribute("action") !== sent.action) return;
    const values = new Map();
    for (const [name, value] of sent.values) values.set(name, [...(values.get(name) ?? []), value]);
    form.dispatchEvent(new CustomEvent("restoring", { detail: values }));
    for (const field of kept(form)) {
      const own = values.get(field.name) ?? [];
      if (isBox(field)) field.checked = own.includes(field.value);
      else if (own.length) field.value = own.shift();
    }
    form.dispatchEvent(new Event("input", { bubbles: true }));
  });

  // A link that would leave edits behind presses the button that saves them and leads on.
  document.addEventListener("input", ({ target }) => {
    const form = target.closest("form");
    if (form?.querySelector("[data-save-first]")) form.dataset.edited = "";
  });
  document.addEventListener("click", (event) => {
    const link = event.target.closest("[data-edited] a[data-save-first]");
    if (!link) return;
    event.preventDefault();
    document.querySelector(link.dataset.saveFirst).click();
  });

  document.addEventListener("submit", (event) => {
    const form = event.target;
    const method = event.submitter?.getAttribute("formmethod") ?? form.getAttribute("method");
    if (event.defaultPrevented || method?.toLowerCase() !== "post") return;
    refreshToken(form);
    remember(form);
    if ("cleared" in form.dataset || "sendAtOnce" in form.dataset || !form.requestSubmit) return;
    event.preventDefault();
    if (!form.hasAttribute("aria-busy")) checkThenSend(form, event.submitter);
  });
})();
