// Draws the view that the address names, and again whenever the address changes.

import { pairView, symbolView } from "./pair/page.js";
import { address, currentPlace } from "./data/address.js";
import { embeddedSource, servedSource } from "./data/source.js";
import { notice, tabs } from "./kit/cards.js";
import { el, fill, inert, prose } from "./kit/dom.js";
import { overviewView } from "./overview/overview.js";
import { groupView } from "./records/group.js";
import { LISTS, listView } from "./records/list.js";
import { rowView } from "./records/row.js";

/** A view takes the source, the place and what its pattern captured. It gives a `title` and `content`, and may give
 * `settled`, a promise of the content that comes later, and `update`, which takes a change of its parameters. */
const ROUTES = [
  { pattern: /^$/, view: overviewView },
  { pattern: new RegExp(`^(?:${Object.keys(LISTS).join("|")})$`), view: listView },
  { pattern: /^row\/(\d+)$/, view: rowView },
  { pattern: /^pair\/(\d+)\/(\d+)$/, view: pairView },
  { pattern: /^symbol\/(\d+)$/, view: symbolView },
  { pattern: /^group\/(rows|pairs)\/(\d+)$/, view: groupView },
];

const MAIN_TABS = [
  { label: "Overview", path: "", holds: /^$/ },
  { label: "Rows", path: "rows", holds: /^(rows$|row\/)/ },
  { label: "Pairs", path: "pairs", holds: /^pair/ },
  { label: "Verdicts", path: "verdicts", holds: /^verdicts/, needs: "verdicts" },
  { label: "Findings", path: "findings", holds: /^findings/ },
  { label: "Duplicates", path: "row-groups", holds: /group/ },
  { label: "Opcodes", path: "opcodes", holds: /^(opcodes|alignments)/ },
];

async function viewAt(source, place) {
  try {
    const route = ROUTES.find(({ pattern }) => pattern.test(place.path));
    if (!route) throw new Error("There is no page at this address.");
    return await route.view(source, place, ...place.path.match(route.pattern).slice(1));
  } catch (error) {
    return { title: "Not here", content: [el("h1", "Not here"), notice(prose(error.message))] };
  }
}

function mainTabs(about, place) {
  const tab = ({ label, path, holds }) => ({ label, href: address(path), isCurrent: holds.test(place.path) });
  return tabs("Main", MAIN_TABS.filter(({ needs }) => !needs || about.lists[needs]).map(tab));
}

function kernelSearch() {
  const onkeydown = ({ key, target }) => {
    if (key !== "Enter") return;
    location.hash = address("pairs", { q: target.value || null });
    target.value = "";
  };
  return el("input", { type: "search", id: "find", placeholder: "Find a kernel  /", "aria-label": "Find a kernel", onkeydown });
}

function focusSearchOnSlash(event) {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, select")) return;
  event.preventDefault();
  (document.getElementById("search") ?? document.getElementById("find")).focus();
}

/** Keeps the focus on the same control while a view redraws it. */
async function updateInPlace(main, view, place) {
  const stop = document.activeElement.dataset.stop;
  await view.update(place);
  if (document.activeElement !== document.body) return;
  const again = [...main.querySelectorAll("[data-stop]")].find((control) => control.dataset.stop === stop);
  const isPaging = again?.closest(".pager");
  (again ?? main).focus({ preventScroll: true });
  if (isPaging) scrollTo(0, 0);
}

/** Brings the innermost element that the address points at into view. */
function showTarget(main) {
  const target = [...main.querySelectorAll("[data-target]")].at(-1);
  target?.scrollIntoView({ block: target.matches(".card, .fold") ? "start" : "center" });
}

export function start(data) {
  const source = data.packs ? embeddedSource(data) : servedSource(data);
  const { about } = source;
  const [navigation, main] = [el("div.navigation"), el("main", { tabindex: -1 })];
  const skip = el("button.skip", { onclick: () => main.focus() }, "Skip to the content");
  const header = el("header.controls", skip, el("a.brand", { href: address("") }, "warpwave"), navigation, kernelSearch());
  const footer = el("footer.note", prose(`warpwave ${about.figures.tool_version} · ${about.holds}`));
  fill(document.body, header, about.notices.map((text) => el("div.banner", notice(prose(text)))), main, footer);

  // The browser cannot restore a scroll position in a page that is not drawn yet, so that is done here.
  const scrolls = new Map();
  let [shown, latest, followedLink] = [{}, null, false];

  async function show() {
    const place = (latest = currentPlace());
    const scroll = followedLink ? undefined : scrolls.get(location.hash);
    followedLink = false;
    main.setAttribute("aria-busy", "true");
    if (shown.path === place.path && shown.view.update) {
      await updateInPlace(main, shown.view, place);
    } else {
      const view = await viewAt(source, place);
      if (place !== latest) return;
      fill(navigation, mainTabs(about, place));
      fill(main, view.content);
      main.dataset.view = place.path.split("/")[0];
      document.title = inert(`${view.title} · ${about.corpus}`);
      if (shown.view) main.focus({ preventScroll: true });
      shown = { path: place.path, view };
      scrollTo(0, scroll ?? 0);
      await view.settled;
      if (place !== latest) return;
      if (scroll == null) showTarget(main);
      else scrollTo(0, scroll);
    }
    if (place === latest) main.removeAttribute("aria-busy");
  }

  history.scrollRestoration = "manual";
  addEventListener("click", (event) => {
    const href = event.target.closest("a")?.getAttribute("href");
    followedLink = Boolean(href) && href !== location.hash;
  });
  addEventListener("hashchange", (event) => {
    scrolls.set(new URL(event.oldURL).hash, scrollY);
    show();
  });
  addEventListener("keydown", focusSearchOnSlash);
  show();
}
