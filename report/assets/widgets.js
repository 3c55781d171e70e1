// The things to try. Each gets its words and tables, and returns controls and a way to draw.

const distinct = (rows, key) => [...new Set(rows.map((row) => row[key]))];
const stroke = (colour) => ({ style: `stroke: var(--${colour})`, "stroke-width": 2 });
const fill = (colour) => ({ style: `fill: var(--${colour})` });

function training({ words, cells }) {
  const marks = distinct(cells, "episodes");
  const most = Math.max(1, ...cells.map((cell) => cell.visits));
  const heat = axis(1e-3, most, [], { log: true });
  const [size, turns] = [28, { right: 0, down: 90, left: 180, up: 270 }];
  const centre = (cell) => ({ transform: `translate(${2 + size * (cell.column + 0.5)} ${22 + size * (cell.row + 0.5)})` });

  const square = (cell) => element("rect", {
    ...centre(cell), x: -size / 2, y: -size / 2, width: size, height: size, stroke: "#d8dce0",
    fill: cell.visits ? `color-mix(in srgb, #8FB5BD ${100 * heat.share(cell.visits) ** 2}%, #FBF3C4)` : "white",
  });
  const letter = (cell) => element("text", { ...centre(cell), y: 4, "text-anchor": "middle" }, cell.cell.replace(".", ""));
  const arrows = (colour) => (cell) => Object.keys(turns).filter((way) => cell[`route_${way}`] > 0.02).map((way) =>
    element("path", {
      d: "M6,-1.2H16V-4L23,0L16,4V1.2H6Z", ...fill(colour), opacity: 0.15 + 0.85 * cell[`route_${way}`],
      transform: `${centre(cell).transform} rotate(${turns[way]})`,
    }));

  return {
    controls: [slider(words.episodes, marks, Math.floor(marks.length / 6))],
    draw: (episodes) => [panels(distinct(cells, "algorithm").map((algorithm) => {
      const grid = cells.filter((cell) => cell.algorithm === algorithm && cell.episodes === episodes);
      const colour = algorithm.replace("-repaired", "");
      return picture(words.learners[algorithm], 138, grid.map(square), grid.map(arrows(colour)), grid.map(letter));
    }))],
  };
}

function spread({ words, settings, bins }) {
  const epsilons = distinct(settings, "behaviour_epsilon");

  function draw(name, epsilon) {
    const sweep = settings.filter((row) => row.case === name);
    const now = sweep.find((row) => row.behaviour_epsilon === epsilon);
    const bars = bins.filter((bin) => bin.case === name && bin.behaviour_epsilon === epsilon);
    const histogram = chart(
      words.share,
      axis(5e-11, 1e5, [1e-10, 1e-5, 1, 1e5], { log: true, name: words.weight }),
      axis(1e-5, 1, [1e-4, 1e-2, 1], { log: true }),
      (x, y) => bars.map((bin) => element("rect", {
        x: x(bin.above), y: y(bin.share), width: x(bin.up_to) - x(bin.above), height: y(0) - y(bin.share),
        ...fill("off-policy"),
      })),
    );
    const variance = chart(
      words.variance,
      axis(0.05, 0.85, [0.2, 0.4, 0.6, 0.8], { name: words.behaviour_epsilon }),
      axis(0.1, 1e5, [1, 100, 1e4], { log: true }),
      (x, y) => {
        const point = (key) => (row) => [x(row.behaviour_epsilon), y(row[key])];
        const finite = sweep.filter((row) => row.exact_variance !== null);
        const infinite = sweep.filter((row) => row.exact_variance === null);
        return [
          line([[x(epsilon), y(0)], [x(epsilon), y(Infinity)]], { stroke: "#999" }),
          line(sweep.map(point("centre")), stroke("off-policy")),
          line(finite.map(point("exact_variance")), EXACT),
          infinite.map((row) => element("text", { x: x(row.behaviour_epsilon), y: y(Infinity) - 1, "text-anchor": "middle" }, "∞")),
          element("circle", { cx: x(epsilon), cy: y(now.centre), r: 4, ...fill("off-policy") }),
        ];
      },
    );
    return [panels(histogram, variance), readings([
      [words.zeros, `${(100 * now.zeros).toLocaleString("en", { maximumFractionDigits: 3 })}%`],
      [words.ess, `${number(now.ess)} / ${now.episodes}`],
      [words.sampled_variance, number(now.centre)],
      [words.exact_variance, number(now.exact_variance)],
    ])];
  }

  return {
    controls: [menu(words.case, distinct(settings, "case"), words.cases, "soft"), slider(words.behaviour_epsilon, epsilons, 1)],
    draw,
  };
}

