// The tables, and the controls that choose a frame. Frame 0 is the start, before any mistake.

const byId = (id) => document.getElementById(id);
const content = JSON.parse(byId("content").textContent);
const last = content.frames.length - 1;
const pictures = [
  sceneIn(byId("scene"), content),
  arrowsIn(byId("arrows"), content),
  chartIn(byId("chart"), content),
];
const PAUSE = Math.max(120, Math.min(700, 25000 / (last + 1))); // milliseconds on each frame

let index = 0;
let timer = null;

function tableRow(heading, ...cells) {
  return element("tr", "", element("th", "", heading), ...cells.map((c) => element("td", "", c)));
}

const showsWhy = () => byId("why").checked;

function lemmaRow({ title, name, terms, values, relation }) {
  const parts = terms.flatMap((term, i) => [
    element("span", "", relation),
    valueOf(values[i], term === values[i] ? "" : term),
  ]);
  const heading = element("span", "", `${title} `, element("code", "", name ?? ""));
  const row = tableRow(heading, element("div", "chain", ...parts.slice(1)));
  const holds = chainHolds(values, relation);
  row.append(element("td", holds ? "verdict" : "verdict fails", holds ? "✓ holds" : "✗ FAILS"));
  return row;
}

function showWeights({ before, z, after }) {
  const columns = [["wₖ₋₁", before], ["z", z], ["wₖ", after]];
  if (content.separator && showsWhy()) columns.push(["w*", content.separator]);
  const titles = ["weight", ...columns.map(([title]) => title)];
  const rows = content.terms.map((term, j) =>
    tableRow(term, ...columns.map(([, vector]) => (vector ? valueOf(vector[j]) : ""))),
  );
  if (content.unlisted) rows.push(tableRow(`${counted(content.unlisted)} more`));
  const table = byId("weights");
  table.tHead.replaceChildren(element("tr", "", ...titles.map((t) => element("th", "", t))));
  table.tBodies[0].replaceChildren(...rows);
}

function statusOf({ k, epoch, row, line, errors, scene }) {
  let state = `The weights get ${counted(errors)} of ${counted(content.rows)} rows wrong.`;
  if (!errors) state = `Every row is right${content.converged ? ": converged" : ""}.`;
  if (!k) return `Start, k = 0. ${state}`;
  const where = `row ${counted(row)}${line === null ? "" : `, line ${counted(line)}`}`;
  const side = content.classes[content.scene.sides[scene.place] > 0 ? 1 : 0];
  const count = `${counted(k)} of ${counted(content.mistakes)}`;
  return `Mistake ${count}, in epoch ${counted(epoch)}, on ${where} (${side}). ${state}`;
}

function show(wanted) {
  index = Math.max(0, Math.min(last, wanted));
  const frame = content.frames[index];
  byId("slider").value = index;
  byId("slider").setAttribute("aria-valuetext", `${counted(frame.k)} mistakes`);
  byId("status").textContent = statusOf(frame);
  document.body.classList.toggle("algorithm", !showsWhy());
  const lemmas = frame.lemmas.filter((lemma) => showsWhy() || lemma.is_a_score);
  byId("lemmas").tBodies[0].replaceChildren(...lemmas.map(lemmaRow));
  byId("scene-note").textContent = frame.scene.note ?? "";
  showWeights(frame);
  for (const draw of pictures) draw(frame, index);
}

function setPlaying(playing) {
  clearInterval(timer);
  timer = playing ? setInterval(advance, PAUSE) : null;
  byId("play").textContent = playing ? "Pause" : "Play";
  byId("status").setAttribute("aria-live", playing ? "off" : "polite");
}

function advance() {
  show(index + 1);
  if (index === last) setPlaying(false);
}

function go(wanted) {
  setPlaying(false);
  show(wanted);
}

function toggle() {
  if (timer === null && index === last) show(0);
  setPlaying(timer === null);
}

const BUTTONS = {
  first: () => go(0),
  back: () => go(index - 1),
  play: toggle,
  next: () => go(index + 1),
  last: () => go(last),
};
const KEYS = { Home: "first", ArrowLeft: "back", " ": "play", ArrowRight: "next", End: "last" };

function onKey(event) {
  const pressesButton = event.key === " " && event.target.matches("button, summary, #why");
  if (!KEYS[event.key] || pressesButton || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  BUTTONS[KEYS[event.key]]();
}

function showFixedParts() {
  const { scene, separator, rows } = content;
  const some = scene.rows.length < rows ? ` (a sample of ${counted(scene.rows.length)} rows)` : "";
  byId("subject").textContent = content.subject;
  byId("summary").textContent = content.summary;
  byId("scene-title").textContent = (scene.points ? "The boundary" : "Each row's score") + some;
  byId("arrows-note").textContent = content.arrows.note;
  byId("chart-title").textContent = separator ? "The AC bound" : "Half the AC bound";
  byId("chart-note").textContent =
    (separator ? "The run must end before the curves meet" : "Nothing closes in from below") +
    (content.chart.logarithmic ? " (log axes)" : "");
  byId("inseparable").hidden = separator !== null;
  for (const [symbol, meaning, value] of content.constants) {
    byId("constants").tBodies[0].append(tableRow(symbol, meaning, valueOf(value)));
  }
}

for (const [id, action] of Object.entries(BUTTONS)) {
  byId(id).addEventListener("click", action);
  // A click leaves the focus where it was, so that Space goes on playing and pausing.
  byId(id).addEventListener("mousedown", (event) => {
    event.preventDefault();
    window.focus();
  });
}
byId("slider").max = last;
byId("slider").addEventListener("input", (event) => go(Number(event.target.value)));
byId("why").addEventListener("change", () => show(index));
document.addEventListener("keydown", onKey);
showFixedParts();
show(0);
