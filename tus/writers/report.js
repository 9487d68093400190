const rows = [...document.querySelectorAll("tbody tr")];
const heads = [...document.querySelectorAll("th")];
const nameOf = (row) => row.querySelector(".name").textContent.toLowerCase();

heads.forEach((head, column) =>
  head.addEventListener("click", () => {
    const sorted = head.getAttribute("aria-sort");
    const ascending = sorted ? sorted === "descending" : column < 2;
    const compare = (a, b) =>
      column === 1 ? nameOf(a).localeCompare(nameOf(b)) : a.cells[column].dataset.value - b.cells[column].dataset.value;
    heads.forEach((other) => other.removeAttribute("aria-sort"));
    head.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    const body = document.querySelector("tbody");
    for (const row of [...rows].sort((a, b) => (ascending ? compare(a, b) : compare(b, a)))) body.append(row);
  }),
);

document.querySelector("input")?.addEventListener("input", (event) => {
  const words = event.target.value.toLowerCase().split(/\s+/);
  for (const row of rows) row.hidden = !words.every((word) => nameOf(row).includes(word));
  document.querySelector("output").textContent = `${rows.filter((row) => !row.hidden).length} of ${rows.length} shown`;
});
