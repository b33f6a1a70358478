// Sends the scenario's text to the server and shows what comes back. No rule or statistic is worked out here.

const byId = (id) => document.getElementById(id);
const [form, text, answer, glance] = ["form", "text", "answer", "glance"].map(byId);

let draft = null;
let pinned = null;
let want = "odds";
let isSound = false;
// Changes are applied one after another, each to the text that the last one left.
let queue = Promise.resolve();
let waiting = 0;
let asking = new AbortController();

/** Gives the response, or throws a list of problems. */
async function post(address, body, signal) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body), signal };
  const response = await fetch(address, request).catch(() => {
    throw [{ message: "craftodds can't be reached", remedy: "start it again with craftodds serve" }];
  });
  if (response.ok) return response;
  if (response.status === 413) throw [{ message: "this is past the page's size limit", remedy: "use craftodds run" }];
  throw await response.json().catch(() => [{ message: `the request was refused (${response.status})` }]);
}

/** Makes one element's children like another's, in place, so that focus and what is being typed stay. */
function morph(old, fresh) {
  [...fresh.childNodes].forEach((node, index) => {
    const was = old.childNodes[index];
    if (!was) return old.append(node.cloneNode(true));
    if (was.nodeName !== node.nodeName) return was.replaceWith(node.cloneNode(true));
    if (node.nodeType === Node.TEXT_NODE) return (was.data = node.data);
    for (const name of was.getAttributeNames()) if (name !== "open" && !node.hasAttribute(name)) was.removeAttribute(name);
    for (const { name, value } of node.attributes) if (was.getAttribute(name) !== value) was.setAttribute(name, value);
    morph(was, node);
    if (was.type === "checkbox") was.checked = node.checked;
    else if (was.matches("select") || (was.matches("input") && was !== document.activeElement)) was.value = node.value;
  });
  while (old.childNodes.length > fresh.childNodes.length) old.lastChild.remove();
}

function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

/** Text with what stands between backticks as code. */
const coded = (words) => words.split("`").map((part, index) => (index % 2 ? element("code", part) : part));

function mark(spans) {
  const parts = [];
  let at = 0;
  for (const [start, end] of spans.sort((a, b) => a[0] - b[0])) {
    if (start < at) continue;
    parts.push(text.value.slice(at, start), element("mark", text.value.slice(start, (at = Math.max(end, start + 1)))));
  }
  byId("marks").replaceChildren(...parts, text.value.slice(at) + "\n");
}

function showProblems(problems) {
  const item = ({ message, remedy, file, line, span }, withLine) => {
    const place = file ? `${file}, line ${line}: ` : withLine && line ? `Line ${line}: ` : "";
    const button = element("button", element("strong", place, ...coded(message)), ...(remedy ? [" — ", ...coded(remedy)] : []));
    button.type = "button";
    button.onclick = () => {
      const field = form.hidden ? null : form.querySelector("[aria-invalid]");
      if (field) return field.focus();
      if (!span) return;
      setView("text");
      text.focus();
      text.setSelectionRange(...span);
    };
    return element("li", button);
  };
  byId("problems").replaceChildren(...problems.map((problem) => item(problem, false)));
  byId("slips").replaceChildren(...problems.map((problem) => item(problem, true)));
  mark(problems.map((problem) => problem.span).filter(Boolean));
  if (problems.length) {
    answer.replaceChildren();
    answer.setAttribute("aria-busy", "false");
    glance.textContent = problems[0].message.replaceAll("`", "");
  }
}

/** What is shown is no longer the answer to what is typed. */
function outdate() {
  asking.abort();
  answer.setAttribute("aria-busy", "true");
  glance.textContent = "Working…";
}

async function ask() {
  if (waiting || !isSound) return;
  outdate();
  const { signal } = (asking = new AbortController());
  try {
    const html = await (await post("/answer", { draft, want, pinned }, signal)).text();
    if (signal.aborted) return;
    const opened = [...answer.querySelectorAll("details[open] > summary")].map((summary) => summary.textContent);
    answer.innerHTML = html;
    for (const summary of answer.querySelectorAll("summary")) summary.parentNode.open = opened.includes(summary.textContent);
    answer.setAttribute("aria-busy", "false");
    glance.textContent = answer.querySelector(".lead")?.textContent ?? "";
    showProblems([]);
  } catch (problems) {
    if (!signal.aborted) showProblems([problems].flat());
  }
}

