// Marks the part of the report that fills most of the window, so that printing takes that scenario alone.
addEventListener("beforeprint", () => {
  const shown = (section) => {
    const { top, bottom } = section.getBoundingClientRect();
    return Math.min(bottom, innerHeight) - Math.max(top, 0);
  };
  const sections = [...document.querySelectorAll("main > section")];
  const inView = sections.reduce((most, section) => (shown(section) > shown(most) ? section : most));
  for (const section of sections) section.classList.toggle("in-view", section === inView);
});
