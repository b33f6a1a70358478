// Small tools for the document. No file of this script works out a rule or a statistic.

function byId(id) {
  return document.getElementById(id);
}

function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

function button(onclick, ...children) {
  return Object.assign(element("button", ...children), { type: "button", onclick });
}

/** Shows which of a group of buttons is in force. */
function press(attribute, value) {
  for (const each of document.querySelectorAll(`[${attribute}]`)) {
    each.setAttribute("aria-pressed", each.getAttribute(attribute) === value);
  }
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

/** Says something apart from the answer, until the next change. */
function notify(words) {
  byId("notice").textContent = words;
}
