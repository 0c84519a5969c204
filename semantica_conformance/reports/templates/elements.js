"use strict";

// Text from the data reaches the page only as text nodes and attribute values, never as markup.
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children.filter(Boolean));
  return element;
}

const html = (tag, attributes = {}, ...children) =>
  filled(document.createElement(tag), attributes, children);

const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const thousands = (count) => count.toLocaleString("en");

const plural = (count, noun) => `${thousands(count)} ${noun}${count === 1 ? "" : "s"}`;

// Shows the filters, and calls `apply(typed, statuses)` now and whenever they change. That returns
// how many of `total` are left, and its conditions in words. Returns a way to apply them again.
function watchFilters(total, apply) {
  const form = document.getElementById("filters");
  function update() {
    const boxes = [...form.querySelectorAll("[type=checkbox]")];
    const ticked = boxes.filter((box) => box.checked).map((box) => box.value);
    const [left, conditions] = apply(form.elements.search.value, new Set(ticked));
    const hidden = boxes.filter((box) => !box.checked).map((box) => box.nextSibling.data.trim());
    if (hidden.length) conditions.push(`not ${hidden.join(" or ")}`);
    form.elements.shown.value = conditions.length
      ? `Showing ${thousands(left)} of ${thousands(total)}: ${conditions.join("; ")}`
      : "";
  }
  form.addEventListener("input", update);
  form.addEventListener("submit", (event) => event.preventDefault());
  form.hidden = false;
  update();
  return update;
}

// In a notebook's frame, "#findings" would load the notebook's own address.
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || location.href.split("#")[0] !== "about:srcdoc") return;
  event.preventDefault();
  document.querySelector(link.getAttribute("href")).scrollIntoView();
});

// Paper cannot be unfolded.
const openedToPrint = [];
addEventListener("beforeprint", () => {
  openedToPrint.push(...document.querySelectorAll("details:not([open], .finding)"));
  for (const each of openedToPrint) each.open = true;
});
addEventListener("afterprint", () => {
  for (const each of openedToPrint.splice(0)) each.open = false;
});
