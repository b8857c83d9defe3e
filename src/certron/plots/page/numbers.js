// Exact numbers. They arrive as text, "-13/10" or "1.3" or "4e+800", and never become doubles.
"use strict";

const LONGEST = 11; // characters; a longer number is shown rounded

/** A numerator and a positive denominator. */
function fraction(text) {
  if (text.includes("/")) return text.split("/").map(BigInt);
  const [digits, exponent = "0"] = text.split("e");
  const [whole, places = ""] = digits.split(".");
  const top = BigInt(whole + places);
  const power = BigInt(exponent) - BigInt(places.length);
  return power < 0n ? [top, 10n ** -power] : [top * 10n ** power, 1n];
}

/** Whether each value is below the next, or for the relation "≤" at most the next. */
function chainHolds(values, relation) {
  const fractions = values.map(fraction);
  return fractions.slice(1).every(([c, d], i) => {
    const [a, b] = fractions[i];
    return relation === "<" ? a * d < c * b : a * d <= c * b;
  });
}

/** Six digits of a number of any size other than 0. */
function rounded(text) {
  const [top, bottom] = fraction(text);
  const shift = 17 - String(top).length + String(bottom).length;
  const scale = 10n ** BigInt(Math.abs(shift));
  const leading = Number(shift < 0 ? top / (bottom * scale) : (top * scale) / bottom);
  const [digits, exponent] = leading.toExponential(5).split("e");
  const power = Number(exponent) - shift;
  return power > -5 && power < 6 ? String(Number(`${digits}e${power}`)) : `${+digits}e${power}`;
}

/** An HTML element. Strings among the children become text, never markup. */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/** An exact value after an optional name. A long one is rounded, and opens to show its digits. */
function valueOf(text, name = "") {
  const isLong = text.length > LONGEST;
  const lead = element("span", "term", name ? `${name} ${isLong ? "≈" : "="} ` : isLong ? "≈ " : "");
  if (!isLong) {
    const hint = element("span", "quiet", text.includes("/") ? ` ≈ ${rounded(text)}` : "");
    return element("div", "number", lead, element("span", "value exact", text), hint);
  }
  const summary = element("summary", "", lead, element("span", "value", rounded(text)));
  summary.title = "Show the exact value";
  return element("details", "number", summary, element("div", "quiet exact", text));
}

function counted(n) {
  return n.toLocaleString("en-US");
}
