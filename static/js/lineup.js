// Choosing fighters: a row is redrawn when its fighter changes, and that wipes nothing typed since.
(() => {
  const VALUE_ATTRIBUTES = new Set(["value", "checked", "selected"]);
  // The fields edited since the request whose answer is on its way.
  const edited = new Set();

  Idiomorph.defaults.callbacks.beforeAttributeUpdated = (attribute, node, change) => {
    if (attribute === "open") return change !== "remove";
    const field = node.closest("select") ?? node;
    return !(VALUE_ATTRIBUTES.has(attribute) && edited.has(field.name));
  };

  document.addEventListener("htmx:beforeSend", ({ target }) => {
    if (target.closest("#rows")) edited.clear();
  });

  document.addEventListener("input", ({ target }) => {
    edited.add(target.name);
    if (target.matches(".row-who select")) htmx.trigger("#rows", "redraw");
  });
})();
