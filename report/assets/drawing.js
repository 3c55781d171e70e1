// The little that the widgets need for controls, charts and numbers.

const SVG_TAGS = new Set(["svg", "g", "rect", "path", "circle", "text"]);
const EXACT = { stroke: "black", "stroke-dasharray": "5 3", "stroke-width": 1.2, fill: "none" };

function element(tag, attributes = {}, ...children) {
  const made = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children.flat(Infinity));
  return made;
}

// JSON has no infinity, so it arrives as null.
function number(value) {
  if (value === null) return "∞";
  const rounded = Math.abs(value) < 1e-6 ? 0 : value;
  return rounded.toLocaleString("en", { maximumSignificantDigits: Math.abs(value) < 1000 ? 3 : 5 }).replace("-", "−");
}

function powerOfTen(value) {
  if (value >= 0.01 && value <= 100) return number(value);
  const exponent = String(Math.round(Math.log10(value)));
  return "10" + exponent.replace(/./g, (mark) => "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"["-0123456789".indexOf(mark)]);
}

// A control is its label element, and a function that reads its value.
function slider(name, values, start) {
  const input = element("input", { type: "range", min: 0, max: values.length - 1, value: start });
  const output = element("output");
  const read = () => {
    output.value = number(values[input.value]);
    input.setAttribute("aria-valuetext", output.value);
    return values[input.value];
  };
  return { label: element("label", {}, element("span", {}, name), input, output), read };
}

function menu(name, values, names, start) {
  const select = element("select", {}, values.map((value) => element("option", { value }, names[value])));
  select.value = start;
  return { label: element("label", {}, element("span", {}, name), select), read: () => select.value };
}

function readings(pairs) {
  const entry = ([name, value]) => element("div", {}, element("dt", {}, name), element("dd", {}, value));
  return element("dl", {}, pairs.map(entry));
}

function panels(...pictures) {
  return element("div", { class: "panels" }, pictures);
}

function picture(title, height, ...marks) {
  const attributes = { viewBox: `0 0 340 ${height}`, role: "img", "aria-label": title };
  return element("svg", attributes, element("text", { x: 2, y: 13 }, title), marks);
}

// An axis runs from `low` to `high`, and holds what lies beyond at its ends.
function axis(low, high, ticks, { log = false, name = "" } = {}) {
  const warp = log ? Math.log : (value) => value;
  const share = (value) => (warp(Math.min(Math.max(value, low), high)) - warp(low)) / (warp(high) - warp(low));
  return { share, ticks, name, format: log ? powerOfTen : number };
}

// `draw` gets the two functions from data to the page, and returns the marks.
function chart(title, across, up, draw) {
  const [left, right, top, bottom] = [42, 328, 28, 172];
  const x = (value) => left + across.share(value) * (right - left);
  const y = (value) => bottom - up.share(value) * (bottom - top);
  const label = (text, x, y, anchor) => element("text", { x, y, "text-anchor": anchor }, text);
  return picture(
    title,
    208,
    up.ticks.map((tick) => line([[left, y(tick)], [right, y(tick)]], { stroke: "#e4e7ea" })),
    up.ticks.map((tick) => label(up.format(tick), left - 5, y(tick) + 4, "end")),
    across.ticks.map((tick) => label(across.format(tick), x(tick), bottom + 16, "middle")),
    label(across.name, (left + right) / 2, bottom + 32, "middle"),
    line([[left, top], [left, bottom], [right, bottom]], { stroke: "#555" }),
    draw(x, y),
  );
}

function line(points, style) {
  return element("path", { d: points.length ? "M" + points.join("L") : "", fill: "none", ...style });
}
