"use strict";

// Users' text reaches the page only through textContent.

function setUpTable() {
  const pageSize = 20;
  const rows = JSON.parse(document.getElementById("rows").textContent);
  const heads = [...document.querySelectorAll("#targets th")];
  const [filter, range, previous, next] = ["filter", "range", "previous", "next"].map((id) => document.getElementById(id));
  const collator = new Intl.Collator("en", { numeric: true });
  const number = (n) => n.toLocaleString("en");
  let sorted = rows;
  let matching = rows;

  function cell(row, head) {
    const td = document.createElement("td");
    const value = row[head.dataset.key] ?? "";
    td.className = head.className;
    if (head.classList.contains("margin")) {
      td.textContent = (value < 0 ? "" : "+") + value.toFixed(3);
      td.classList.toggle("wrong", value < 0);
    } else if (typeof value === "number") {
      td.textContent = number(value);
    } else {
      const marked = head.dataset.key === "status" && value === "blocked";
      td.appendChild(document.createElement(marked ? "mark" : "bdi")).textContent = td.title = value;
    }
    return td;
  }

  function show(first) {
    const shown = matching.slice(first, first + pageSize);
    document.querySelector("#targets tbody").replaceChildren(...shown.map((row) => {
      const tr = document.createElement("tr");
      tr.append(...heads.map((head) => cell(row, head)));
      return tr;
    }));
    range.textContent = shown.length ? `Rows ${number(first + 1)}–${number(first + shown.length)} of ${number(matching.length)}` : "No rows";
    previous.disabled = first === 0;
    next.disabled = first + pageSize >= matching.length;
    previous.onclick = () => show(first - pageSize);
    next.onclick = () => show(first + pageSize);
  }

  // Every word must occur in a row. Rows with exactly that id come first, or "7" would drown in "17" and "70".
  function applyFilter() {
    const query = filter.value.trim();
    const words = query.toLowerCase().split(/\s+/);
    const found = sorted.filter((row) => {
      const text = [row.target, row.class, row.status, row.method, row.victim].join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    });
    matching = found.sort((a, b) => (b.target === query) - (a.target === query));
    show(0);
  }

  // Empty cells go last in either direction.
  function sortBy(head) {
    const sign = head.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    heads.forEach((other) => other.removeAttribute("aria-sort"));
    head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const key = head.dataset.key;
    const compare = head.classList.contains("number") ? (a, b) => a - b : collator.compare;
    const filled = rows.filter((row) => key in row).sort((a, b) => sign * compare(a[key], b[key]));
    sorted = filled.concat(rows.filter((row) => !(key in row)));
    applyFilter();
  }

  heads.forEach((head) => head.addEventListener("click", () => sortBy(head)));
  filter.addEventListener("input", applyFilter);
  show(0);
}

function setUpPictures() {
  document.getElementById("picked")?.addEventListener("change", ({ target }) => {
    document.querySelectorAll("#pictures article").forEach((picture, i) => (picture.hidden = i !== target.selectedIndex));
  });
}

setUpTable();
setUpPictures();
