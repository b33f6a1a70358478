// Holds the scenario, and sends each change to it in turn. A change that can't be delivered waits until it can.

/** The scenario, and the entry of the menu that it came from. It is replaced, and never changed. */
let work = null;
let isSound = false;
let queue = Promise.resolve();
let waiting = 0;

function refusal(words) {
  return { problems: [{ words, plainly: words }] };
}

/** Gives the reply, however long that takes; or nothing once the signal says to give up. */
async function request(action, signal) {
  for (;;) {
    const reply = await carry(JSON.stringify({ own, action }), signal);
    if (signal?.aborted) return null;
    byId("offline").hidden = reply !== null;
    if (reply) return reply;
    await new Promise((resume) => setTimeout(resume, 500));
  }
}

/**
 * `action` is called when the change's turn comes. `step` names the change for undo, where a run of one name is one
 * step; with none, it can't be undone. With an `entry` of the menu, it opens another scenario.
 */
function change(action, { step, entry } = {}) {
  outdate();
  notify("");
  waiting += 1;
  queue = queue.then(async () => {
    try {
      let reply = await request(action());
      if (reply.draft) {
        advance({ draft: reply.draft, entry: entry ?? work?.entry ?? "" }, step, entry !== undefined);
      } else {
        notify(reply.problems[0].plainly);
        reply = await request(work ? { edit: { draft: work.draft } } : { open: { name: firstEntry() } });
        work ??= reply.draft && { draft: reply.draft, entry: firstEntry() };
      }
      if (waiting === 1) show(reply);
    } finally {
      waiting -= 1;
    }
    ask();
  }).catch(reportError);
}

function edit(made, step = Symbol()) {
  change(() => ({ edit: { draft: work.draft, edit: made } }), { step });
}

function firstEntry() {
  return byId("open").querySelector("optgroup option").value;
}

/** The work last done under each entry of the menu. */
const left = new Map();

function open(entry, isAfresh) {
  const action = () => {
    if (work) left.set(work.entry, work.draft);
    return { open: isAfresh ? { name: entry } : { name: entry, resumed: left.get(entry), from: work?.draft } };
  };
  change(action, { step: Symbol(), entry });
}

/** Goes to some earlier work, which `pick` gives when its turn comes. */
function revisit(pick) {
  if (document.activeElement?.matches("input, textarea")) document.activeElement.blur();
  change(() => {
    if (work) left.set(work.entry, work.draft);
    work = pick() ?? work;
    return { edit: { draft: work.draft } };
  });
}

function show({ form, attempt, title, problems }) {
  const menu = byId("open");
  menu.value = work?.entry;
  if (menu.selectedIndex < 1) menu.value = attempt ?? "";
  if (menu.selectedIndex < 1) menu.value = "";
  if (title) document.title = `${title} · craftodds`;
  isSound = problems.length === 0;
  showForm(form, attempt);
  showText();
  showProblems(problems);
}
