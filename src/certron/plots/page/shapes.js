// What the pictures are made of: outlines, axes, layers and legends.

const WIDTH = 420, HEIGHT = 266;
const AREA = [70, 410, 226, 6]; // the left, right, bottom and top of the plotting area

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

/** A shaft and a closed head. One too short to have a direction is a dot. */
function arrow([x0, y0], [x1, y1]) {
  const length = Math.hypot(x1 - x0, y1 - y0);
  if (length < 2) return circle([x1, y1], 1.5);
  const size = Math.min(9, length / 2) / length, dx = (x1 - x0) * size, dy = (y1 - y0) * size;
  const [x, y] = [x1 - dx, y1 - dy];
  const head = [[x1, y1], [x - 0.4 * dy, y + 0.4 * dx], [x + 0.4 * dy, y - 0.4 * dx]];
  return `${through([[x0, y0], [x, y]])}${through(head)}z`;
}

/** Round positions between low and high, each with its label. */
function ticks(low, high, { logarithmic = false, whole = logarithmic, most = 6 }) {
  const rough = Math.max((high - low) / most, whole ? 1 : 0);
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

/** The map from the points of a box to those of an area of the picture. */
function placing([left, right, bottom, top], [x0, x1, y0, y1]) {
  return ([x, y]) => [
    x0 + ((x - left) / (right - left)) * (x1 - x0),
    y0 + ((y - bottom) / (top - bottom)) * (y1 - y0),
  ];
}

/** Draw two axes with their ticks, and return the map from the box's points to the picture's. */
function axes(svg, box, across, up, area = AREA) {
  const [left, right, bottom, top] = area, place = placing(box, area);
  shape(svg, "path", { class: "axis", d: `M${left},${top}V${bottom}H${right}` });
  for (const [at, text] of across) {
    const [x] = place([at, 0]);
    shape(svg, "path", { class: "axis", d: `M${x},${bottom}v4` });
    shape(svg, "text", { class: "tick", x, y: bottom + 16 }, text);
  }
  for (const [at, text] of up) {
    const [, y] = place([0, at]);
    shape(svg, "path", { class: "axis", d: `M${left},${y}h-4` });
    shape(svg, "text", { class: "tick left", x: left - 6, y: y + 4 }, text);
  }
  return place;
}

/** Size a picture, and name its axes. */
function label(svg, [across, up]) {
  const [left, right, bottom, top] = AREA;
  svg.setAttribute("viewBox", `0 0 ${WIDTH} ${HEIGHT}`);
  const turned = `translate(11,${(top + bottom) / 2}) rotate(-90)`;
  fit(shape(svg, "text", { x: (left + right) / 2, y: HEIGHT - 6 }, across), right - left);
  fit(shape(svg, "text", { transform: turned }, up), bottom - top);
}

/** A part of the picture that shows nothing outside the area. */
function clipped(svg, [left, right, bottom, top]) {
  const [x, y, width, height] = [left, top, right - left, bottom - top];
  return shape(svg, "svg", { x, y, width, height, viewBox: `${x} ${y} ${width} ${height}` });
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
    icon.setAttribute("viewBox", "0 0 24 16");
    shape(icon, "path", { class: name, d });
    svg.nextElementSibling.append(element("span", "", icon, text));
  }
}

const MIDDLE = [12, 8], STROKE = "M0,8h24"; // of an icon in a legend
const ARROW = arrow([1, 8], [23, 8]);
