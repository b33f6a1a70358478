// Shows what is wrong: beside the results, and in its place in the text.

/** Lays the text's lines under it, which numbers them, with these stretches marked. */
function mark(spans) {
  let start = 0;
  const lines = byId("text").value.split("\n").map((line) => {
    const span = spans.find(([from]) => from >= start && from <= start + line.length);
    const [from, to] = span?.map((at) => at - start) ?? [];
    start += line.length + 1;
    if (!span) return element("div", line);
    const end = Math.max(to, from + 1);
    return element("div", line.slice(0, from), element("mark", line.slice(from, end) || " "), line.slice(end));
  });
  byId("marks").replaceChildren(...lines);
}

/** Text with what stands between backticks as code. */
function coded(words) {
  return words.split("`").map((part, index) => (index % 2 ? element("code", part) : part));
}

function goTo({ control, span }) {
  const field = byId("form-view").hidden ? null : byId(control);
  if (field) {
    field.closest("details")?.setAttribute("open", "");
    return field.focus();
  }
  setView("text");
  if (!span) return;
  mark([span]);
  byId("text").focus({ preventScroll: true });
  byId("text").setSelectionRange(...span);
  byId("marks").querySelector("mark")?.scrollIntoView({ block: "center" });
}

function showProblems(problems) {
  const item = (problem, isPlain) => {
    const { words, plainly, file, line } = problem;
    const place = file ? `${file}, line ${line}: ` : line ? `Line ${line}: ` : "";
    return element("li", button(() => goTo(problem), ...(isPlain ? [plainly] : [place, ...coded(words)])));
  };
  byId("problems").replaceChildren(...problems.map((problem) => item(problem, problem.control)));
  byId("slips").replaceChildren(...problems.map((problem) => item(problem, false)));
  mark(problems.map((problem) => problem.span).filter(Boolean));
  if (problems.length) settle("", problems[0].plainly);
}
