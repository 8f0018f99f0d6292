/** Return a new element. Children that are strings stay text, whatever they hold. */
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** Fills the list of players and the selected one's details. The result shows a tick. */
function makePlayers(find, game, select) {
  const rows = game.players.map((player) => {
    const label = element("b", { className: SIDES[player.side] }, `${player.number}${player.isGoalie ? " G" : ""}`);
    const row = element("button", { title: player.name, onclick: () => select(player) }, label, element("span"));
    find(`.roster .${SIDES[player.side]}-players`).append(row);
    return row;
  });
  const line = (name, ...figure) => element("div", {}, element("span", {}, name), ...figure);
  const gauge = (name, percent) =>
    line(name, element("progress", { max: 100, value: percent }), element("span", {}, `${percent}%`));

  function details(tick, player) {
    const title = `${player.name}${player.isGoalie ? ", goalie" : ""}`, action = game.action(tick, player);
    const lines = [element("p", {}, element("b", { className: SIDES[player.side] }, title), action && `: ${action}`)];
    const chances = game.chances(tick, player), value = game.value(tick, player), { bodies } = game.tracks;
    lines.push(...chances.map((chance) => gauge(...chance)));
    if (value !== undefined) lines.push(line("value", value.toFixed(3)));
    if (bodies) lines.push(gauge("stamina", bodies(tick, player.index, 0)));
    if (bodies) lines.push(line("view cone", `${bodies(tick, player.index, 2)}°, neck ${bodies(tick, player.index, 1)}°`));
    if (action && !chances.length) lines.push(element("p", { className: "hint" }, "The replay has no probabilities for this policy."));
    return lines;
  }

  return (tick, selected) => {
    game.players.forEach((player, n) => {
      rows[n].lastChild.textContent = game.action(tick, player);
      rows[n].setAttribute("aria-pressed", player === selected);
    });
    const hint = element("p", { className: "hint" }, "Select a player, here or on the pitch.");
    find(".selected").replaceChildren(...(selected ? details(tick, selected) : [hint]));
  };
}

/** Fills the timeline's marks, the list of events, and its filters. Returns the events that pass. */
function makeEvents(find, game, visit) {
  const KINDS = { goal: "Goals", shot: "Shots", restart: "Restarts", foul: "Fouls" }, hidden = new Set();
  const shown = () => game.events.filter((event) => !hidden.has(event.kind));

  function fill() {
    const [marks, rows] = [find(".marks"), find(".events")];
    for (const list of [marks, rows]) list.replaceChildren();
    for (const event of shown()) {
      const className = `${event.kind} ${SIDES[event.side] ?? ""}`, onclick = () => visit(event);
      const score = game.score(event.tick), title = `${event.words}, ${score}, at tick ${event.tick}`;
      marks.append(element("i", { className, title, onclick, style: `left: ${(100 * event.tick) / game.ticks}%` }));
      const cells = [event.tick, event.words, score].map((text) => element("span", {}, text));
      rows.append(element("button", { className, title, onclick }, ...cells));
    }
    if (!shown().length) rows.append(element("p", { className: "hint" }, "No events to show."));
  }

  for (const [kind, name] of Object.entries(KINDS)) {
    const count = game.events.filter((event) => event.kind === kind).length;
    const onchange = ({ target }) => fill(target.checked ? hidden.delete(kind) : hidden.add(kind));
    const box = element("input", { type: "checkbox", name: kind, checked: true, onchange });
    if (count) find(".filters").append(element("label", {}, box, `${name} (${count})`));
  }
  fill();
  return shown;
}
