// Puts the page together: the claim, its instances, and the views of the chosen one.

import {
  counted,
  data,
  fill,
  focusOn,
  h,
  instanceName,
  onKeys,
  other,
  remedy,
  unbroken,
} from "./dom.js";
import { gridView, VERDICTS } from "./grid.js";
import { lineView } from "./line.js";
import { playView, startOf } from "./play.js";
import { treeView } from "./tree.js";

function themeButton() {
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement;
  const click = () => {
    const now = root.style.colorScheme || (dark.matches ? "dark" : "light");
    root.style.colorScheme = now === "dark" ? "light" : "dark";
  };
  return h("button.theme", { click, title: "Light or dark", "aria-label": "Light or dark" }, "◐");
}

function claimHeader() {
  const { claim } = data;
  const declared = claim.verdict === "refuted" ? ", as declared" : ", though declared false";
  const remark = claim.declaredFalse && claim.verdict !== "unknown" ? declared : "";
  return h(
    "header",
    {},
    h(
      "div.bar-title",
      {},
      h("p.place", {}, `Winproof · ${claim.place} · ${claim.name}`),
      themeButton(),
    ),
    h("h1", {}, claim.title || claim.name),
    h("code.statement", {}, claim.statement),
    h(
      "p.summary",
      {},
      h(`span.verdict.${claim.verdict}`, {}, claim.verdict + remark),
      unbroken(claim.summary.join(" · ").replaceAll("<=", "≤")),
    ),
  );
}

/** What the page lacks of an instance, if anything. @param {Instance} instance */
function lack(instance) {
  const { verdict, play } = instance;
  if (verdict === "error") return [`This instance has an error: ${instance.message}`];
  if (!data.claim.playable) return ["This claim states a fact, so there is no game to play."];
  if (verdict === "unchecked")
    return ["This instance was not checked in time. ", ...remedy(instance)];
  if (!play) return ["The page had no room for the play of this instance. ", ...remedy(instance)];
  const cut = `The page holds only the first ${counted(play.positions, "position")} of this instance. `;
  return play.complete ? null : [cut, ...remedy(instance)];
}

/** Tabs, each of whose views is made when it is first shown. @param {Map<string, () => HTMLElement>} makers */
function tabbed(makers) {
  /** @type {Map<string, HTMLElement>} */
  const views = new Map();
  const panel = h("div", { role: "tabpanel" });
  const tabs = [...makers.keys()].map((name) =>
    h("button", { role: "tab", click: () => show(name) }, name),
  );
  /** @param {string} name @param {HTMLElement} [fresh] A view to replace the one that is there. */
  function show(name, fresh) {
    const view = fresh ?? views.get(name) ?? makers.get(name)?.() ?? h("div");
    views.set(name, view);
    panel.setAttribute("aria-label", name);
    fill(panel, view);
    for (const tab of tabs) {
      tab.setAttribute("aria-selected", String(tab.textContent === name));
      tab.tabIndex = tab.textContent === name ? 0 : -1;
    }
  }
  const list = h("div.tabs", { role: "tablist" }, tabs);
  const turn = (/** @type {HTMLElement} */ from, /** @type {number} */ by) => {
    const tab = tabs[(tabs.indexOf(from) + by + tabs.length) % tabs.length];
    tab.click();
    tab.focus();
  };
  onKeys(list, { ArrowLeft: (from) => turn(from, -1), ArrowRight: (from) => turn(from, 1) });
  tabs[0]?.click();
  return { list, panel, show };
}

/** @param {Instance} instance */
function instanceCard(instance) {
  const { line, play } = instance;
  /** @type {Map<string, () => HTMLElement>} */
  const makers = new Map();
  if (line) makers.set("Counterexample", () => lineView(line));
  if (play) {
    const playFrom = (/** @type {Moment[]} */ history) => {
      tabs.show("Play", playView(instance, play, history));
      focusOn(
        tabs.panel.querySelector(".controls button:enabled") ??
          tabs.list.querySelector('[tabindex="0"]'),
      );
    };
    makers.set("Play", () => playView(instance, play, [startOf(play)]));
    makers.set("Game tree", () => treeView(play, playFrom));
  }
  const tabs = tabbed(makers);
  const [mark, words] = VERDICTS[instance.verdict];
  const sides =
    play && `${data.claim.strategy ?? "The solver"} is ${play.host}; you are ${other(play.host)}`;
  const missing = lack(instance);
  const title = h(
    "h2",
    {},
    instanceName(instance) || (data.claim.playable ? "The game" : "The statement"),
    h(`span.key.${instance.verdict}`, {}, `${mark} ${words}`),
  );
  return [
    h("div.bar-title", {}, title, sides && h("p.quiet", {}, sides)),
    missing && h("p.notice.lack", {}, missing),
    ...(makers.size > 0 ? [tabs.list, tabs.panel] : []),
  ];
}

function start() {
  const card = h("section.card.chosen", { "aria-label": "The chosen instance" });
  const open = (/** @type {number} */ at) => {
    grid.select(at);
    fill(card, instanceCard(data.instances[at]));
  };
  const grid = gridView(open);
  const some = data.instances.length > 0;
  document.body.append(
    claimHeader(),
    h("main", {}, some && data.claim.variables.length > 0 && grid.element, some && card),
  );
  if (some) open(data.opening);
}

start();
