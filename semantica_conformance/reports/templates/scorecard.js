function filterGates(rows) {
  const heading = (row) =>
    `${row.closest(".track").querySelector("h3").textContent} ${row.closest("table").caption.textContent}`;
  const texts = rows.map((row) => `${heading(row)} ${row.textContent}`.toLowerCase());
  watchFilters(rows.length, (typed, statuses) => {
    const words = typed.toLowerCase().split(/\s+/).filter(Boolean);
    rows.forEach((row, place) => {
      const isWanted = words.every((word) => texts[place].includes(word));
      row.hidden = !(isWanted && statuses.has(row.dataset.status));
    });
    for (const holder of document.querySelectorAll("table, .track")) {
      holder.hidden = !holder.querySelector("tbody:not([hidden])");
    }
    if (words.length) for (const track of document.querySelectorAll(".track")) track.open = true;
    return [rows.filter((row) => !row.hidden).length, words.map((word) => `text “${word}”`)];
  });
}

if (document.querySelector("tbody")) filterGates([...document.querySelectorAll("tbody")]);
