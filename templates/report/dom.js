"use strict";

const byId = (id) => document.getElementById(id);
const number = (count) => count.toLocaleString("en");
const plural = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
const unique = (values) => [...new Set(values)];

/** Strings become text nodes, never markup. Empty children are left out. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  for (const child of children.flat()) {
    if (child) node.append(child);
  }
  return node;
}

function button(className, label, press) {
  const node = element("button", className, label);
  node.type = "button";
  node.addEventListener("click", press);
  return node;
}

/** Maps each key to its items. An item may have several keys. */
function groupBy(items, keysOf) {
  const groups = new Map();
  for (const item of items) {
    for (const key of keysOf(item)) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(item);
    }
  }
  return groups;
}

/** Fills `holder` a page at a time. Returns it wrapped, and a way to reach a given item. */
function paged(holder, items, draw, size) {
  let drawn = 0;
  const more = button("more", "", showMore);

  // Pages grow, so that the end of any list is a few presses away.
  const nextPage = () => items.slice(drawn, drawn + Math.max(size, 4 * drawn));

  function reach(index) {
    while (drawn <= index && drawn < items.length) {
      for (const item of nextPage()) {
        holder.append(draw(item));
        drawn++;
      }
    }
    const [next, left] = [nextPage().length, items.length - drawn];
    more.hidden = !left;
    more.textContent =
      next < left ? `Show ${number(next)} more of ${number(left)}` : `Show ${number(left)} more`;
  }

  function showMore() {
    const last = holder.lastElementChild;
    reach(drawn);
    moveFocus(last.nextElementSibling);
  }

  reach(0);
  return { node: element("div", "", holder, more), reach };
}

function pagedList(className, items, content, size) {
  const draw = (item) => element("li", "", content(item));
  return paged(element("ul", className), items, draw, size).node;
}

/** Lets the keyboard go on from a node, without making that a stop for Tab. */
function moveFocus(node) {
  if (!node.hasAttribute("tabindex")) node.tabIndex = -1;
  node.focus();
}

/** A disclosure whose content is built when it first opens. */
function fold(className, title, build, open = false) {
  const node = element("details", className, element("summary", "", title));
  function fill() {
    if (node.children.length === 1) node.append(element("div", "", build()));
  }
  node.addEventListener("toggle", fill);
  node.open = open;
  if (open) fill();
  return node;
}

/** Text to paste elsewhere. It is selected too, since a page may be denied the clipboard. */
function copyable(label, text) {
  const code = element("code", "", text);
  const copy = button("", `Copy ${label}`, () => {
    getSelection().selectAllChildren(code);
    navigator.clipboard?.writeText(text).then(
      () => (copy.textContent = "Copied"),
      () => (copy.textContent = "Selected"),
    );
  });
  return element("p", "copyable", code, copy);
}

function markCurrent(node, isCurrent) {
  if (isCurrent) node.setAttribute("aria-current", "true");
  else node.removeAttribute("aria-current");
}
