// Draws versions as bars over a common axis, with the period at fault behind them.

const TIMELINE_ROW = 40;

function drawTimeline([title, times, versions, fault], texts) {
  const axis = 26 + TIMELINE_ROW * versions.length;
  const across = (start, width) => ({ x: `${start}%`, width: `${width || 0.5}%` });
  const centred = (at, y, words, kind = "") =>
    svg("text", { class: kind, x: `${at}%`, y, "text-anchor": "middle" }, words);
  const bars = versions.flatMap(([name, start, width], n) => {
    const [top, isLate] = [TIMELINE_ROW * n + 42, start > 50];
    const label = {
      x: `${start + (isLate ? width : 0)}%`,
      dx: isLate ? -4 : 4,
      y: top - 5,
      "text-anchor": isLate ? "end" : "start",
    };
    return [
      svg("text", label, texts[name]),
      svg("rect", { class: "version", ...across(start, width), y: top, height: 14, rx: 3 }),
    ];
  });
  const ticks = times.flatMap(([, at], n) => [
    svg("line", { x1: `${at}%`, x2: `${at}%`, y1: 20, y2: axis + 4 }),
    centred(at, axis + 18, `t${n + 1}`),
  ]);
  const [kind, start, width] = fault;
  const picture = svg(
    "svg",
    { width: "100%", height: axis + 24, role: "img", "aria-label": texts[title] },
    svg("rect", { class: "fault", ...across(start, width), y: 20, height: axis - 20 }),
    centred(start + width / 2, 13, texts[kind], "fault-name"),
    ...ticks,
    ...bars,
  );
  const legend = times.map(([time], n) => html("li", {}, html("b", {}, `t${n + 1} `), texts[time]));
  return html(
    "figure",
    { class: "timeline" },
    html("figcaption", {}, texts[title]),
    picture,
    html("ol", {}, ...legend),
  );
}
