// Turns cells, spelled "x,y", into points of the picture and back.

export class Geometry {
  constructor(board) {
    Object.assign(this, board);
    this.measured = board.kind === "table";
    const step = (ends, axis) => (ends[1] - ends[0]) / Math.max(1, board.high[axis] - board.low[axis]) || 1;
    this.step = [step(board.xs, 0), step(board.ys, 1)];
  }

  centre(cell) {
    const [x, y] = cell.split(",").map(Number);
    return [this.xs[0] + (x - this.low[0]) * this.step[0], this.ys[0] + (y - this.low[1]) * this.step[1] - this.lift * (x & 1)];
  }

  // The nearest cell, or null off the board.
  cellAt(point) {
    const column = this.low[0] + Math.round((point[0] - this.xs[0]) / this.step[0]);
    const near = [column - 1, column, column + 1].map((x) => {
      const y = this.low[1] + Math.round((point[1] + this.lift * (x & 1) - this.ys[0]) / this.step[1]);
      return { at: [x, y], gap: apart(this.centre(`${x},${y}`), point) };
    });
    const { at } = near.sort((a, b) => a.gap - b.gap)[0];
    return at.every((n, axis) => n >= this.low[axis] && n <= this.high[axis]) ? at.join(",") : null;
  }

  outline(cell, scale = 1) {
    const [x, y] = this.centre(cell);
    return `M${this.corners.map(([dx, dy]) => `${x + dx * scale} ${y + dy * scale}`).join("L")}Z`;
  }
}

export const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
