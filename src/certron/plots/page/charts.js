// The two pictures. Each function draws what is fixed, and returns one that draws a frame.

const WIDTH = 560, HEIGHT = 330;
const LEFT = 82, RIGHT = 548, TOP = 8, BOTTOM = 286; // the edges of the plotting area

function shape(parent, tag, attributes, text = "") {
  const node = document.createElementNS(parent.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return parent.appendChild(node);
}

// Outlines, as SVG path data.
const through = (points) => points.map(([x, y], i) => `${i ? "L" : "M"}${x},${y}`).join("");
const circle = ([x, y], r) => `M${x - r},${y}a${r},${r} 0 1 0 ${2 * r},0a${r},${r} 0 1 0 ${-2 * r},0`;
const square = ([x, y], r) => `M${x - r},${y - r}h${2 * r}v${2 * r}h${-2 * r}z`;
const triangle = ([x, y], r) => `M${x},${y - 1.2 * r}l${1.15 * r},${2 * r}h${-2.3 * r}z`;

/** Round positions between low and high, each with its label. */
function ticks(low, high, { logarithmic = false, whole = logarithmic }) {
  const rough = Math.max((high - low) / 6, whole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => power * factor >= rough);
  const raised = (n) => String(n).replace(/./g, (c) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[c] ?? "⁻");
  const found = [];
  for (let i = Math.ceil(low / step); i * step <= high; i++) {
    const at = Number((i * step).toPrecision(12));
    const plain = at.toLocaleString("en-US", { maximumFractionDigits: 15 });
    found.push([at, logarithmic ? `10${raised(at)}` : plain]);
  }
  return found;
}

/** Draw the axes of a box, and return the map from its points to the picture's. */
function axes(svg, [left, right, bottom, top], labels, across, up) {
  const place = ([x, y]) => [
    LEFT + ((x - left) / (right - left)) * (RIGHT - LEFT),
    BOTTOM - ((y - bottom) / (top - bottom)) * (BOTTOM - TOP),
  ];
  svg.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
  shape(svg, "path", { class: "axis", d: `M${LEFT},${TOP}V${BOTTOM}H${RIGHT}` });
  for (const [at, text] of across) {
    const [x] = place([at, bottom]);
    shape(svg, "path", { class: "axis", d: `M${x},${BOTTOM}v4` });
    shape(svg, "text", { class: "tick", x, y: BOTTOM + 18 }, text);
  }
  for (const [at, text] of up) {
    const [, y] = place([left, at]);
    shape(svg, "path", { class: "axis", d: `M${LEFT},${y}h-4` });
    shape(svg, "text", { class: "tick left", x: LEFT - 7, y: y + 4 }, text);
  }
  const turned = `translate(12,${(TOP + BOTTOM) / 2}) rotate(-90)`;
  fit(shape(svg, "text", { x: (LEFT + RIGHT) / 2, y: HEIGHT - 6 }, labels[0]), RIGHT - LEFT);
  fit(shape(svg, "text", { transform: turned }, labels[1]), BOTTOM - TOP);
  return place;
}

function fit(text, room) {
  if (text.getComputedTextLength() <= room) return;
  text.setAttribute("textLength", room);
  text.setAttribute("lengthAdjust", "spacingAndGlyphs");
}

/** One empty path for each class name, from back to front. */
function layers(svg, names) {
  const paths = Object.fromEntries(names.map((name) => [name, shape(svg, "path", { class: name })]));
  return (name, outline) => paths[name].setAttribute("d", outline);
}

/** A legend of [class name, outline, text] entries. */
function key(svg, entries) {
  for (const [name, d, text] of entries) {
    const icon = document.createElementNS(svg.namespaceURI, "svg");
    shape(icon, "path", { class: name, d });
    svg.nextElementSibling.append(element("span", "", icon, text));
  }
}

const MIDDLE = [12, 8], STROKE = "M0,8h24"; // of an icon in a legend

/** The rows with the boundary, or on wide data with their scores. */
function sceneIn(svg, { scene, classes }) {
  const { box, kind, sides } = scene;
  const wide = kind === "scores";
  const up = kind === "lanes" ? [[-1, "negative"], [1, "positive"]] : ticks(box[2], box[3], {});
  const place = axes(svg, box, scene.labels, ticks(box[0], box[1], { whole: wide }), up);
  const draw = layers(svg, [
    "above", "below", "positive", "negative", "wrong", "previous", "line", "mistake",
  ]);
  const r = Math.max(2.2, Math.min(6, 12 / sides.length ** 0.25));
  key(svg, [
    ["positive", circle(MIDDLE, 5), classes[1]],
    ["negative", triangle(MIDDLE, 5), classes[0]],
    ["mistake", circle(MIDDLE, 6), "this mistake"],
    ["wrong", square(MIDDLE, 6), "wrong after it"],
    ["previous", STROKE, wide ? "its score's move" : "boundary before"],
    ["line", STROKE, wide ? "score 0" : "boundary after"],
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
  };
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

/** The run between its two bounds, and the room that is left between them. */
function chartIn(svg, { chart, separator }) {
  const { box, logarithmic } = chart;
  const across = ticks(box[0], box[1], { logarithmic, whole: chart.whole });
  const place = axes(svg, box, chart.labels, across, ticks(box[2], box[3], { logarithmic }));
  const [upper, lower, path] = [chart.upper, chart.lower, chart.path].map((c) => c.map(place));
  const draw = layers(svg, ["band", "upper", "lower", "ahead", "room", "run", "now"]);
  draw("band", through([...upper, ...[...lower].reverse()]));
  draw("upper", through(upper));
  draw("lower", separator ? through(lower) : "");
  draw("ahead", through(path));
  key(svg, [
    ["upper", STROKE, "C k"],
    ["run", STROKE, "|wₖ - w₀|²"],
    ...(separator ? [["lower", STROKE, "A k²"]] : []),
    ["room", "M12,0v16", "the room left at this k"],
  ]);
  return (_, index) => {
    const point = path[index - 1];
    draw("run", through(path.slice(0, index)));
    draw("now", point ? circle(point, 4.5) : "");
    draw("room", point ? through([upper, lower].map((curve) => pointAt(curve, point[0]))) : "");
  };
}

function pointAt(curve, x) {
  const i = curve.findIndex(([at], j) => j > 0 && (at >= x || j === curve.length - 1));
  const [[x0, y0], [x1, y1]] = [curve[i - 1], curve[i]];
  return [x, y0 + ((y1 - y0) * (x - x0)) / (x1 - x0 || 1)];
}
