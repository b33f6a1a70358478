// Keeps earlier work within reach: undo and redo, the address, and the browser's Back.

const undone = [];
const done = [];
let lastStep = null;
let isPushOwed = false;
let addressTimer = null;

function advance(next, step, isOpened) {
  if (step && work && (isOpened || next.draft.text !== work.draft.text || step !== lastStep)) {
    if (step !== lastStep) done.push(work);
    undone.length = 0;
    isPushOwed ||= isOpened;
  }
  [work, lastStep] = [next, step];
  byId("undo").disabled = done.length === 0;
  byId("redo").disabled = undone.length === 0;
  writeAddress();
}

function travel(from, to) {
  revisit(() => {
    if (from.length) to.push(work);
    return from.pop();
  });
}

/** Safari refuses when it is asked too often, and is then asked again later. */
function writeAddress() {
  clearTimeout(addressTimer);
  const { text, folder, files, aside } = work.draft;
  const parts = new URLSearchParams({ text, folder, entry: work.entry });
  for (const [name, texts] of Object.entries({ files, aside })) {
    if (Object.keys(texts ?? {}).length) parts.set(name, JSON.stringify(texts));
  }
  try {
    history[isPushOwed ? "pushState" : "replaceState"](null, "", `#${parts}`);
    [isPushOwed, addressTimer] = [false, null];
  } catch {
    addressTimer = setTimeout(writeAddress, 1000);
  }
}

/** Opens what the address holds, or else the first entry of the menu. */
function readAddress() {
  const parts = new URLSearchParams(location.hash.slice(1));
  if (!parts.has("text")) return work ? writeAddress() : open(firstEntry());
  const texts = (name) => {
    try {
      return JSON.parse(parts.get(name) ?? "{}");
    } catch {
      return {};
    }
  };
  const draft = { text: parts.get("text"), folder: parts.get("folder") ?? "", files: texts("files"), aside: texts("aside") };
  isPushOwed = false;
  revisit(() => {
    if (work) done.push(work);
    return { draft, entry: parts.get("entry") ?? "" };
  });
}

function watchHistory() {
  window.onhashchange = readAddress;
  window.onbeforeunload = (event) => {
    if (waiting || addressTimer) event.preventDefault();
  };
  byId("undo").onclick = () => travel(done, undone);
  byId("redo").onclick = () => travel(undone, done);
  document.onkeydown = (event) => {
    const key = (event.ctrlKey || event.metaKey) && !event.target.matches("textarea") && event.key.toLowerCase();
    if (key !== "z" && key !== "y") return;
    event.preventDefault();
    byId(key === "y" || event.shiftKey ? "redo" : "undo").click();
  };
}
