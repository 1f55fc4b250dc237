// Everything that users or nodes name reaches the page through here, as text and never as markup.

export const byId = (id) => document.getElementById(id);

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name === "onclick") node.addEventListener("click", value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

export const html = (tag, attributes = {}, ...children) =>
  fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Leaves unchanged text alone, or a screen reader would say it again. */
export function write(id, text) {
  if (byId(id).textContent !== text) byId(id).textContent = text;
}

/** A line of advice. `kind` is "good", "problem" or "". */
export function advise(id, text, kind = "") {
  write(id, text);
  byId(id).dataset.kind = kind;
}

export const spoken = (name) => name.replaceAll("_", " ");
export const percent = (share) => `${Math.round(100 * share)}%`;
export const points = (list) => list.map((point) => point.join(",")).join(" ");
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
