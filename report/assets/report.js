// Lays out the figures of the drawing that the page holds, and keeps them in step with the sliders.

const drawing = JSON.parse(document.getElementById("drawing").textContent);
const [across, up] = drawing.plane, sliders = drawing.sliders ?? [], profile = drawing.profile;
const moving = [], still = [];

function decode(layer) {
  const noValue = 65535, bytes = atob(layer.codes);
  layer.values = Float64Array.from({length: bytes.length / 2}, (_, i) => {
    const code = bytes.charCodeAt(2 * i) + 256 * bytes.charCodeAt(2 * i + 1);
    const value = code === noValue ? NaN : placeAt(layer, code / (noValue - 1));
    return layer.knee ? layer.knee * Math.sinh(value) : value;
  });
}

// shown returns a layer's values at the sliders' present stop.
function shown(layer) {
  const size = layer.columns * layer.rows, stop = sliders.reduceRight((later, s) => later * s.labels.length + s.at, 0);
  return layer.values.subarray(stop * size, (stop + 1) * size);
}

// interpolator gives NaN nearer to points that have no value than to those that have.
function interpolator(layer) {
  const values = shown(layer), {columns, rows} = layer;
  return (x, y) => {
    [x, y] = [x * (columns - 1), y * (rows - 1)];
    const i = Math.min(Math.floor(x), columns - 2), j = Math.min(Math.floor(y), rows - 2);
    let sum = 0, total = 0;
    for (let corner = 0; corner < 4; corner++) {
      const di = corner & 1, dj = corner >> 1, value = values[(j + dj) * columns + i + di];
      const weight = (di ? x - i : 1 - x + i) * (dj ? y - j : 1 - y + j);
      if (Number.isNaN(value)) continue;
      sum += weight * value;
      total += weight;
    }
    return total < 0.5 ? NaN : sum / total;
  };
}

// section reveals one, with so many figures in a row, and returns where they go.
function section(id, columns) {
  const element = document.getElementById(id), figures = element.querySelector(".figures");
  element.hidden = false;
  figures.style.setProperty("--columns", columns);
  return figures;
}

function addLine(parent, title, layer) {
  const figure = new Figure(parent), range = scaleFor(layer.reference ? [...layer.values, ...layer.reference.y] : layer.values, false);
  const x = Array.from({length: layer.columns}, (_, i) => placeAt(across, i / (layer.columns - 1)));
  moving.push(() => {
    const y = shown(layer).subarray(layer.columns * (profile?.at ?? 0));
    const where = profile ? ` at ${profile.name} = ${profile.labels[profile.at]}` : "";
    figure.lines(title + where, across, range, [{name: "network", x, y}, ...layer.reference ? [layer.reference] : []]);
  });
}

function addMap(parent, title, layer) {
  const largest = layer.knee * Math.sinh(Math.max(-layer.lo, layer.hi));
  const figure = new Figure(parent, largest > 1.5 * layer.knee ? "peaks at " + numberText(largest, 2) : "");
  const [range, palette] = layer.knee ? [{lo: -layer.knee, hi: layer.knee}, diverging] : [layer, rising];
  moving.push(() => {
    figure.map(title, across, up, drawing.aspect, interpolator(layer), range, palette);
    if (profile && !layer.knee) figure.level(profile.at / (profile.labels.length - 1));
  });
}

function addLayers() {
  const errors = drawing.errors ?? [], outputs = drawing.outputs ?? [], residuals = drawing.residuals ?? [], add = up ? addMap : addLine;
  [...drawing.fields, ...errors, ...outputs, ...residuals].forEach(decode);
  const columns = profile && errors.length ? 3 : 2, fields = section("fields", columns);
  drawing.fields.forEach((layer, k) => {
    add(fields, layer.name, layer);
    if (profile) addLine(fields, layer.name, layer);
    if (errors[k]) add(fields, "Estimated error of " + layer.name, errors[k]);
  });
  for (const layer of outputs) add(section("outputs", columns), layer.name, layer);
  for (const layer of residuals) add(section("residuals", columns), layer.name, layer);
}

function addCharts(id, charts) {
  for (const chart of charts) {
    const figure = new Figure(section(id, charts.length % 3 ? 2 : 3)), range = scaleFor(chart.series.flatMap(s => s.y), chart.log);
    still.push(() => figure.lines(chart.title, chart.across, range, chart.series));
  }
}

function addSlider(slider) {
  const bar = document.getElementById("sliders"), add = (to, tag, fields) => to.appendChild(Object.assign(document.createElement(tag), fields));
  const last = slider.labels.length - 1, holder = add(bar, "div"), label = add(holder, "label"), output = add(label, "output");
  const input = add(label, "input", {type: "range", min: 0, max: last, ariaLabel: slider.name});
  const move = at => {
    input.value = slider.at = at;
    output.textContent = `${slider.name} = ${slider.labels[at]}`;
  };
  input.oninput = () => {
    move(input.valueAsNumber);
    moving.forEach(draw => draw());
  };
  bar.hidden = false;
  move(slider.start);
  if (!slider.isTime) return;
  const button = add(holder, "button", {textContent: "Play"}), seconds = 4;
  let timer;
  button.onclick = () => {
    timer = timer ? clearInterval(timer) : setInterval(() => {
      input.value = (slider.at + 1) % (last + 1);
      input.oninput();
    }, 1000 * seconds / (last + 1));
    button.textContent = timer ? "Stop" : "Play";
  };
}

const drawAll = () => [...moving, ...still].forEach(draw => draw());
[...profile ? [profile] : [], ...sliders].forEach(addSlider);
addLayers();
addCharts("outputs", drawing.curves ?? []);
addCharts("data", drawing.data ?? []);
addCharts("history", drawing.history ?? []);
drawAll();
addEventListener("resize", drawAll);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawAll);
