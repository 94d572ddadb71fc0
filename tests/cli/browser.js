// Uses the report as a reader would, and writes what it sees into an output element for browser.rs.
(async () => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const press = (label) => all("button").find((button) => button.textContent === label).click();
  const column = (number) => all(`#rows tr > :nth-child(${number})`).map((cell) => cell.textContent);
  const seen = {};
  try {
    // Places are read off the screen, so pieces must arrive at once.
    document.head.append(Object.assign(document.createElement("style"), { textContent: "g { transition: none !important }" }));
    seen.atFirst = column(1);
    press("Moves");
    seen.byMoves = column(3);
    press("Moves");
    seen.byMovesDown = column(3);
    Object.assign(all("#search")[0], { value: ":2" }).dispatchEvent(new Event("input"));
    seen.filtered = column(1);

    all("#rows tr")[0].click();
    const place = (shape) => shape.getBoundingClientRect();
    const start = all("#board g text").map(place);
    const look = () => {
      const floor = place(all("#board .floor")[0]);
      const hasMoved = (label, index) => Math.hypot(place(label).x - start[index].x, place(label).y - start[index].y) > 5;
      return {
        name: all("dialog[open] h2")[0].textContent,
        position: all("#position")[0].textContent,
        moved: all("#board g text").filter(hasMoved).map((label) => label.textContent).sort(),
        gapToExit: Math.round(((floor.right - place(all("#board .target rect")[0]).right) / floor.width) * 6),
      };
    };
    seen.opened = look();
    press("Step");
    seen.stepped = look();
    all("dialog")[0].dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowLeft" }));
    seen.back = look();
    press("Play");
    await new Promise((resolve) => setTimeout(resolve, 5000));
    seen.played = look();
    press("Close");
    seen.isClosed = all("dialog[open]").length === 0;
    seen.injectedElements = all("i").length;
  } catch (error) {
    seen.error = String(error);
  }
  document.body.append(Object.assign(document.createElement("output"), { textContent: JSON.stringify(seen) }));
})();
