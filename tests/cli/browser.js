// Uses a report as a reader would, and sends what it sees to the page that browser.rs frames it in.
(async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const one = (selector) => document.querySelector(selector);
  const texts = (selector) => all(selector).map((node) => node.textContent.trim().replace(/\s+/g, " "));
  const press = (label, within = "") => all(`${within} button`).find((button) => button.textContent === label).click();
  const column = (number) => texts(`#rows tr > :nth-child(${number})`);
  const place = (shape) => shape.getBoundingClientRect();
  const enter = (selector, value) => {
    one(selector).value = value;
    for (const kind of ["input", "change"]) one(selector).dispatchEvent(new Event(kind));
  };
  const openRow = (name) => {
    enter("#search", name);
    one("#rows tr").click();
  };
  const play = () => {
    press("Play");
    return new Promise((resolve) => setTimeout(resolve, 3000));
  };

  async function sample(seen) {
    // Places are read off the screen, so pieces must arrive at once.
    document.head.append(Object.assign(document.createElement("style"), { textContent: "g { transition: none !important }" }));
    seen.atFirst = column(1);
    press("Moves");
    seen.byMoves = column(3);
    press("Moves");
    seen.byMovesDown = column(3);
    openRow(":2");
    seen.filtered = column(1);

    const start = all("#board g text").map(place);
    const look = () => {
      const floor = place(one("#board .floor"));
      const hasMoved = (label, index) => Math.hypot(place(label).x - start[index].x, place(label).y - start[index].y) > 5;
      return {
        name: one("dialog[open] h2").textContent,
        position: one("#position").textContent,
        moved: all("#board g text").filter(hasMoved).map((label) => label.textContent).sort(),
        gapToExit: Math.round(((floor.right - place(one("#board .target rect")).right) / floor.width) * 6),
      };
    };
    seen.opened = look();
    press("Step");
    seen.stepped = look();
    one("dialog").dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
    seen.back = look();
    await play();
    seen.played = look();
    press("Close");
    seen.isClosed = all("dialog[open]").length === 0;
    seen.injectedElements = all("i").length;
  }

  async function groups(seen) {
    const cards = all("#findings article");
    const [pictures, verdicts] = ["svg", ".verdict"].map((part) => cards.map((card) => place(card.querySelector(part))));
    seen.leadsWithPictures = pictures.map((picture, index) => picture.height > 80 && picture.bottom <= verdicts[index].top);
    // A phone has room for one group.
    seen.firstScreen = verdicts.slice(0, innerWidth > 600 ? 3 : 1).every((verdict) => verdict.bottom <= innerHeight);
    seen.scrollsSideways = document.documentElement.scrollWidth > innerWidth;
    seen.showsLocalPaths = document.documentElement.outerHTML.includes(["ann", "private"].join("/"));
    seen.scopes = texts(".cards h2 small");
    enter("#show", "common");
    seen.solvedByAll = ["small", "large", "pairs", ""].map((group) => (enter("#group", group), texts("#count")[0]));
    enter("#show", "all");

    const failed = all("#group-0 tbody").find((rows) => rows.querySelector("th").textContent === "outside");
    const reason = failed.querySelector(".remarks span");
    failed.closest(".scroll").scrollLeft = 1000;
    seen.failure = { link: reason.querySelector("a").getAttribute("href"), text: reason.textContent, isInView: place(reason).left >= 0 && place(reason).right <= innerWidth };
    openRow("txt:1");
    seen.failureInViewer = [texts("#results .remarks")[0], one("#results a").getAttribute("href")];
    press("Close");
    enter("#search", "txt:31");
    seen.unproved = [column(3)[0], getComputedStyle(one("#rows td:nth-child(3)")).fontStyle];
    enter("#search", "txt:11");
    seen.provedByOthers = [column(3)[0], getComputedStyle(one("#rows td:nth-child(3)")).fontStyle, texts("#rows td").at(-1)];

    openRow("txt:21");
    const cell = place(one("#goal .floor")).width / 6;
    const offset = (place(one("#goal .target rect")).left - place(one("#goal .floor")).left) / cell;
    seen.goal = { isShown: cell > 10, targetMovedBy: Math.round(offset) };
    press("Close");
    openRow("txt:1");
    seen.goal.isShownWithoutOne = place(one("#goal")).width > 0;
    press("Close");

    const onTwo = all("#group-1 tbody th").find((name) => name.textContent.includes("threads"));
    onTwo.closest(".scroll").scrollLeft = 1000;
    seen.scrolledRow = [onTwo.textContent, place(onTwo).left >= 0];

    enter("#search", "");
    for (const heading of ["guided", "guided"]) press(heading);
    seen.slowestFirst = column(4).slice(0, 2);
    press("Puzzle");
    one("#rows tr:last-child").scrollIntoView({ block: "end" });
    press("Next");
    const inSight = (node) => place(node).top >= 0 && place(node).bottom <= innerHeight;
    seen.afterNext = [texts("#count")[0], inSight(one("#rows tr")), inSight(one("#earlier"))];

    const chart = (name) => `.chart[data-name="${name}"]`;
    const curves = all(`${chart("expanded")} svg path`).filter((path) => path.getAttribute("stroke-width") === "1.3");
    // A marker's corners, the slope of its first side, and whether it is hollow.
    const grey = (path) => {
      const numbers = path.getAttribute("d").split("M")[1].match(/-?[\d.]+/g);
      const slope = Math.atan2(numbers[3] - numbers[1], numbers[2] - numbers[0]);
      return [numbers.length, Math.round(2 * slope), path.getAttribute("fill") === "none"].join();
    };
    const drawn = curves.slice(0, curves.length / 2);
    const firstMarker = (path) => path.getAttribute("d").split(" ")[0];
    seen.markers = { series: drawn.length, shapesInGrey: new Set(drawn.map(grey)).size, places: new Set(drawn.map(firstMarker)).size };
    seen.coinciding = texts(`${chart("self-speedup-large")} text, ${chart("cactus-small")} text`).filter((text) => text.includes(" = "));

    seen.saved = [];
    const RealBlob = Blob;
    let content;
    window.Blob = function ([part], options) {
      content = typeof part === "string" ? part : String.fromCharCode(...part.slice(0, 8));
      return new RealBlob([part], options);
    };
    HTMLAnchorElement.prototype.click = function () { seen.saved.push([this.download, content.slice(0, 4)]); };
    for (const format of ["SVG", "PDF", "CSV"]) press(`Save ${format}`, chart("cactus-large"));

    // The rules for paper, at the width of a sheet.
    for (const { media } of [...document.styleSheets[0].cssRules].filter((rule) => rule.media)) {
      media.mediaText = media.mediaText === "print" ? "all" : "not all";
    }
    one("main").style.width = "680px";
    seen.printedTablesFit = all("main table").every((table) => table.offsetWidth <= table.parentNode.offsetWidth);
  }

  async function wide(seen) {
    seen.columns = all("#group-0 table").at(-1).querySelectorAll("thead th").length;
    seen.scrolling = all("#group-0 .scroll").filter((box) => box.scrollWidth > box.clientWidth).length;
  }

  async function corpus(seen) {
    seen.count = texts("#count")[0];
    openRow("in.txt:18068");
    await play();
    seen.played = texts("#name, #position");
  }

  async function solved(seen) {
    seen.boards = [];
    for (const row of all("#rows tr")) {
      row.click();
      if (!one("#buttons").hidden) await play();
      seen.boards.push([all("#board g").length, texts("#position")[0]]);
      press("Close");
    }
  }

  async function names(seen) {
    const scatters = all('.chart[data-name^="scatter"]');
    seen.files = scatters.map((chart) => chart.dataset.name);
    seen.distinctPictures = new Set(scatters.map((chart) => [...chart.querySelectorAll("svg text")].map((text) => text.textContent).join(""))).size;
    seen.clipped = all(".chart text").filter((text) => place(text).right > place(text.closest("svg")).right).length;
  }

  const seen = {};
  try {
    await { sample, wide, groups, corpus, solved, names }[location.hash.slice(1)](seen);
  } catch (error) {
    seen.error = String(error);
  }
  parent.postMessage(JSON.stringify(seen), "*");
})();
