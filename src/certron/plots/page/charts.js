// The three pictures. Each function draws what is fixed, and returns one that draws a frame.

/** The rows with the boundary, or on wide data with their scores. */
function sceneIn(svg, { scene, classes }) {
  const { box, kind, sides } = scene;
  const wide = kind === "scores";
  const up = kind === "lanes" ? [[-1, "negative"], [1, "positive"]] : ticks(box[2], box[3], {});
  const features = { plane: 2, lanes: 1, scores: 0 }[kind]; // a column may be called k, z or A too
  label(svg, scene.labels.map((name, i) => (i < features ? `feature ${name}` : name)));
  const place = axes(svg, box, ticks(box[0], box[1], { whole: wide }), up);
  const draw = layers(svg, [
    "above", "below", "positive", "negative", "wrong", "previous", "line", "normal", "mistake",
  ]);
  const r = Math.max(2.2, Math.min(6, 12 / sides.length ** 0.25));
  key(svg, [
    ["positive", circle(MIDDLE, 5), classes[1]],
    ["negative", triangle(MIDDLE, 5), classes[0]],
    ["mistake", circle(MIDDLE, 6), "this mistake"],
    ["wrong", square(MIDDLE, 6), "wrong after it"],
    ["previous", STROKE, wide ? "its score's move" : "before"],
    ["line", STROKE, wide ? "score 0" : "after"],
    ...(scene.square ? [["normal", ARROW, "direction of wₖ"]] : []),
  ]);
  return ({ scene: now }) => {
    const points = (scene.points ?? now.scores.map((y, i) => [scene.rows[i], y])).map(place);
    draw("positive", points.map((p, i) => (sides[i] > 0 ? circle(p, r) : "")).join(""));
    draw("negative", points.map((p, i) => (sides[i] < 0 ? triangle(p, r) : "")).join(""));
    draw("wrong", now.wrong.map((i) => square(points[i], 1.5 * r)).join(""));
    draw("mistake", now.place === null ? "" : circle(points[now.place], r + 7));
    const shapes = wide ? scoreShapes(scene, now) : now;
    for (const name of ["above", "below", "line", "previous"]) {
      draw(name, through(shapes[name].map(place)));
    }
    const hasNormal = scene.square && !now.note;
    draw("normal", hasNormal ? normal(now.line.map(place), now.above.map(place)) : "");
  };
}

/** An arrow at right angles to a line, from its middle to the side that holds the polygon. */
function normal([[x0, y0], [x1, y1]], polygon) {
  const [x, y] = [(x0 + x1) / 2, (y0 + y1) / 2], [dx, dy] = [y0 - y1, x1 - x0];
  const side = Math.sign(polygon.reduce((sum, [a, b]) => sum + (a - x) * dx + (b - y) * dy, 0));
  const size = (28 * side) / Math.hypot(dx, dy);
  return arrow([x, y], [x + size * dx, y + size * dy]);
}

function scoreShapes({ box: [left, right, bottom, top], rows }, { place, scores, was }) {
  const line = [[left, 0], [right, 0]];
  return {
    line,
    above: [...line, [right, top], [left, top]],
    below: [...line, [right, bottom], [left, bottom]],
    previous: place === null ? [] : [[rows[place], was], [rows[place], scores[place]]],
  };
}

