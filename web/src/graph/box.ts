export type Box = [x: number, y: number, width: number, height: number];

export function union(boxes: Box[]): Box {
  const [left, top] = [Math.min(...boxes.map(([x]) => x)), Math.min(...boxes.map(([, y]) => y))];
  const right = Math.max(...boxes.map(([x, , width]) => x + width));
  return [left, top, right - left, Math.max(...boxes.map(([, y, , height]) => y + height)) - top];
}

export function overlaps(a: Box, b: Box): boolean {
  return a[0] < b[0] + b[2] && b[0] < a[0] + a[2] && a[1] < b[1] + b[3] && b[1] < a[1] + a[3];
}

export function contains([x, y, width, height]: Box, inner: Box): boolean {
  return (
    x <= inner[0] &&
    y <= inner[1] &&
    inner[0] + inner[2] <= x + width &&
    inner[1] + inner[3] <= y + height
  );
}

export function grown([x, y, width, height]: Box, margin: number): Box {
  return [x - margin, y - margin, width + 2 * margin, height + 2 * margin];
}
