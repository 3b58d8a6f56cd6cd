// Listens to the person: clicks, keys, forms and files.

import { fill, find } from "./fill.js";
import { act, enqueue, followAddress, jobs, queued, show, toggleHint, view } from "./game.js";
import { pause, post } from "./server.js";

/** @type {Record<string, [string, string]>} */
const KEYS = {
  ArrowLeft: ["step", "back"],
  ArrowRight: ["step", "on"],
  Home: ["go", "0"],
  End: ["go", "999999999"],
};
const TYPING = "select:focus, textarea:focus, input:focus:not([type=checkbox], [type=file])";

const newGame = find("#new form", HTMLFormElement);
let upload = new File([], "");

// Open one of the games in a file.
/** @param {File} file */
function read(file, game = "1") {
  upload = file;
  find("#open", HTMLDialogElement).close();
  enqueue(async () => {
    const query = new URLSearchParams({ name: file.name, rules: view.board.address });
    const { notes, games, ...next } = await (await post(`read/${game}?${query}`, file)).json();
    show(next, true);
    fill({ notice: notes.join("\n"), hasMoreGames: games > 1 });
    Object.assign(find("#game", HTMLInputElement), { max: games, value: game });
  });
}

// Open what was dropped or pasted.
/** @type {(event: Event, data: DataTransfer | null) => void} */
function receive(event, data) {
  if (!data || (!data.files.length && document.querySelector(TYPING))) return;
  event.preventDefault();
  read(data.files[0] ?? new File([data.getData("text")], ""));
}

// Download the game, with the comments of its review.
/** @param {string} format */
async function save(format) {
  const value = `${new URLSearchParams(jobs.review.news.comments)}`;
  const response = await post(`save/${format}`, { address: view.address, value });
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), { href, download: `gomoku.${format}` }).click();
  pause(60_000).then(() => URL.revokeObjectURL(href));
}

// Let the form for a new game say what an address does.
/** @param {string} address */
function preset(address) {
  const given = new URLSearchParams(address);
  for (const name of ["rows", "cols", "k", "rule"]) newGame[name].value = given.get(name);
  newGame.gravity.checked = given.get("gravity") === "1";
}

// The job in whose part of the page a button stands.
/** @param {Element} button */
const jobOf = (button) => Object.values(jobs).find((job) => job.element.contains(button));

// What a button with data-do does.
/** @type {Record<string, (button: HTMLButtonElement) => void>} */
const DEEDS = {
  dialog: ({ value }) => {
    preset(view.board.address);
    newGame.opponent.value = view.opponent;
    find(`#${value}`, HTMLDialogElement).showModal();
  },
  close: (button) => button.closest("dialog")?.close(),
  preset: ({ value }) => preset(value),
  save: ({ value }) => enqueue(() => save(value)),
  dismiss: () => fill({ notice: "" }),
  language: ({ value }) => location.assign(`?lang=${value.toLowerCase()}${location.hash}`),
  hint: toggleHint,
  think: () => jobs.think.start("think-longer"),
  count: () => jobs.count.start(jobs.count.name.replace(/(-longer)?$/, "-longer")),
  stop: (button) => jobOf(button)?.stop(),
  resume: (button) => jobOf(button)?.start(),
};

// Hear an event on every element that matches a selector, now or later.
/** @type {(type: string, selector: string, handle: (element: any) => void) => void} */
function on(type, selector, handle) {
  addEventListener(type, ({ target }) => {
    const element = target instanceof Element && target.closest(selector);
    if (element && element.getAttribute("aria-disabled") !== "true") handle(element);
  });
}

// Show the line of the candidate that is pointed at, if any.
/** @param {HTMLElement} element */
function point(element) {
  const move = element.closest("#candidates button")?.getAttribute("value") ?? element.dataset.cell;
  const line = jobs.think.news.candidates?.find((each) => each.move === move)?.line;
  fill({ line }, find("#stage", HTMLElement));
}

on("click", "button[data-act]", ({ dataset, value, parentElement: list }) => {
  act(list.dataset.each === "moves" ? "game" : dataset.act, value);
});
on("click", "[data-do]", (button) => DEEDS[button.dataset.do](button));
on("pointerover", "*", point);
on("focusin", "*", point);
on("input", "#graph input", ({ value }) => act("game", value));
on("change", "#seats", ({ first, second }) => act("seat", `${first.value} ${second.value}`));
on("change", "#brush, #shading", () => show());
on("change", "#game", ({ value }) => read(upload, value));
on("change", "#file", ({ files, form }) => {
  if (files.length) read(files[0]);
  form.reset();
});
on("submit", "#open form", ({ text }) => read(new File([text.value], "")));
on("submit", "#new form", ({ opponent, seat }) => {
  const address = new URLSearchParams(/** @type {any} */ (new FormData(newGame)));
  for (const each of ["first", "second"]) {
    address.set(each, each === seat.value ? "human" : opponent.value);
  }
  act("open", `${address}`);
});

addEventListener("cell", (event) => {
  const { name, putDown } = /** @type {CustomEvent} */ (event).detail;
  const { forbidden, isOpen } = view.board;
  if (view.inSetup) return act("place", `${name} ${find("#brush", HTMLFormElement).brush.value}`);
  const warning = `${forbidden[name]} ${find("#foul", HTMLTemplateElement).content.textContent}`;
  if (!isOpen || (forbidden[name] && !confirm(warning))) return;
  if (!queued) putDown(); // before the server has answered
  if (!queued || !view.hasComputer) act("play", name);
});
addEventListener("keydown", (event) => {
  const isTaken = event.defaultPrevented || document.querySelector(`dialog[open], ${TYPING}`);
  if (isTaken || event.altKey || !(event.key in KEYS)) return;
  event.preventDefault();
  act(...KEYS[event.key]);
});
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => receive(event, event.dataTransfer));
document.addEventListener("paste", (event) => receive(event, event.clipboardData));
addEventListener("hashchange", followAddress);

followAddress();