/** The weights before, z from their tip, and their sum. */
function arrowsIn(svg, { arrows: { box, labels, before, after, separator } }) {
  label(svg, labels);
  const place = axes(svg, box, ticks(box[0], box[1], {}), ticks(box[2], box[3], {}));
  const [origin, tips] = [place([0, 0]), after.map(place)];
  const draw = layers(clipped(svg, AREA), ["grid", "goal", "trail", "w-before", "w-after", "z"]);
  const names = ["w-after", "z"].map((name) => shape(svg, "text", { class: `name of-${name}` }));
  draw("grid", `M0,${origin[1]}H${WIDTH}M${origin[0]},0V${HEIGHT}`);
  const far = 2 * (box[1] - box[0]) / (Math.hypot(...(separator ?? [0])) || 1);
  if (separator) draw("goal", through([origin, place(separator.map((x) => far * x))]));
  key(svg, [
    ["w-before", ARROW, "wₖ₋₁"],
    ["z", ARROW, "z"],
    ["w-after", ARROW, "wₖ"],
    ["trail", STROKE, "earlier w"],
    ...(separator ? [["goal", STROKE, "direction of w*"]] : []),
  ]);
  if (separator) svg.nextElementSibling.lastChild.className = "why";
  return (_, index) => {
    const [from, tip] = [place(before[index]), tips[index]];
    draw("trail", through(tips.slice(0, index)));
    draw("w-before", index ? arrow(origin, from) : "");
    draw("z", index ? arrow(from, tip) : "");
    draw("w-after", arrow(origin, tip));
    const side = Math.sign(turn(origin, from, tip)) || 1; // names go outside the triangle
    beside(names[0], origin, tip, side, index ? "wₖ" : "w₀");
    beside(names[1], from, tip, -side, index ? "z" : "");
  };
}

const turn = ([x, y], [a, b], [c, d]) => (a - x) * (d - y) - (b - y) * (c - x);

/** Put a name by the middle of an arrow, on one side of it. */
function beside(node, [x0, y0], [x1, y1], side, text) {
  const angle = Math.atan2(y1 - y0, x1 - x0) + (side * Math.PI) / 2;
  node.setAttribute("x", (x0 + x1) / 2 + 14 * Math.cos(angle));
  node.setAttribute("y", (y0 + y1) / 2 + 14 * Math.sin(angle) + 5);
  node.textContent = text;
}

const CLOSE_UP = [126, 238, 90, 24]; // above the line C k, where nothing is

/** The run between its two bounds, and the room that is left between them. */
function chartIn(svg, { chart, separator }) {
  label(svg, chart.labels);
  key(svg, [
    ["upper", STROKE, "C k"],
    ["run", STROKE, "|wₖ - w₀|²"],
    ...(separator ? [["lower", STROKE, "A k²"]] : []),
    ["room", "M12,0v16", "the room left at this k"],
  ]);
  const parts = [boundsIn(svg, chart, separator, AREA, 5)];
  if (chart.close_up) {
    const [left, right, , top] = CLOSE_UP, at = { class: "tick", x: (left + right) / 2, y: top - 7 };
    fit(shape(svg, "text", at, chart.close_up.title), 1.5 * (right - left));
    parts.push(boundsIn(svg, chart.close_up, separator, CLOSE_UP, 4));
  }
  return (_, index) => parts.forEach((draw) => draw(index));
}

function boundsIn(svg, chart, separator, area, most) {
  const { box, logarithmic, whole } = chart;
  const across = ticks(box[0], box[1], { logarithmic, whole, most });
  const place = axes(svg, box, across, ticks(box[2], box[3], { logarithmic, most }), area);
  const [upper, lower, path] = [chart.upper, chart.lower, chart.path].map((c) => c.map(place));
  const draw = layers(clipped(svg, area), ["band", "upper", "lower", "ahead", "room", "run"]);
  const now = shape(svg, "path", { class: "now" });
  draw("band", through([...upper, ...[...lower].reverse()]));
  draw("upper", through(upper));
  draw("lower", separator ? through(lower) : "");
  draw("ahead", through(path));
  return (index) => {
    const point = path[index - 1];
    draw("run", through(path.slice(0, index)));
    now.setAttribute("d", point ? circle(point, 4) : "");
    draw("room", point ? through([upper, lower].map((curve) => pointAt(curve, point[0]))) : "");
  };
}

function pointAt(curve, x) {
  const i = curve.findIndex(([at], j) => j > 0 && (at >= x || j === curve.length - 1));
  const [[x0, y0], [x1, y1]] = [curve[i - 1], curve[i]];
  return [x, y0 + ((y1 - y0) * (x - x0)) / (x1 - x0 || 1)];
}
