// The fields of the server's answers that the scripts read. index.html names the others.

type Fields = Record<string, unknown>;
type Cell = { row: number; col: number };

/** From _board in view.py. */
interface Drawing {
  address: string;
  rows: number;
  cols: number;
  focus: Cell;
  look: string;
  step: number;
  margin: number;
  box: number[];
  layers: Fields;
  pieces: Record<string, string>;
  columns: string[];
  heights: number[] | null;
  taken: Record<string, string>;
  empty: string;
  forbidden: Record<string, string>;
  isOpen: boolean;
}

/** From view_of in view.py. */
type View = Record<"address" | "position" | "game" | "headline" | "turn" | "opponent", string> &
  Record<"inSetup" | "inReview" | "isAnalysed" | "isReviewed" | "isThinking", boolean> &
  Record<"inPlay" | "mayGoOn" | "isOver" | "hasComputer", boolean> & {
    board: Drawing;
    moves: Fields[];
    ply: number;
  };

/** From the jobs in thinking.py and counting.py. */
type News = Fields & {
  next?: string;
  candidates?: { move: string; line: string }[];
  judged?: { lesson?: Fields }[];
  comments?: Record<string, string>;
  tips?: Record<string, string>;
};
