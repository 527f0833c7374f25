// Builds elements. Text only ever enters the page as a text node, so nothing in a corpus can become markup.

// Characters that show as nothing, or that reverse the text around them.
const STEERING = /[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Text with a visible sign in place of each character that would hide or steer it. */
export function inert(text) {
  return String(text).replaceAll("\r\n", "\n").replace(STEERING, "\ufffd");
}

/** Nested lists of children as one flat list, without `null`, `undefined` and `false`. */
export function nodes(children) {
  const present = [children].flat(Infinity).filter((child) => child != null && child !== false);
  return present.map((child) => (child instanceof Node ? child : inert(child)));
}

/** An element such as `el("a.chip", { href }, "text")`. The attributes may be left out. */
export function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") element.style.cssText = value;
    else element.setAttribute(name, value === true ? "" : inert(value));
  }
  for (const child of nodes(children)) element.append(child);
  return element;
}

export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
}

/** A link, or plain content where there is nowhere to go. */
export function link(href, ...children) {
  return href ? el("a", { href }, children) : el("span", children);
}

/** A sentence in which `backticks` mark code. */
export function prose(text) {
  return (text ?? "").split("`").map((part, at) => (at % 2 ? el("code", part) : part));
}

export function joined(items, separator) {
  return nodes(items).flatMap((item, at) => (at ? [separator, item] : [item]));
}

/** A menu of `[value, label]` choices. A choice `{ group, choices }` is a heading over further ones. */
export function menu(attributes, choices, chosen) {
  const option = (choice) => {
    if (choice.group) return el("optgroup", { label: choice.group }, choice.choices.map(option));
    const [value, label] = choice;
    return el("option", { value, selected: value === chosen }, label);
  };
  return el("select", attributes, choices.map(option));
}

/** Hands a text to the browser's downloads. */
export function saveFile(name, type, text) {
  el("a", { href: URL.createObjectURL(new Blob([text], { type })), download: name }).click();
}
