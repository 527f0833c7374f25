// The handle between two panes, which a pointer or the arrow keys move.

import { el } from "../kit/dom.js";

const KEY_STEP_PX = 32;
const SMALLEST_PANE_PX = 90;

const AXES = {
  vertical: { size: "offsetWidth", pointer: "clientX", keys: { ArrowLeft: -1, ArrowRight: 1 } },
  horizontal: { size: "offsetHeight", pointer: "clientY", keys: { ArrowUp: -1, ArrowDown: 1 } },
};

/** It shares out the room of the flex items on its two sides. `orientation` is that of its own line. */
export function divider(orientation, label) {
  const { size, pointer, keys } = AXES[orientation];
  const handle = el("div.divider.controls", { role: "separator", tabindex: 0, "aria-orientation": orientation, "aria-label": label, "aria-valuenow": 50 });

  function move(distance) {
    const panes = [...handle.parentElement.children].filter((child) => !child.matches(".divider"));
    const sizes = new Map(panes.map((pane) => [pane, pane[size]]));
    const [before, after] = [handle.previousElementSibling, handle.nextElementSibling];
    const room = sizes.get(before) + sizes.get(after);
    const first = Math.max(SMALLEST_PANE_PX, Math.min(sizes.get(before) + distance, room - SMALLEST_PANE_PX));
    sizes.set(before, first).set(after, room - first);
    sizes.forEach((share, pane) => (pane.style.flex = `${share} 1 0`));
    handle.setAttribute("aria-valuenow", Math.round((100 * first) / room));
  }

  handle.addEventListener("pointerdown", (event) => {
    event.preventDefault();
    handle.setPointerCapture(event.pointerId);
  });
  handle.addEventListener("pointermove", (event) => {
    if (!handle.hasPointerCapture(event.pointerId)) return;
    const box = handle.getBoundingClientRect();
    move(event[pointer] - { clientX: box.left + box.width / 2, clientY: box.top + box.height / 2 }[pointer]);
  });
  handle.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.altKey) return;
    event.preventDefault();
    move(keys[event.key] * KEY_STEP_PX);
  });
  return handle;
}
