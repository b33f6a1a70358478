// The two ways to edit: the form, and the text.

function setView(view) {
  byId("form-view").hidden = view !== "form";
  byId("text-view").hidden = view !== "text";
  press("data-view", view);
}

function showForm(html, attempt) {
  const form = byId("form");
  form.inert = !html;
  byId("broken").hidden = !!html;
  if (!html) return form.hasChildNodes() || setView("text");
  if (form.dataset.attempt !== attempt) form.replaceChildren();
  form.dataset.attempt = attempt;
  morph(form, Object.assign(element("template"), { innerHTML: html }).content);
}

function showText() {
  if (document.activeElement !== byId("text") && work) byId("text").value = work.draft.text;
}

function send(control) {
  if (control.id === "character") return edit({ character: control.value });
  const value = control.type === "checkbox" && !control.checked ? control.dataset.off : control.value;
  edit({ set: { path: control.name, value } }, control.type === "text" ? control.name : Symbol());
}

function spin(event) {
  const [{ target }, step] = [event, { ArrowUp: 1, ArrowDown: -1 }[event.key]];
  if (!step || target.getAttribute("role") !== "spinbutton") return;
  event.preventDefault();
  const [least, most] = ["min", "max"].map((end) => target.getAttribute(`aria-value${end}`));
  target.value = Math.min(Math.max((parseInt(target.value || target.placeholder) || 0) + step, least), most);
  send(target);
}

function watchEditors() {
  const [form, text] = [byId("form"), byId("text")];
  form.onsubmit = (event) => event.preventDefault();
  form.oninput = ({ target }) => target.matches("input") && send(target);
  form.onchange = ({ target }) => target.matches("select") && send(target);
  form.onkeydown = spin;
  // A box that is left shows what is used, which may be a character's number and not a blank.
  form.addEventListener("focusout", ({ target }) => {
    if (target.type === "text" && !waiting) target.value = target.defaultValue;
  });
  form.onclick = ({ target, detail }) => {
    const { add, remove } = target.dataset;
    if (add) edit({ add });
    // The second click of two would fall on the next entry's button.
    if (!remove || detail > 1) return;
    target.closest("fieldset").focus();
    target.closest(".entry").parentNode.inert = true;
    edit({ remove });
  };
  text.oninput = () => {
    const typed = text.value;
    mark([]);
    change(() => ({ edit: { draft: { ...work.draft, text: typed } } }), { step: "text" });
  };
}
