// Asks for the odds, the advice, the help or a roll, and shows it.

let tab = "odds";
let pinned = null;
let asking = new AbortController();
/** The scenario's text when the roll that is shown was made, and that roll in a sentence. */
let rolled = null;
/** The headings of the folds that the user has opened. */
const unfolded = new Set();

/** What is shown is no longer the answer to what is typed. */
function outdate() {
  asking.abort();
  byId("answer").setAttribute("aria-busy", "true");
  byId("sentence").textContent = "Working…";
}

function settle(html, glance) {
  const answer = byId("answer");
  answer.innerHTML = html;
  for (const summary of answer.querySelectorAll("summary")) summary.parentNode.open = unfolded.has(summary.textContent);
  answer.setAttribute("aria-busy", "false");
  byId("sentence").textContent = glance;
}

/** Gives the answer, or nothing if it has been refused or is no longer wanted. */
async function answerTo(want) {
  outdate();
  const { signal } = (asking = new AbortController());
  const reply = await request({ answer: { draft: work.draft, want } }, signal);
  if (reply && isSound) showProblems(reply.problems ?? []);
  return reply?.problems ? null : reply;
}

async function ask() {
  if (waiting || !work) return;
  byId("stale").hidden = !rolled || rolled.text === work.draft.text;
  if (!isSound && tab !== "help") return settle("", byId("problems").textContent);
  if (tab === "roll") return rolled ? settle("", rolled.glance) : roll();
  const reply = await answerTo(tab === "odds" ? { odds: pinned } : tab);
  if (reply) settle(reply.html, reply.glance);
}

async function roll(seed = Math.floor(Math.random() * 1e9)) {
  if (waiting || !isSound) return;
  const reply = await answerTo({ roll: seed });
  if (!reply) return;
  rolled = { text: work.draft.text, glance: reply.glance };
  byId("story").innerHTML = reply.html;
  byId("seed").value = seed;
  ask();
}

function setTab(wanted) {
  asking.abort();
  press("data-tab", (tab = wanted));
  byId("roll").hidden = tab !== "roll";
  ask();
}

async function pin() {
  await queue;
  pinned = pinned || !isSound ? null : work.draft;
  byId("pin").setAttribute("aria-pressed", pinned !== null);
  byId("pin").textContent = pinned ? "Unpin" : "Pin to compare";
  setTab("odds");
}

function cancel() {
  asking.abort();
  settle("", "Stopped.");
  byId("answer").append(element("p", "Stopped. ", button(ask, "Try again")));
}

function watchAnswers() {
  const note = ({ target }) => unfolded[target.open ? "add" : "delete"](target.firstChild.textContent);
  byId("answer").addEventListener("toggle", note, true);
  byId("glance").onclick = () => byId("results").scrollIntoView();
  byId("replay").onsubmit = (event) => {
    event.preventDefault();
    roll(Number(byId("seed").value));
  };
}
