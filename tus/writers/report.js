const rows = [...document.querySelectorAll("tbody tr")];
const heads = [...document.querySelectorAll("th")];
const input = document.querySelector("input");
const items = [...document.querySelectorAll("option")].map((option) => option.value);
// Each is an item's place among those, doubled, plus 1 if it opens a step of the pattern.
const extensionsOf = (row) => row.dataset.extensions.split(" ").map(Number);
const nameOf = (row) => row.querySelector(".name").textContent;
const collator = new Intl.Collator(undefined, { numeric: true });
const element = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });

heads.forEach((head, column) =>
  head.addEventListener("click", () => {
    const sorted = head.getAttribute("aria-sort");
    const ascending = sorted ? sorted === "descending" : column < 2;
    const compare = (a, b) =>
      column === 1 ? collator.compare(nameOf(a), nameOf(b)) : a.cells[column].dataset.value - b.cells[column].dataset.value;
    heads.forEach((other) => other.removeAttribute("aria-sort"));
    head.setAttribute("aria-sort", ascending ? "ascending" : "descending");
    const body = document.querySelector("tbody");
    for (const row of [...rows].sort((a, b) => (ascending ? compare(a, b) : compare(b, a)))) body.append(row);
  }),
);

// A name as the list spells it means that item alone. Other text means every name that holds it.
function chosenItems() {
  const plain = (name) => name.normalize("NFD").replace(/\p{M}/gu, "").trim().toLowerCase();
  const wanted = plain(input.value);
  if (items.includes(input.value)) return new Set([input.value]);
  return new Set(items.filter((name) => wanted && plain(name).includes(wanted)));
}

function mark(row, chosen) {
  for (const old of row.querySelectorAll("mark")) old.classList.contains("cut") ? old.remove() : old.replaceWith(old.textContent);
  if (row.hidden || !chosen.size) return;
  for (const item of row.querySelectorAll(".item")) {
    if (chosen.has(item.textContent)) item.replaceChildren(element("mark", "", item.textContent));
  }
  if (row.querySelector(".name mark")) return;
  const hidden = extensionsOf(row).map((extension) => items[extension >> 1]).find((name) => chosen.has(name));
  row.querySelector(".name").append(element("mark", "cut", `not shown: ${hidden}`));
}

function filter() {
  const chosen = chosenItems();
  const isOn = input.value.trim() !== "";
  for (const row of rows) {
    row.hidden = isOn && !extensionsOf(row).some((extension) => chosen.has(items[extension >> 1]));
    mark(row, chosen);
  }
  const count = `${rows.filter((row) => !row.hidden).length.toLocaleString("en")} of ${rows.length.toLocaleString("en")}`;
  const names = chosen.size > 5 ? `one of ${chosen.size} items` : [...chosen].map((name) => `“${name}”`).join(" or ");
  const reason = chosen.size ? `those with ${names}` : "no listed item has that in its name";
  document.querySelector("output").textContent = isOn ? `${count} shown: ${reason}` : "";
}

function spellWhole(row) {
  const whole = row.querySelector(".whole");
  if (!whole || whole.children.length) return;
  extensionsOf(row).forEach((extension, place, extensions) => {
    const opens = extension & 1;
    const closes = place + 1 === extensions.length || extensions[place + 1] & 1;
    whole.append(place ? (opens ? " → " : ", ") : "", opens && !closes ? "(" : "");
    whole.append(element("bdi", "item", items[extension >> 1]), closes && !opens ? ")" : "");
  });
  mark(row, chosenItems());
}

for (const row of rows) row.querySelector("summary")?.addEventListener("click", () => spellWhole(row));
document.addEventListener("toggle", (event) => spellWhole(event.target.closest("tr")), true);
input.addEventListener("input", filter);
addEventListener("pageshow", filter); // after Back, a browser may have put the text in again
