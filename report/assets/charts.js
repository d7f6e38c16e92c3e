"use strict";
// Lines and maps on a canvas. A scale is {name, lo, hi, log}.

const lineColours = ["#d54600", "#009e73", "#e69f00", "#cc79a7", "#56b4e9"];
const rising = [[60, 10, 90], [58, 82, 140], [34, 144, 140], [96, 200, 98], [250, 230, 40]];
const diverging = [[33, 80, 160], [130, 175, 215], [238, 238, 238], [235, 150, 115], [170, 25, 40]];

const themed = name => getComputedStyle(document.body).getPropertyValue(name);
const shareOf = (s, x) => s.log ? Math.log(x / s.lo) / Math.log(s.hi / s.lo) : (x - s.lo) / (s.hi - s.lo);
const placeAt = (s, share) => s.log ? s.lo * (s.hi / s.lo) ** share : s.lo + share * (s.hi - s.lo);

function numberText(x, digits = 4) {
  const rounded = Number(x.toPrecision(Math.min(digits, 17))), size = Math.abs(rounded);
  const text = size !== 0 && (size < 1e-3 || size >= 1e6) ? rounded.toExponential().replace("+", "") : String(rounded);
  return text.replaceAll("-", "−");
}

// ticks returns round places on a scale, with their texts.
function ticks(s, most) {
  const marks = [];
  if (s.log && s.hi >= 30 * s.lo) {
    const first = Math.ceil(Math.log10(s.lo) - 1e-9), last = Math.floor(Math.log10(s.hi) + 1e-9);
    for (let power = first; power <= last; power += Math.ceil((last - first + 1) / most)) {
      marks.push({at: 10 ** power, text: numberText(10 ** power)});
    }
    return marks;
  }
  const span = s.hi - s.lo, unit = 10 ** Math.floor(Math.log10(span / most));
  const step = unit * ([1, 2, 5].find(factor => span / (factor * unit) <= most) ?? 10);
  const digits = 2 + Math.ceil(Math.log10(Math.max(-s.lo, s.hi, step) / step));
  for (let i = 0, first = Math.ceil(s.lo / step - 1e-9); i <= most && (first + i) * step <= s.hi + 1e-9 * step; i++) {
    marks.push({at: (first + i) * step, text: numberText((first + i) * step, digits)});
  }
  return marks;
}

// scaleFor returns one that holds some values, with a margin.
function scaleFor(values, log) {
  let lo = Infinity, hi = -Infinity;
  for (const value of values) {
    if (Number.isFinite(value) && (!log || value > 0)) [lo, hi] = [Math.min(lo, value), Math.max(hi, value)];
  }
  if (lo > hi) return {lo: log ? 0.1 : -1, hi: 1, log};
  if (log) return {lo: lo / 1.5, hi: hi * 1.5, log};
  const size = Math.max(-lo, hi), margin = hi - lo > 1e-10 * size ? (hi - lo) / 25 : size / 100 || 1;
  return {lo: lo - margin, hi: hi + margin, log};
}

function shade(palette, share) {
  const position = Math.min(Math.max(share, 0), 1) * (palette.length - 1), i = Math.min(Math.floor(position), palette.length - 2);
  return palette[i].map((value, k) => value + (position - i) * (palette[i + 1][k] - value));
}

class Figure {
  // The remark shows while the pointer is elsewhere.
  constructor(parent, remark = "") {
    const add = (to, tag) => to.appendChild(document.createElement(tag));
    const figure = add(parent, "figure"), caption = add(figure, "figcaption");
    figure.className = "card";
    [this.title, this.readout, this.canvas] = [add(caption, "b"), add(caption, "span"), add(figure, "canvas")];
    this.readout.textContent = this.remark = remark;
    this.pen = this.canvas.getContext("2d");
    this.canvas.onpointermove = event => {
      const {left, top, width, height} = this.box, x = (event.offsetX - left) / width, y = 1 - (event.offsetY - top) / height;
      this.readout.textContent = Math.min(x, y) >= 0 && Math.max(x, y) <= 1 ? this.describe(x, y) : this.remark;
    };
    this.canvas.onpointerleave = () => this.readout.textContent = this.remark;
  }

  // begin clears the canvas and lays out the box for the data, with room on its right, and true to an aspect if there is one.
  begin(title, across, up, right, aspect) {
    const {canvas, pen} = this, full = canvas.clientWidth, font = "12px system-ui, sans-serif", top = 10, bottom = 40;
    this.title.textContent = this.title.title = canvas.ariaLabel = title;
    pen.font = font;
    let left = (up.name ? 30 : 14) + Math.max(24, ...ticks(up, 6).map(tick => pen.measureText(tick.text).width));
    let width = Math.max(full - left - right, 40), height = Math.round(Math.min(0.56 * full, 260));
    if (aspect) {
      height = Math.round(Math.min(width * aspect, 400));
      [left, width] = [left + (width - height / aspect) / 2, height / aspect];
    }
    const room = Math.max(height, 110);
    this.box = {left: Math.round(left), top: top + Math.round((room - height) / 2), width: Math.round(width), height};
    [canvas.width, canvas.height] = [full * devicePixelRatio, (top + room + bottom) * devicePixelRatio];
    pen.scale(devicePixelRatio, devicePixelRatio);
    pen.font = font;
    this.x = value => this.box.left + this.box.width * shareOf(across, value);
    this.y = value => this.box.top + height * (1 - shareOf(up, value));
    return {top, room};
  }

  text(text, x, y, align) {
    Object.assign(this.pen, {fillStyle: themed("--faint"), textAlign: align, textBaseline: "middle"}).fillText(text, x, y);
  }

