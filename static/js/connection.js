// When the network, the sign-in or the server fails, say so and leave the page as it was typed.
(() => {
  const CHECK_TIMEOUT = 15000;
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

  // Signing in again replaces the token, so it is read from the cookie at the last moment.
  const csrfToken = () => document.cookie.match(/(?:^|; )csrftoken=(\w+)/)?.[1];

  function refreshToken(form) {
    const field = form.elements.csrfmiddlewaretoken;
    if (field && csrfToken()) field.value = csrfToken();
  }

  // Requests made by htmx

  function explain(xhr) {
    if (xhr.status === 401) return words.signedOut;
    if (xhr.status === 413) return words.tooLarge;
    const ours = xhr.getResponseHeader("Content-Type")?.startsWith("text/plain");
    return (ours && xhr.responseText) || words.failed;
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

  document.addEventListener("submit", (event) => {
    const form = event.target;
    const method = event.submitter?.getAttribute("formmethod") ?? form.getAttribute("method");
    if (event.defaultPrevented || method?.toLowerCase() !== "post") return;
    refreshToken(form);
    if ("cleared" in form.dataset || "sendAtOnce" in form.dataset || !form.requestSubmit) return;
    event.preventDefault();
    if (!form.hasAttribute("aria-busy")) checkThenSend(form, event.submitter);
  });
})();