/** `request` is called when the change's turn comes, and may give nothing to be passed over. */
function change(request) {
  outdate();
  waiting += 1;
  queue = queue.then(async () => {
    const body = request();
    const sent = body && post("/form", body).then((response) => response.json());
    const edited = await sent?.catch((problems) => ({ problems: [problems].flat() }));
    draft = edited?.draft ?? draft;
    if ((waiting -= 1) === 0 && edited) show(edited, body.open);
  });
}

function show(edited, opened) {
  if (draft) {
    if (document.activeElement !== text || opened) text.value = draft.text;
    history.replaceState(null, "", `#${new URLSearchParams(draft)}`);
  }
  if (edited.form) {
    const fresh = document.createElement("template");
    fresh.innerHTML = edited.form;
    if (opened) form.replaceChildren();
    morph(form, fresh.content);
    if (opened || form.dataset.attempt !== edited.attempt) byId("open").value = opened ?? edited.attempt;
    form.dataset.attempt = edited.attempt;
    document.title = `${edited.title} · craftodds`;
  } else if (edited.draft) {
    setView("text");
  }
  form.inert = !edited.form;
  isSound = edited.problems.length === 0;
  showProblems(edited.problems);
  ask();
}

const edit = (edit) => change(() => ({ draft, edit }));

function send(control) {
  if (control.id === "character") return edit({ character: control.value });
  const value = control.type === "checkbox" && !control.checked ? control.dataset.off : control.value;
  edit({ set: { path: control.name, value } });
}

function press(attribute, value) {
  for (const button of document.querySelectorAll(`[${attribute}]`)) {
    button.setAttribute("aria-pressed", button.getAttribute(attribute) === value);
  }
}

function setView(view) {
  form.hidden = view !== "form";
  byId("text-view").hidden = view !== "text";
  press("data-view", view);
}

function setWant(wanted) {
  press("data-want", (want = wanted));
  ask();
}

async function download(wanted, name) {
  try {
    await queue;
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await (await post("/answer", { draft, want: wanted })).blob());
    link.download = name;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } catch (problems) {
    showProblems([problems].flat());
  }
}

function restore() {
  const saved = new URLSearchParams(location.hash.slice(1));
  const restored = { text: saved.get("text"), folder: saved.get("folder") ?? "" };
  document.activeElement?.blur();
  change(() => (saved.has("text") ? { draft: restored } : { open: byId("open").value }));
}

form.onsubmit = (event) => event.preventDefault();
form.oninput = ({ target }) => target.matches("input") && send(target);
form.onchange = ({ target }) => target.matches("select") && send(target);
form.onkeydown = (event) => {
  const [{ target }, step] = [event, { ArrowUp: 1, ArrowDown: -1 }[event.key]];
  if (!step || target.role !== "spinbutton") return;
  event.preventDefault();
  const next = (parseInt(target.value || target.placeholder) || 0) + step;
  target.value = Math.min(Math.max(next, target.ariaValueMin), target.ariaValueMax);
  send(target);
};
text.oninput = () => {
  mark([]);
  // Only the last of several waiting changes need be sent, since each holds the whole text.
  change(() => (waiting === 1 ? { draft: { ...draft, text: text.value } } : null));
};
byId("open").onchange = ({ target: { value } }) => change(() => ({ open: value }));
byId("pin").onclick = async ({ target }) => {
  await queue;
  pinned = pinned || !isSound ? null : draft;
  target.setAttribute("aria-pressed", pinned !== null);
  target.textContent = pinned ? "Unpin" : "Pin to compare";
  setWant("odds");
};
glance.onclick = () => byId("results").scrollIntoView();
document.onclick = ({ target }) => {
  const { view, want: wanted, add, remove, download: file, name } = target.dataset;
  if (view) setView(view);
  if (wanted) setWant(wanted);
  if (add) edit({ add: { path: add } });
  if (file) download(file, name);
  if (remove) {
    target.closest("fieldset").querySelector("[data-add]").focus();
    edit({ set: { path: remove, value: null } });
  }
};
window.onhashchange = restore;
restore();
