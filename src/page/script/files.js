// The user's own files, which the browser keeps, and downloads.

const STORE = "craftodds.files";

/** Texts by their files' names. */
let own = {};

function readOwn() {
  try {
    own = JSON.parse(localStorage.getItem(STORE)) ?? {};
  } catch {
    // A browser that keeps nothing says so when a file is added.
  }
}

async function showMenu() {
  const { options, problems } = await request("menu");
  if (problems) notify(problems[0].plainly);
  else byId("open").innerHTML = options;
  const item = (name) =>
    element("li", element("span", name), button(() => save(name, own[name]), "Download"), button(() => forget(name), "Forget"));
  byId("own").replaceChildren(...Object.keys(own).sort().map(item));
  byId("own").parentNode.hidden = !byId("own").hasChildNodes();
}

/** Adds texts, or with `undefined` removes them. Gives whether they will outlast the page. */
function store(texts) {
  own = JSON.parse(JSON.stringify({ ...own, ...texts }));
  try {
    localStorage.setItem(STORE, JSON.stringify(own));
    return true;
  } catch {
    return false;
  }
}

/** Keeps files, and then opens one or takes the crafter from one. */
async function keep(texts, { open: entry, character }) {
  const replaced = Object.keys(texts).filter((name) => Object.hasOwn(own, name) && own[name] !== texts[name]);
  if (replaced.length && !confirm(`Replace the ${replaced.join(" and ")} that this browser keeps?`)) return;
  const isStored = store(texts);
  await showMenu();
  if (entry) open(entry, true);
  else edit("renew");
  if (!entry && character && !byId("form").inert) edit({ character });
  if (!isStored) notify("This browser won't keep your files after the page is closed.");
}

async function forget(name) {
  if (!confirm(`Forget ${name}?`)) return;
  store({ [name]: undefined });
  await showMenu();
  revisit(() => work);
}

async function openFiles(files) {
  const large = [...files].find((file) => file.size > 2 ** 20);
  if (large) return notify(`${large.name} is too large to be a scenario.`);
  const read = async (file) => [file.name, [...new Uint8Array(await file.arrayBuffer())]];
  const reply = await request({ import: await Promise.all([...files].map(read)) });
  if (reply.problems) notify(`${reply.problems[0].file ?? "A file"}: ${reply.problems[0].plainly}`);
  else await keep(reply.texts, reply);
}

/** Gives a file made from the scenario. If it can't be made, that is said apart from the answer. */
async function fileOf(want) {
  await queue;
  const reply = await request({ answer: { draft: work.draft, want } });
  if (!reply.problems) return reply;
  notify(`That file can't be made. ${reply.problems[0].plainly}`);
}

async function keepCharacter() {
  const name = prompt("The character's name")?.trim();
  const file = name && (await fileOf({ character: name }));
  if (file) await keep({ [file.name]: file.text }, { character: `my files/${file.name}` });
}

function save(name, text) {
  const link = Object.assign(element("a"), { href: URL.createObjectURL(new Blob([text])), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

async function download(control) {
  control.disabled = true;
  const file = await fileOf(control.dataset.download);
  control.disabled = false;
  if (file) save(file.name, file.text);
}

function watchFiles() {
  // Another tab may have kept a file.
  window.onstorage = () => (readOwn(), showMenu().then(() => (byId("open").value = work?.entry)));
  byId("picker").onchange = ({ target }) => openFiles(target.files).then(() => (target.value = ""));
  document.ondragover = (event) => void (event.dataTransfer.types.includes("Files") && event.preventDefault());
  document.ondrop = (event) => {
    if (!event.dataTransfer.files.length) return;
    event.preventDefault();
    openFiles(event.dataTransfer.files);
  };
}