function clipping({ words, caps }) {
  const values = distinct(caps, "cap");
  const across = axis(1, 1000, [1, 10, 100, 1000], { log: true, name: words.cap });

  function linear(numbers) {
    const [low, high] = [Math.min(0, ...numbers), Math.max(0, ...numbers)];
    const power = 10 ** Math.floor(Math.log10((high - low) / 2 || 1));
    const step = [1, 2, 5, 10].map((factor) => factor * power).find((size) => (high - low) / size <= 5);
    const [first, last] = [Math.floor(low / step), Math.max(Math.ceil(high / step), Math.floor(low / step) + 1)];
    return axis(first * step, last * step, Array.from({ length: last - first + 1 }, (_, k) => (first + k) * step));
  }

  function draw(name, cap) {
    const sweep = caps.filter((row) => row.case === name);
    const now = sweep.find((row) => row.cap === cap);
    const edge = (sign) => (row) => row.truth + row.bias + sign * Math.sqrt(row.variance);
    const along = (x, y, value) => sweep.map((row) => [x(row.cap), y(value(row))]);
    const dot = (cx, cy) => element("circle", { cx, cy, r: 4.5, ...fill("clipped") });

    const estimate = chart(words.estimate, across, linear([...sweep.map(edge(-1)), ...sweep.map(edge(1))]), (x, y) => [
      line([...along(x, y, edge(-1)), ...along(x, y, edge(1)).reverse()], { ...fill("clipped"), opacity: 0.18 }),
      line(along(x, y, (row) => row.truth), EXACT),
      line([[x(cap), y(edge(-1)(now))], [x(cap), y(edge(1)(now))]], stroke("clipped")),
      dot(x(cap), y(edge(0)(now))),
    ]);
    const error = chart(words.error, across, linear(sweep.flatMap((row) => [row.rmse, row.exact_rmse])), (x, y) => [
      line(along(x, y, (row) => row.rmse), stroke("clipped")),
      line(along(x, y, (row) => row.exact_rmse), EXACT),
      dot(x(cap), y(now.rmse)),
    ]);
    const both = (sampled, exact) => `${number(sampled)} (${words.exact} ${number(exact)})`;
    return [panels(estimate, error), readings([
      [words.truth, number(now.truth)],
      [words.bias, both(now.bias, now.exact_bias)],
      [words.deviation, both(Math.sqrt(now.variance), Math.sqrt(now.exact_variance))],
      [words.error, both(now.rmse, now.exact_rmse)],
    ])];
  }

  return { controls: [menu(words.case, distinct(caps, "case"), words.cases, "negative"), slider(words.cap, values, 4)], draw };
}

for (const widget of [training, spread, clipping]) {
  const box = document.getElementById(`widget-${widget.name}`);
  const { words, ...tables } = JSON.parse(box.querySelector("script").textContent);
  const asRows = ({ columns, data }) => data.map((row) => Object.fromEntries(columns.map((key, k) => [key, row[k]])));
  const { controls, draw } = widget({ words, ...Object.fromEntries(Object.entries(tables).map(([key, table]) => [key, asRows(table)])) });
  const drawing = element("div", { class: "drawing" });
  const redraw = () => drawing.replaceChildren(...draw(...controls.map((control) => control.read())));
  box.append(...controls.map((control) => control.label), drawing);
  box.addEventListener("input", redraw);
  redraw();
}
