// Sends each action to the server with the page's address, and shows the view that comes back.

import { explainCells, showBoard } from "./board.js";
import { fill, find } from "./fill.js";
import { Job, Lost, pause, post } from "./server.js";

const REPLY_MS = 300; // that a computer's move waits, so that the one before it is seen
const COUNT_MS = 200; // that a count waits, so that the engine comes first
const RECONNECT_MS = 1000;
const NEW_PAGES = ["open", "again", "keep", "clear", "setup"]; // Back returns from these

// What the server last answered.
/** @type {View} */
export let view;
export let queued = 0;
let queue = Promise.resolve();
let hinted = ""; // the address at which a hint was asked
let isLost = false;

export const jobs = {
  move: new Job("move", hearMove, complain, REPLY_MS),
  think: new Job("think", fill, complain),
  review: new Job("review", showMoves, complain),
  count: new Job("count", hearCount, complain, COUNT_MS),
};

// Do one thing after another, each on the view that the last has left.
/** @param {() => any} step */
export function enqueue(step) {
  queued++;
  queue = queue.then(step).catch(complain);
  queue.then(() => queued--);
}

// Let the server carry out one of the actions in actions.py.
/** @param {string} action */
async function request(action, value = "", isNewPage = false) {
  const response = await post(`act/${action}`, { address: view?.address ?? "", value });
  show(await response.json(), isNewPage);
}

// Do what a person asks.
/** @param {string} action */
export function act(action, value = "") {
  enqueue(async () => {
    const cutsGame = action === "play" && view.inPlay && view.mayGoOn;
    await request(
      action,
      value,
      cutsGame || NEW_PAGES.includes(action === "show" ? value : action),
    );
    fill({ notice: "" });
  });
}

/** Show the game in the page's address, or else the one that the command was given. */
export function followAddress() {
  const address = location.hash.slice(1);
  enqueue(() => request(address ? "open" : "stay", address));
  enqueue(() => view || isLost || request("stay", "", true));
}

// Say what went wrong, and show the game as it was.
/** @param {Error} error */
function complain(error) {
  fill({ notice: error.message, hasMoreGames: false });
  if (view) show(view);
  if (error instanceof Lost && !isLost) reconnect();
}

/** Wait for the server, and then start again all that was under way. */
async function reconnect() {
  isLost = true;
  while (!(await post("act/stay", {}).catch(() => null))) await pause(RECONNECT_MS);
  isLost = false;
  for (const job of Object.values(jobs)) job.want();
  fill({ notice: "" });
  followAddress();
}

/** Show a view, and start the work that it needs. */
export function show(next = view, isNewPage = false) {
  const isOther = isNewPage && `#${next.address}` !== location.hash;
  history[isOther ? "pushState" : "replaceState"](null, "", `#${next.address}`);
  view = next;
  document.title = `${view.headline} · gomoku-fast`;
  fill({ ...view, line: "" });
  showBoard(view.board, view.inSetup ? find("#brush", HTMLFormElement).brush.value : view.turn);
  const thought = view.isAnalysed ? "think" : hinted === view.address ? "hint" : "";
  const counted = find("#shading", HTMLInputElement).checked ? "shade" : "count";
  const needsReview =
    view.inReview || (jobs.review.address === view.game && jobs.review.news.graph);
  jobs.move.want(view.isThinking ? "move" : "", view.address);
  jobs.think.want(view.isOver ? "" : thought, view.position);
  jobs.count.want(view.isThinking ? "" : counted, view.position);
  jobs.review.want(needsReview ? "review" : "", view.game);
  showMoves();
}

/** Show the best moves, or hide them again. */
export function toggleHint() {
  hinted = hinted === view.address ? "" : view.address;
  show();
}

/** Show the moves with what the review has found, and its word on the last of them. */
function showMoves(news = {}) {
  const { ply, isReviewed } = view;
  const judged = jobs.review.news.judged ?? [];
  const moves = view.moves.map((row, n) => ({ ...row, sign: "", fault: "", ...judged[n] }));
  fill({ ...news, moves, faults: moves.filter((row) => row.fault), cursor: ply / moves.length });
  fill((isReviewed && judged[ply - 1]?.lesson) || { criticism: "", remedy: "" });
  Object.assign(find("#graph input", HTMLInputElement), { max: moves.length, value: ply });
  for (const row of document.querySelectorAll(".moves > [aria-current=true]")) {
    const { parentElement: list, offsetTop } = /** @type {HTMLElement} */ (row);
    list?.scrollTo(0, offsetTop - list.clientHeight / 2);
  }
}

// Make the computer's move, unless the page has moved on.
/** @param {News} news */
function hearMove({ next }) {
  const { address } = jobs.move;
  if (next) enqueue(() => view.address === address && request("open", next));
}

/** @param {News} news */
function hearCount(news) {
  fill(news);
  if ("tips" in news) explainCells(news.tips);
}