  stroke(colour, width, points, dashes = []) {
    const pen = Object.assign(this.pen, {strokeStyle: colour, lineWidth: width, lineJoin: "round"});
    pen.setLineDash(dashes);
    pen.beginPath();
    let joined = false;
    for (const [x, y] of points) {
      if (joined) pen.lineTo(x, y); else pen.moveTo(x, y);
      joined = Number.isFinite(x + y);
    }
    pen.stroke();
  }

  axes(across, up, ruled) {
    const {left, top, width, height} = this.box, bottom = top + height, colour = themed(ruled ? "--rule" : "--faint");
    for (const tick of ticks(across, Math.max(2, Math.min(Math.floor(width / 55), 8)))) {
      const x = this.x(tick.at);
      this.stroke(colour, 1, [[x, bottom + 4], [x, ruled ? top : bottom]]);
      this.text(tick.text, x, bottom + 14, "center");
    }
    let widest = 0;
    for (const tick of ticks(up, Math.max(1, Math.min(Math.floor(height / 24), 6)))) {
      const y = this.y(tick.at);
      this.stroke(colour, 1, [[left - 4, y], [ruled ? left + width : left, y]]);
      this.text(tick.text, left - 7, y, "right");
      widest = Math.max(widest, this.pen.measureText(tick.text).width);
    }
    this.text(across.name, left + width / 2, bottom + 31, "center");
    this.pen.save();
    this.pen.translate(left - widest - 18, top + height / 2);
    this.pen.rotate(up.name?.length > 2 ? -Math.PI / 2 : 0);
    this.text(up.name ?? "", 0, 0, "center");
    this.pen.restore();
  }

  // lines draws series, each {name, x, y, mark}. The first of them answers the pointer.
  lines(title, across, up, series) {
    this.begin(title, across, up, 16);
    this.axes(across, up, true);
    const isKnown = s => ["rings", "dashes"].includes(s.mark), later = series.slice(1).filter(s => !isKnown(s));
    const colour = i => isKnown(series[i]) ? themed("--ink") : i ? lineColours[later.indexOf(series[i]) % lineColours.length] : themed("--accent");
    series.forEach((s, i) => this.marks(s.mark, colour(i), s.x.map((x, p) => [this.x(x), this.y(s.y[p] ?? NaN)])));
    let right = this.box.left + this.box.width;
    for (let i = series.length - 1; i >= 0 && series.length > 1; i--) {
      const y = this.box.top + this.box.height + 31;
      this.text(series[i].name, right, y, "right");
      right -= this.pen.measureText(series[i].name).width + 24;
      this.marks(series[i].mark, colour(i), ["dots", "rings"].includes(series[i].mark) ? [[right + 16, y]] : [[right + 8, y], [right + 20, y]]);
    }
    this.describe = share => {
      const {x, y} = series[0], distance = p => Math.abs(shareOf(across, x[p]) - share);
      const p = x.reduce((best, _, other) => distance(other) < distance(best) ? other : best, 0);
      return Number.isFinite(y[p]) ? `${across.name} = ${numberText(x[p])}: ${numberText(y[p])}` : "";
    };
  }

  marks(mark, colour, points) {
    if (mark === "dashes") return this.stroke(colour, 1, points, [4, 4]);
    if (!mark && points.length > 1) return this.stroke(colour, 2, points);
    const pen = Object.assign(this.pen, {strokeStyle: colour, fillStyle: colour, lineWidth: 1}), radius = points.length > 300 ? 0.6 : 1;
    pen.setLineDash([]);
    for (const [x, y] of points) {
      pen.beginPath();
      pen.arc(x, y, radius * (mark === "rings" ? 3.6 : 2.2), 0, 2 * Math.PI);
      if (mark === "rings") pen.stroke(); else pen.fill();
    }
  }

  // map colours the values that at gives for shares of the width and height, and leaves NaN empty.
  map(title, across, up, aspect, at, range, palette) {
    const barTicks = ticks(range, 6);
    this.pen.font = "12px system-ui, sans-serif";
    const {top: barTop, room} = this.begin(title, across, up, 34 + Math.max(36, ...barTicks.map(tick => this.pen.measureText(tick.text).width)), aspect);
    const {left, top, width, height} = this.box, barLeft = left + width + 14;
    this.paint(left, top, width, height, palette, (x, y) => shareOf(range, at(x, y)));
    this.paint(barLeft, barTop, 10, room, palette, (_, y) => y);
    for (const tick of barTicks) this.text(tick.text, barLeft + 15, barTop + room * (1 - shareOf(range, tick.at)), "left");
    this.axes(across, up, false);
    this.describe = (x, y) => Number.isNaN(at(x, y)) ? "" :
      `${across.name} = ${numberText(placeAt(across, x), 3)}, ${up.name} = ${numberText(placeAt(up, y), 3)}: ${numberText(at(x, y))}`;
  }

  paint(left, top, width, height, palette, level) {
    const sheet = Object.assign(document.createElement("canvas"), {width: Math.max(width, 1), height: Math.max(height, 1)});
    const image = new ImageData(sheet.width, sheet.height), shades = Array.from({length: 256}, (_, i) => [...shade(palette, i / 255), 255]);
    for (let j = 0; j < height; j++) {
      for (let i = 0; i < width; i++) {
        const share = level((i + 0.5) / width, 1 - (j + 0.5) / height);
        if (!Number.isNaN(share)) image.data.set(shades[Math.round(255 * Math.min(Math.max(share, 0), 1))], 4 * (j * width + i));
      }
    }
    sheet.getContext("2d").putImageData(image, 0, 0);
    this.pen.drawImage(sheet, left, top);
  }

  // level marks a share of the height of a map.
  level(share) {
    const {left, top, width, height} = this.box, y = top + height * (1 - share);
    this.stroke("#fff", 1.5, [[left, y], [left + width, y]], [5, 4]);
  }
}
