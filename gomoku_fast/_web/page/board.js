// The board: the server's drawing, under a button for each cell. It knows no rule of the game.

import { fill, find, shapes } from "./fill.js";

/** @type {Record<string, number[]>} */
const STEPS = { ArrowUp: [1, 0], ArrowDown: [-1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const SPARE = 4; // buttons beyond each edge of what is in sight

const [stage, cells] = ["#stage", "#cells"].map((id) => find(id, HTMLElement));
const [svg, ghost, stones] = ["#board svg", "#ghost", "#stones"].map((id) => find(id, SVGElement));
/** @type {Map<string, HTMLButtonElement>} */
const buttons = new Map();
/** @type {Drawing} */
let board;
// What some cells say besides their stone.
/** @type {Record<string, string>} */
let tips = {};
let brush = "black"; // what a click puts down; or "empty"
let cursor = { row: 0, col: 0 }; // the one cell that Tab reaches

/** @type {(cell: Cell) => string} */
const nameOf = ({ row, col }) => `${board.columns[col]}${row + 1}`;
/** @type {(cell: Cell) => boolean} */
const exists = ({ row, col }) => row >= 0 && row < board.rows && col >= 0 && col < board.cols;

// Show a board, on which a click puts down a colour.
/** @type {(next: Drawing, colour: string) => void} */
export function showBoard(next, colour) {
  const { rows, cols, step, margin } = next;
  if (rows !== board?.rows || cols !== board.cols) {
    stage.style.cssText = `--rows: ${rows}; --cols: ${cols}; --edge: ${margin / step}`;
    cursor = next.focus;
    buttons.clear();
    cells.replaceChildren();
  }
  const before = stones.childElementCount;
  [board, brush, document.body.dataset.look] = [next, colour, next.look];
  svg.setAttribute("viewBox", board.box.join(" "));
  fill(board.layers, stage);
  if (stones.childElementCount === before + 1) drop(stones.children[before]);
  cells.classList.toggle("open", board.isOpen);
  ghost.replaceChildren();
  if (!buttons.has(nameOf(board.focus))) {
    const size = cells.offsetWidth / cols;
    const [x, y] = [size * board.focus.col, size * (rows - board.focus.row)];
    stage.scrollTo(x - stage.clientWidth / 2, y - stage.clientHeight / 2);
  }
  placeButtons();
}

// Let some cells say more.
/** @param {Record<string, string>} [texts] */
export function explainCells(texts) {
  tips = texts ?? {};
  placeButtons();
}

/** Make the buttons, which on a board that scrolls are only those in sight. */
function placeButtons() {
  if (!board) return;
  const size = cells.offsetWidth / board.cols;
  /** @type {(from: number, pixels: number) => number[]} */
  const span = (from, pixels) =>
    Array.from({ length: pixels / size + 2 * SPARE }, (_, n) => n + ((from / size) | 0) - SPARE);
  const inSight = span(stage.scrollTop, stage.clientHeight).flatMap((down) =>
    span(stage.scrollLeft, stage.clientWidth).map((col) => ({ row: board.rows - 1 - down, col })),
  );
  const wanted = new Map([...inSight.filter(exists), cursor].map((cell) => [nameOf(cell), cell]));
  for (const [name, button] of buttons) {
    if (!wanted.has(name) && buttons.delete(name)) button.remove();
  }
  for (const [name, cell] of wanted) {
    const button = buttons.get(name) ?? newButton(cell);
    const tip = board.forbidden[name] ?? tips[name];
    const label = [name, board.taken[name] ?? board.empty, tip].filter(Boolean).join(", ");
    button.setAttribute("aria-label", label);
    button.title = tip ?? "";
    button.tabIndex = name === nameOf(cursor) ? 0 : -1;
  }
}

// A click on it sends the event "cell", whose listener may show its stone.
/** @param {Cell} cell */
function newButton(cell) {
  const button = cells.appendChild(document.createElement("button"));
  button.dataset.cell = nameOf(cell);
  button.style.cssText = `--row: ${cell.row}; --col: ${cell.col}`;
  button.onpointerenter = () => ghost.replaceChildren(...piece(target(cell)));
  button.onkeydown = (event) => walk(event, cell);
  button.onmousedown = (event) => {
    event.preventDefault(); // after a click, the arrow keys still walk through the game
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  };
  button.onclick = () => {
    cursor = cell;
    const putDown = () => piece(target(cell)).map((stone) => drop(stones.appendChild(stone)));
    dispatchEvent(new CustomEvent("cell", { detail: { name: nameOf(target(cell)), putDown } }));
  };
  buttons.set(nameOf(cell), button);
  return button;
}

// Let an arrow key move the focus.
/** @type {(event: KeyboardEvent, from: Cell) => void} */
function walk(event, { row, col }) {
  if (!(event.key in STEPS) || event.altKey) return;
  event.preventDefault();
  const next = { row: row + STEPS[event.key][0], col: col + STEPS[event.key][1] };
  if (!exists(next)) return;
  cursor = next;
  placeButtons();
  buttons.get(nameOf(cursor))?.focus();
}

// The cell that a click means: in a frame, the top of its column.
/** @param {Cell} cell */
function target({ row, col }) {
  if (!board.heights) return { row, col };
  const top = board.heights[col] - Number(brush === "empty");
  return { row: Math.max(0, Math.min(board.rows - 1, top)), col };
}

// The stone that a click would put on a cell, or none.
/** @param {Cell} cell */
function piece(cell) {
  const isFree = board.isOpen && !board.taken[nameOf(cell)];
  const pieces = shapes((isFree && board.pieces[brush]) || "");
  pieces[0]?.setAttribute("x", `${board.step * cell.col}`);
  pieces[0]?.setAttribute("y", `${board.step * (board.rows - 1 - cell.row)}`);
  return pieces;
}

// Let a disc fall into its place.
/** @param {Element} disc */
function drop(disc) {
  if (!board.heights || matchMedia("(prefers-reduced-motion)").matches) return;
  const height = Number(disc.getAttribute("y")) + board.step / 4;
  const timing = { duration: Math.min(500, 20 * Math.sqrt(height)), easing: "ease-in" };
  disc.animate({ translate: [`0 ${-height}px`, "0 0"] }, timing);
}

stage.onscroll = placeButtons;
new ResizeObserver(placeButtons).observe(stage);
cells.onpointerleave = () => ghost.replaceChildren();
