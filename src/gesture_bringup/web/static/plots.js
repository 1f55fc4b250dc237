// The console's drawings. Each fills an <svg>.
import { points, svg } from "./dom.js";

const clamp = (value, limit) => Math.max(-limit, Math.min(limit, value));

/** The last of the recent skeletons, with the hands' trails. As in a mirror, the right hand is on the right. */
export function drawSkeleton(figure, recent, { joints, bones }) {
  const skeleton = recent.at(-1);
  const seen = (skeleton ?? []).filter(([x]) => x !== null);
  if (!seen.length) return figure.replaceChildren();
  const joint = (name) => skeleton[joints.indexOf(name)];
  const anchor = [joint("shoulder_center"), joint("head"), ...seen].find(([x]) => x !== null);
  const at = ([x, y]) => [100 * (x - anchor[0]), 100 * (anchor[1] - y)];
  const lines = bones
    .map((ends) => ends.map((index) => skeleton[index]))
    .filter((ends) => ends.every(([x]) => x !== null))
    .map((ends) => svg("polyline", { points: points(ends.map(at)), class: "bone" }));
  const marks = [
    ["head", 11, ""],
    ["hand_left", 8, "L"],
    ["hand_right", 8, "R"],
  ].flatMap(([name, r, label]) => {
    if (joint(name)[0] === null) return [];
    const [x, y] = at(joint(name));
    const disc = svg("circle", { cx: x, cy: y, r, class: label ? "dot" : "head" });
    return [disc, svg("text", { x, y, class: "hand" }, label)];
  });
  const trails = ["hand_left", "hand_right"].map((name) => {
    const places = recent
      .map((earlier) => earlier?.[joints.indexOf(name)] ?? [null])
      .filter(([x]) => x !== null);
    return svg("polyline", { points: points(places.map(at)), class: "stroke trail" });
  });
  figure.replaceChildren(...lines, ...trails, ...marks);
}

export function drawTrace(figure, trace) {
  const line = (axis) => trace.map((row) => [400 * (1 - row[0]), -clamp(2.5 * row[axis], 58)]);
  const lines = [..."xyz"].map((name, i) =>
    svg("polyline", { points: points(line(i + 1)), class: `axis-${name}` }),
  );
  figure.replaceChildren(...lines);
}

/** `path` is poses of x, y and heading. The robot starts facing up the page. Returns the grid's step. */
export function drawPath(figure, path) {
  const flat = path.map(([x, y]) => [-y, -x]);
  const [across, down] = [0, 1].map((axis) => flat.map((point) => point[axis]));
  const extent = (values) => Math.max(...values) - Math.min(...values);
  const middle = (values) => (Math.max(...values) + Math.min(...values)) / 2;
  const size = Math.max(2, 1.35 * extent(across), 1.35 * extent(down));
  const step = 0.5 * 2 ** Math.max(0, Math.ceil(Math.log2(size / 6)));
  const [cx, cy] = [middle(across), middle(down)];
  const at = ([x, y]) => [(100 * (x - cx)) / size, (100 * (y - cy)) / size];
  const grid = [];
  for (let i = -20; i <= 20; i++) {
    const [x, y] = at([(Math.round(cx / step) + i) * step, (Math.round(cy / step) + i) * step]);
    grid.push(`M${x} -200V200M-200 ${y}H200`);
  }
  const [[x0, y0], [x, y]] = [at(flat[0]), at(flat.at(-1))];
  figure.replaceChildren(
    svg("path", { d: grid.join(""), class: "grid" }),
    svg("polyline", { points: points(flat.map(at)), class: "stroke" }),
    svg("circle", { cx: x0, cy: y0, r: 1.3, class: "dot" }),
    svg(
      "g",
      { transform: `translate(${x} ${y}) rotate(${(-path.at(-1)[2] * 180) / Math.PI})` },
      svg("circle", { r: 5, class: "robot" }),
      svg("path", { d: "M0 -3.4L2.6 2.6L0 1.3L-2.6 2.6Z", class: "nose" }),
    ),
  );
  return step;
}
