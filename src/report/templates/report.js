// The table of puzzles, the player, and saving plots. Users' text only ever goes into text nodes.
"use strict";
(() => {
  const PAGE = 25;
  const CELL = 40;
  const byId = (id) => document.getElementById(id);
  const { entrants, rows } = JSON.parse(byId("data").textContent);
  for (const [index, row] of rows.entries()) {
    row.index = index;
    row.runs = row.runs.map((run) => {
      const [ending, time, cost, expanded, memory, reason, output] = run ?? ["not run"];
      return { ending, time, cost, expanded, memory, reason, output };
    });
  }

  function fill(node, attributes, children) {
    for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
    node.append(...children);
    return node;
  }
  const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
  const svg = (tag, attributes, ...children) =>
    fill(document.createElementNS(byId("board").namespaceURI, tag), attributes, children);

  function scaled(value, [unit, ...larger]) {
    if (value >= 999.5 && larger.length) return scaled(value / 1000, larger);
    return `${value >= 99.95 ? Math.round(value) : value.toPrecision(3)} ${unit}`;
  }
  const duration = (seconds) => scaled(seconds * 1e6, ["µs", "ms", "s"]);
  const size = (bytes) => scaled(bytes / 1000, ["kB", "MB", "GB"]);
  const count = (number) => number.toLocaleString("en");
  const named = ({ name, threads, colour }) => [
    html("span", { class: "swatch", style: `background: ${colour}` }),
    name,
    html("small", {}, threads > 1 ? ` ${threads}\u00a0threads` : ""),
  ];
  const isSolved = (run) => run.time != null;
  const isUnproved = (run) => isSolved(run) && run.cost != null && run.ending !== "optimal";
  const styleOf = (run) => (run.ending === "wrong" ? "wrong" : isUnproved(run) ? "unproved" : isSolved(run) ? "" : "unsolved");
  const atMost = (cost) => `≤\u00a0${cost}`;

  // Saving plots

  const asFile = {
    SVG: (chart) => new XMLSerializer().serializeToString(chart.querySelector("svg")),
    PDF: (chart) => Uint8Array.from(chart.dataset.pdf.match(/../g), (byte) => parseInt(byte, 16)),
    CSV: (chart) => chart.dataset.csv,
  };
  for (const chart of document.querySelectorAll(".chart")) {
    const buttons = Object.entries(asFile).map(([format, content]) => {
      const button = html("button", {}, `Save ${format}`);
      button.onclick = () => {
        const href = URL.createObjectURL(new Blob([content(chart)], { type: "application/octet-stream" }));
        html("a", { href, download: `${chart.dataset.name}.${format.toLowerCase()}` }).click();
      };
      return button;
    });
    chart.append(html("div", { class: "controls" }, ...buttons));
  }

  // The table

  const hasBoards = rows.some((row) => row.board);
  const metrics = new Set(rows.map((row) => row.metric));
  const noCost = (row) => row.runs.map((run) => run.ending).filter((ending) => ending.startsWith("unsolvable")).sort()[0] ?? "unknown";
  const costCell = (row) => {
    if (row.cost == null) return html("td", {}, noCost(row));
    const cost = metrics.size > 1 ? `${row.cost} ${row.metric}` : row.cost;
    return row.proved ? html("td", {}, cost) : html("td", { class: "unproved", title: "Not proved optimal" }, atMost(cost));
  };
  // A folder that every puzzle shares only takes room.
  let folder = rows[0]?.id.replace(/[^/]*$/, "") ?? "";
  while (folder && !rows.every((row) => row.id.startsWith(folder))) folder = folder.replace(/[^/]*\/$/, "");
  const columns = [
    {
      title: ["Puzzle"],
      key: (row) => row.index,
      cell: (row) => html("th", { scope: "row" }, html("button", {}, row.id.slice(folder.length)), html("small", {}, row.title ? ` ${row.title}` : "")),
    },
    hasBoards && {
      title: ["Size"],
      key: ({ board }) => board && board.width * board.height,
      cell: ({ board }) => html("td", {}, board ? `${board.width}×${board.height}` : ""),
    },
    {
      title: [metrics.size > 1 ? "Cost" : metrics.has("steps") ? "Steps" : "Moves"],
      key: (row) => row.cost,
      cell: costCell,
    },
    ...entrants.map((entrant, index) => ({
      title: named(entrant),
      key: (row) => row.runs[index].time,
      isBlank: (row) => ["not applicable", "not run"].includes(row.runs[index].ending),
      cell: ({ runs }) => {
        const run = runs[index];
        const proofs = runs.filter((other) => isSolved(other) && !isUnproved(other));
        const isFastest = proofs.includes(run) && runs.length > 1 && proofs.every((other) => other.time >= run.time);
        const text = !isSolved(run) ? run.ending : duration(run.time) + (isUnproved(run) ? ` (${atMost(run.cost)})` : "");
        return html("td", { class: isFastest ? "best" : styleOf(run), title: run.reason ?? run.ending }, text);
      },
    })),
  ].filter(Boolean);
  const filters = {
    all: () => true,
    common: (row) => row.byAll,
    unsolved: (row) => !row.byAll,
    wrong: (row) => row.runs.some((run) => run.ending === "wrong"),
  };
  const view = { column: columns[0], sign: 1, first: 0 };

  function showRows(first) {
    const [text, group] = [byId("search").value.trim().toLowerCase(), byId("group").value];
    const isNamed = (row) => `${row.id} ${row.title ?? ""}`.toLowerCase().includes(text);
    const found = rows.filter((row) => (!group || row.group === group) && filters[byId("show").value](row) && isNamed(row));
    // What has no value sorts as the largest: an unsolved run is the slowest. What never ran stays last.
    const key = (row) => view.column.key(row) ?? Number.MAX_VALUE;
    const isBlank = view.column.isBlank ?? (() => false);
    found.sort((a, b) => isBlank(a) - isBlank(b) || view.sign * (key(a) - key(b)));
    const page = found.slice(first, first + PAGE);
    view.first = first;
    byId("rows").replaceChildren(...page.map((row) => {
      const line = html("tr", {}, ...columns.map((column) => column.cell(row)));
      line.onclick = () => open(row);
      return line;
    }));
    for (const column of columns) {
      column.heading.ariaSort = column !== view.column ? "none" : view.sign > 0 ? "ascending" : "descending";
    }
    byId("count").textContent = found.length
      ? `${count(first + 1)} to ${count(first + page.length)} of ${count(found.length)}`
      : "No puzzle matches.";
    byId("earlier").disabled = first === 0;
    byId("later").disabled = first + PAGE >= found.length;
    byId("earlier").hidden = byId("later").hidden = found.length <= PAGE;
  }

  for (const column of columns) {
    column.heading = html("th", { scope: "col" }, html("button", {}, ...column.title));
    column.heading.onclick = () => {
      Object.assign(view, { column, sign: column === view.column ? -view.sign : 1 });
      showRows(0);
    };
    byId("headings").append(column.heading);
  }
  byId("search").oninput = byId("group").onchange = byId("show").onchange = () => showRows(0);
  function turnPage(by) {
    showRows(view.first + by * PAGE);
    if (byId("listing").getBoundingClientRect().top < 0) byId("listing").scrollIntoView();
  }
  byId("earlier").onclick = () => turnPage(-1);
  byId("later").onclick = () => turnPage(1);
  showRows(0);

  // The player

  let player = { moves: [], shapes: [], done: 0 };

  function drawBoard(place, { width, height, exit, target, pieces, walls }, hasGoal) {
    const box = (x, y, across, down, inset, more) =>
      svg("rect", { x: x * CELL + inset, y: y * CELL + inset, width: across * CELL - 2 * inset, height: down * CELL - 2 * inset, rx: 5, ...more });
    const shapes = pieces.map(([label, vertical, x, y, length], index) => {
      const [across, down] = vertical ? [1, length] : [length, 1];
      const room = across * CELL - 10;
      const squeeze = label.length * 10 > room ? { textLength: room, lengthAdjust: "spacingAndGlyphs" } : {};
      const text = svg("text", { x: (x + across / 2) * CELL, y: (y + down / 2) * CELL, ...squeeze }, label);
      return svg("g", { class: index === target ? "target" : "" }, box(x, y, across, down, 3), text);
    });
    const [, , x, y] = pieces[target];
    const [atX, atY, turn] = { right: [width, y + 0.5, 0], bottom: [x + 0.5, height, 90], left: [0, y + 0.5, 180], top: [x + 0.5, 0, 270] }[exit];
    place.setAttribute("viewBox", `-18 -18 ${width * CELL + 36} ${height * CELL + 36}`);
    place.replaceChildren(
      box(0, 0, width, height, -1, { class: "floor" }),
      svg("path", { class: "exit", visibility: hasGoal ? "hidden" : "visible", d: "M5 -10 L16 0 L5 10 Z", transform: `translate(${atX * CELL} ${atY * CELL}) rotate(${turn})` }),
      ...walls.map(([x, y]) => box(x, y, 1, 1, 3, { class: "wall" })),
      ...shapes,
    );
    return shapes;
  }

  function seek(done) {
    const { row, moves, shapes } = player;
    player.done = done = Math.max(0, Math.min(done, moves.length));
    const offsets = shapes.map(() => 0);
    for (const [piece, cells] of moves.slice(0, done)) offsets[piece] += cells * CELL;
    for (const [piece, shape] of shapes.entries()) {
      shape.style.transform = `translate${row.board.pieces[piece][1] ? "Y" : "X"}(${offsets[piece]}px)`;
      shape.classList.toggle("moved", piece === moves[done - 1]?.[0]);
    }
    for (const [index, button] of [...byId("moves").children].entries()) button.ariaCurrent = index === done - 1 ? "step" : null;
    byId("position").textContent = !row.moves
      ? noCost(row) === "unsolvable" ? "This puzzle has no solution." : "No solution is stored."
      : moves.length ? `Move ${done} of ${moves.length}${row.goal ? ", toward the goal" : ""}${row.proved ? "" : " (not proved optimal)"}` : "The board starts solved.";
  }

  function pause() {
    clearInterval(player.timer);
    player.timer = null;
    byId("play").textContent = "Play";
  }

  function jump(done) {
    pause();
    seek(done);
  }

  function play() {
    const advance = () => (player.done + 1 < player.moves.length ? seek : jump)(player.done + 1);
    byId("play").textContent = "Pause";
    player.timer = setInterval(advance, 500);
    if (player.done < player.moves.length) advance();
    else seek(0);
  }

  function resultRows(run, index) {
    const figure = (value, show) => html("td", {}, value == null ? "n/a" : show(value));
    const link = run.output ? html("a", { href: run.output }, "Its output") : "";
    const remark = html("tr", { class: "remarks" }, html("td", { colspan: 6 }, html("div", {}, run.reason ?? "", " ", link)));
    return html("tbody", {},
      html("tr", {},
        html("th", { scope: "row" }, ...named(entrants[index])),
        html("td", { class: styleOf(run) }, run.ending),
        figure(run.cost, isUnproved(run) ? atMost : count), figure(run.time, duration), figure(run.expanded, count), figure(run.memory, size),
      ),
      run.reason || run.output ? remark : "",
    );
  }

  function open(row) {
    pause();
    const moves = row.moves ?? [];
    player = { row, moves, shapes: row.board ? drawBoard(byId("board"), row.board, row.goal) : [], done: 0 };
    byId("aim").hidden = !row.goal;
    if (row.goal) {
      const atGoal = ([label, vertical, x, y, length], piece) => [label, vertical, vertical ? x : row.goal[piece], vertical ? row.goal[piece] : y, length];
      drawBoard(byId("goal"), { ...row.board, pieces: row.board.pieces.map(atGoal) }, true);
    }
    byId("name").textContent = row.title ? `${row.id} (${row.title})` : row.id;
    byId("player").hidden = !row.board;
    byId("no-board").hidden = Boolean(row.board);
    byId("buttons").hidden = !moves.length;
    byId("moves").replaceChildren(...moves.map(([piece, cells], index) => {
      const button = html("button", {}, `${row.board.pieces[piece][0]}${cells > 0 ? "+" : ""}${cells}`);
      button.onclick = () => jump(index + 1);
      return button;
    }));
    byId("results").replaceChildren(byId("results").tHead, ...row.runs.map(resultRows));
    seek(0);
    byId("viewer").showModal();
  }

  byId("play").onclick = () => (player.timer ? pause() : play());
  byId("restart").onclick = () => jump(0);
  byId("back").onclick = () => jump(player.done - 1);
  byId("step").onclick = () => jump(player.done + 1);
  byId("close").onclick = () => byId("viewer").close();
  // The event comes late, perhaps after the next puzzle has opened.
  byId("viewer").onclose = () => byId("viewer").open || pause();
  byId("viewer").onkeydown = ({ key }) => {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (by) jump(player.done + by);
  };
})();
