// Saves a chart as an SVG file, by measuring what the browser has drawn.

import { el, saveFile } from "./dom.js";

const SVG_MARGIN = 12;

function svgElement(name, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, typeof value === "number" ? +value.toFixed(2) : value);
  element.append(...children);
  return element;
}

/** The lines that a text has been broken into, each with its box. */
function drawnLines(node) {
  const [lines, range] = [[], document.createRange()];
  for (const word of node.data.matchAll(/\S+\s*/g)) {
    range.setStart(node, word.index);
    range.setEnd(node, word.index + word[0].length);
    const [box] = range.getClientRects();
    if (box && lines.at(-1)?.box.top === box.top) lines.at(-1).text += word[0];
    else if (box) lines.push({ box, text: word[0] });
  }
  return lines;
}

function asSvg(card) {
  const frame = card.getBoundingClientRect();
  const placed = (box) => ({ x: box.left - frame.left, y: box.top - frame.top, width: box.width, height: box.height });
  const shapes = [...card.querySelectorAll(".track, .stack, i")].map((shape) => {
    const { backgroundColor: fill, opacity } = getComputedStyle(shape);
    return svgElement("rect", { ...placed(shape.getBoundingClientRect()), fill, opacity });
  });
  const rules = [...card.querySelectorAll(".plot")].map((plot) => {
    const { x, y, width, height } = placed(plot.getBoundingClientRect());
    const diagonal = plot.matches(".squares") ? ` M${x} ${y}V${y + height}L${x + width} ${y}` : "";
    return svgElement("path", { d: `M${x} ${y + height}h${width}${diagonal}`, fill: "none", stroke: getComputedStyle(plot).borderBottomColor });
  });
  const texts = [];
  for (const walker = document.createTreeWalker(card, NodeFilter.SHOW_TEXT); walker.nextNode(); ) {
    const { parentElement: parent } = walker.currentNode;
    const style = getComputedStyle(parent);
    const font = { fill: style.color, "font-family": style.fontFamily, "font-size": style.fontSize, "font-weight": style.fontWeight };
    for (const { box, text } of parent.closest(".controls") ? [] : drawnLines(walker.currentNode)) {
      const { x, y, height } = placed(box);
      texts.push(svgElement("text", { x, y: y + height / 2, "dominant-baseline": "central", ...font }, text));
    }
  }
  const size = { width: frame.width + SVG_MARGIN, height: frame.height };
  const background = svgElement("rect", { ...size, fill: getComputedStyle(card).backgroundColor });
  const svg = svgElement("svg", { ...size, viewBox: `0 0 ${size.width} ${size.height}` }, background, ...rules, ...shapes, ...texts);
  return new XMLSerializer().serializeToString(svg);
}

/** Gives a button to each card below `root` that holds a chart. */
export function offerSvg(root) {
  for (const card of root.querySelectorAll(".card:has(.chart, .track, .funnel, .stack)")) {
    const title = card.querySelector("h2, h3").textContent;
    const onclick = () => saveFile(`${title.toLowerCase().match(/\w+/g).join("-")}.svg`, "image/svg+xml", asSvg(card));
    card.prepend(el("button.save.controls", { onclick, "aria-label": `Save as SVG: ${title}` }, "Save SVG"));
  }
  return root;
}
