const VIEWER = `
  <div class="stage">
    <header><span class="home"></span><span class="score"></span><span class="away"></span></header>
    <div class="status"><b class="mode"></b><span class="at-ball"></span></div>
    <div class="field"><canvas role="img" aria-label="The pitch"></canvas></div>
    <div class="timeline"><input type="range" min="0" value="0" aria-label="Tick"><div class="marks"></div></div>
    <div class="controls">
      <button class="previous" aria-label="Previous event" title="Previous event (P)">«</button>
      <button class="back" aria-label="Step back" title="Step back (←)">−1</button>
      <button class="play" title="Space">Play</button>
      <button class="step" aria-label="Step forward" title="Step forward (→)">+1</button>
      <button class="next" aria-label="Next event" title="Next event (N)">»</button>
      <select aria-label="Speed" title="Speed (− and +)"></select>
      <span class="clock"></span>
    </div>
  </div>
  <aside>
    <div class="selected"></div>
    <div class="roster"><div class="home-players"></div><div class="away-players"></div></div>
    <label><input type="checkbox" class="labels">Every action on the pitch</label>
    <div class="filters"></div>
    <div class="events"></div>
    <p class="hint keys">Space plays. ← → step, by 10 with Shift. P and N go to events. − + set the speed.</p>
  </aside>`;

/**
 * Show a replay inside `root`, from the tick `start` unless the address gives one. `replay` is what
 * viewer.py's viewer_data returns. A root with an id shares its page with other replays.
 */
async function mountReplay(root, replay, start = 0) {
  // A browser that lacks any of these keeps the message that the root holds.
  if (!(window.DecompressionStream && window.ResizeObserver && CSS.supports("container-type", "size"))) return;
  const game = await unpackReplay(replay), { pitch, tracks } = game, SPEEDS = [0.02, 0.05, 0.1, 0.25, 0.5, 1, 2, 4];
  Object.assign(root, { className: "replay", tabIndex: 0, innerHTML: VIEWER });
  const find = (selector) => root.querySelector(selector);
  const canvas = find("canvas"), slider = find("[type=range]"), speed = find("select"), labels = find(".labels");
  let position = start, selected, timer = null, addressTimer = null;
  const now = () => Math.floor(position);

  const field = makePitch(canvas, game), showPlayers = makePlayers(find, game, select), events = makeEvents(find, game, visit);
  SIDES.forEach((side, n) => Object.assign(find(`header .${side}`), { textContent: game.names[n], title: game.names[n] }));
  speed.append(...SPEEDS.map((factor) => new Option(`${factor}×`, factor, false, factor === 1)));
  slider.max = game.ticks;
  labels.checked = game.players.length <= 10 || root.clientWidth > 900;

  function whoIsAtTheBall(tick) {
    const player = game.players[tracks.atBall(tick)];
    if (!player) return tracks.ending(tick) || tick === game.ticks ? "" : "Nobody is at the ball";
    return [`${player.name} at the ball`, game.action(tick, player)].filter(Boolean).join(": ");
  }

  function show() {
    const tick = now();
    field.draw(tick, selected, labels.checked);
    showPlayers(tick, selected);
    find(".score").textContent = game.score(tick);
    find(".mode").textContent = game.modes[tracks.mode(tick)];
    find(".at-ball").textContent = whoIsAtTheBall(tick);
    find(".clock").textContent = `${tick} / ${game.ticks}` + (tracks.clock ? `\nclock ${tracks.clock(tick)}` : "");
    slider.value = tick;
  }

  /** Put the moment in the address at once, and again shortly: browsers limit how often it may change. */
  function writeAddress() {
    const moment = { ...(root.id && { replay: root.id }), tick: now(), ...(selected && { player: selected.name }) };
    const hash = `#${new URLSearchParams(moment)}`;
    if (addressTimer || hash === location.hash) return;
    history.replaceState(null, "", hash);
    addressTimer = setTimeout(() => {
      addressTimer = null;
      if (hash === location.hash) writeAddress();
    }, 350);
  }

  function readAddress() {
    const asked = new URLSearchParams(location.hash.slice(1)), tick = parseInt(asked.get("tick"));
    if ((asked.get("replay") ?? "") !== root.id || isNaN(tick)) return;
    selected = game.players.find((player) => player.name === asked.get("player"));
    if (root.id) root.scrollIntoView();
    stopAt(tick);
  }

  function seek(tick) {
    position = Math.max(0, Math.min(tick, game.ticks));
    if (position === game.ticks) setPlaying(false);
    show();
    writeAddress();
  }

  function stopAt(tick) {
    setPlaying(false);
    seek(tick);
  }

  function select(player) {
    selected = player === selected ? undefined : player;
    seek(position);
  }

  /** Play the run-up to a goal or a shot, or stop at any other event. */
  function visit({ tick, kind }) {
    if (kind !== "goal" && kind !== "shot") return stopAt(tick);
    const earlier = game.events.findLast((event) => event.kind === "goal" && event.tick < tick);
    seek(Math.max(tick - 1.5 * pitch.rate, earlier ? earlier.tick + 1 : 0));
    setPlaying(true);
  }

  function setPlaying(playing) {
    clearInterval(timer);
    timer = null;
    find(".play").textContent = playing ? "Pause" : "Play";
    if (!playing) return;
    if (position === game.ticks) position = 0;
    let before = performance.now();
    timer = setInterval(() => {
      const time = performance.now();
      if (time < before) return;
      const reached = position + ((time - before) / 1000) * pitch.rate * speed.value;
      const goal = game.events.find(({ kind, tick }) => kind === "goal" && position < tick && tick <= reached);
      before = time + (goal ? 600 / Math.max(1, speed.value) : 0); // It rests on the ball in the net.
      seek(goal ? goal.tick : reached);
    }, 1000 / 60);
  }

  const toggle = () => setPlaying(timer === null);
  const step = (ticks) => ({ shiftKey }) => stopAt(now() + ticks * (shiftKey ? 10 : 1));
  const next = () => stopAt(events().find(({ tick }) => tick > now())?.tick ?? game.ticks);
  const previous = () => stopAt(events().findLast(({ tick }) => tick < now())?.tick ?? 0);
  const pace = (change) => () => (speed.value = SPEEDS[speed.selectedIndex + change] ?? speed.value);
  for (const [name, onclick] of Object.entries({ previous, back: step(-1), play: toggle, step: step(1), next }))
    find(`.controls .${name}`).onclick = onclick;
  slider.oninput = () => seek(+slider.value);
  labels.onchange = show;
  speed.onchange = () => root.focus({ preventScroll: true }); // Or Space would open the list again.
  canvas.onclick = (click) => select(field.playerAt(now(), click));

  // These keys mean the same whichever control has the focus.
  const KEYS = {
    " ": toggle, arrowleft: step(-1), arrowright: step(1), n: next, p: previous, "-": pace(-1), "+": pace(1), "=": pace(1),
    home: () => stopAt(0), end: () => stopAt(game.ticks), escape: () => select(),
  };
  for (const type of ["keydown", "keyup"])
    (root.id ? root : document).addEventListener(type, (press) => {
      const command = KEYS[press.key.toLowerCase()];
      if (!command || press.ctrlKey || press.metaKey || press.altKey) return;
      press.preventDefault();
      if (type === "keydown") command(press);
    });

  const redraw = () => show(field.fit());
  redraw();
  new ResizeObserver(redraw).observe(canvas);
  addEventListener("hashchange", readAddress);
  readAddress();
  root.dataset.ready = "true";
}
