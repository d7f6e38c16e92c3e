// Uses a report as a reader would, and leaves what it finds in the page.
{
  const all = selector => [...document.querySelectorAll(selector)];
  const caption = canvas => canvas.parentElement.querySelector("b").textContent;
  const height = element => element.getBoundingClientRect().height;

  // coloured returns the pixels that are not grey, as axes and their numbers are.
  const coloured = canvas => {
    const {data} = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height), found = [];
    for (let i = 0; i < data.length / 4; i++) {
      const [red, green, blue, opacity] = data.subarray(4 * i, 4 * i + 4);
      if (opacity > 128 && Math.max(red, green, blue) - Math.min(red, green, blue) > 45) found.push([i % canvas.width, Math.floor(i / canvas.width)]);
    }
    return found;
  };
  const pixels = all("canvas").map(coloured), colours = Object.fromEntries(all("canvas").map((canvas, i) => [caption(canvas), pixels[i].length]));

  const barRoom = 62, first = all("canvas")[0], frame = first.getBoundingClientRect(), map = pixels[0].filter(([x]) => x < first.width - barRoom);
  const middle = k => map.reduce((sum, pixel) => sum + pixel[k] + 0.5, 0) / map.length;
  first.dispatchEvent(new PointerEvent("pointermove", {clientX: frame.left + middle(0), clientY: frame.top + middle(1)}));
  const readout = first.parentElement.querySelector("span").textContent;

  const moved = {};
  for (const slider of all("input[type=range]").reverse()) {
    const before = all("canvas").map(canvas => canvas.toDataURL());
    slider.value = 0;
    slider.dispatchEvent(new Event("input"));
    moved[slider.parentElement.textContent] = all("canvas").filter((canvas, i) => canvas.toDataURL() !== before[i]).map(caption);
  }

  console.log("visited");
  document.body.appendChild(Object.assign(document.createElement("pre"), {id: "visit"})).textContent = JSON.stringify({
    title: document.title, heading: all("h1")[0].textContent, firstSection: all("section")[0].id,
    markup: all("img, .markup").length, requests: performance.getEntriesByType("resource").length,
    fractions: all("mfrac").map(fraction => height(fraction) / height(fraction.firstChild)), colours, moved, readout,
  });
}
