// Joins the parts. The transport, which comes last, defines `carry` and calls this.

async function start() {
  const actions = {
    afresh: () => open(byId("open").value || firstEntry(), true),
    pick: () => byId("picker").click(),
    keep: keepCharacter,
    renew: () => edit("renew"),
    roll: () => roll(),
    help: () => (setTab("help"), byId("results").scrollIntoView()),
    pin,
    cancel,
  };
  document.onclick = ({ target }) => {
    const { view, tab: wanted, download: file, do: action } = target.dataset;
    if (view) setView(view);
    if (wanted) setTab(wanted);
    if (file) download(target);
    if (action) actions[action]();
  };
  byId("open").onchange = ({ target }) => open(target.value);
  for (const watch of [watchEditors, watchAnswers, watchFiles, watchHistory, readOwn]) watch();
  await showMenu();
  readAddress();
}
