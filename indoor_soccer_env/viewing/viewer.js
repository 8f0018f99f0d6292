/** Show a replay inside `root`. `replay` is what viewer.py's viewer_data returns. */
async function mountReplay(root, replay) {
  const { pitch } = replay, RUN_UP = 90, SIDES = ["home", "away"], COLOURS = ["#3898ff", "#ff7a33"];
  root.classList.add("replay");
  root.innerHTML = `
    <header><span class="home"></span><span class="score"></span><span class="away"></span></header>
    <canvas role="img" aria-label="The pitch"></canvas>
    <div class="controls">
      <button class="play">Play</button>
      <input type="range" min="0" value="0" aria-label="Tick">
      <span class="clock"></span>
      <select aria-label="Speed">
        <option value="0.25">¼×</option><option value="1" selected>1×</option><option value="4">4×</option>
      </select>
    </div>
    <div class="goals"></div>`;
  const find = (selector) => root.querySelector(selector);
  const canvas = find("canvas"), slider = find("input"), pen = canvas.getContext("2d");
  SIDES.forEach((side, i) => (find(`header .${side}`).textContent = replay.names[i]));
  slider.max = replay.ticks;

  // Each track holds its changes from tick to tick: the ball's x and y, the holder, and then
  // each player's x, y and heading.
  const packed = Uint8Array.from(atob(replay.tracks), (letter) => letter.charCodeAt(0));
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const tracks = new Int16Array(await new Response(unpacked).arrayBuffer()), length = replay.ticks + 1;
  for (let i = 0; i < tracks.length; i++) if (i % length) tracks[i] += tracks[i - 1];

  const scale = Math.min(860 / pitch.half_length, 560 / pitch.half_width);
  const halfX = pitch.half_length * scale, halfY = pitch.half_width * scale;
  [canvas.width, canvas.height] = [1840, 2 * halfY + (pitch.boxes.length ? 120 : 40)];

  function disc(x, y, radius, fill, stroke, width = 3) {
    pen.beginPath();
    pen.arc(x, y, radius, 0, 2 * Math.PI);
    Object.assign(pen, { fillStyle: fill, strokeStyle: stroke, lineWidth: width });
    pen.fill();
    pen.stroke();
  }

  function draw(tick) {
    const value = (track) => tracks[track * length + tick];
    const spot = (track) => [(value(track) * halfX) / replay.steps, (-value(track + 1) * halfY) / replay.steps];
    pen.reset();
    pen.translate(canvas.width / 2, canvas.height / 2);
    for (let stripe = 0; stripe < 12; stripe++) {
      pen.fillStyle = stripe % 2 ? "#2c8455" : "#267a4e";
      pen.fillRect(halfX * (stripe / 6 - 1), -halfY, halfX / 6 + 1, 2 * halfY);
    }
    disc(0, 0, 0.28 * Math.min(halfX, halfY), "transparent", "#e2f0e6", 4);
    for (const left of [-halfX, 0]) pen.strokeRect(left, -halfY, halfX, 2 * halfY);
    for (const [depth, half] of pitch.boxes)
      for (const left of [-halfX, halfX - depth * scale]) pen.strokeRect(left, -half * scale, depth * scale, 2 * half * scale);
    [-halfX - 36, halfX].forEach((left, side) => {
      pen.strokeStyle = COLOURS[side];
      pen.strokeRect(left, -pitch.goal_half_width * scale, 36, 2 * pitch.goal_half_width * scale);
    });
    const radius = Math.max(12, 1.4 * pitch.player_radius * scale);
    for (let player = 0; player < pitch.team_size[0] + pitch.team_size[1]; player++) {
      pen.save();
      pen.translate(...spot(3 + 3 * player));
      pen.rotate((-value(5 + 3 * player) * Math.PI) / 180);
      if (player === value(2)) disc(0, 0, 1.5 * radius, "transparent", "#ffdd40", 5);
      pen.fillStyle = "white";
      pen.fill(new Path2D(`M ${2 * radius} 0 L ${0.6 * radius} ${0.75 * radius} v ${-1.5 * radius} z`));
      disc(0, 0, radius, COLOURS[+(player >= pitch.team_size[0])], "#0f1724");
      pen.restore();
    }
    disc(...spot(0), Math.max(9, pitch.ball_radius * scale), "white", "#0f1724");
    const scored = (side) => replay.goals.filter(([at, by]) => by === side && at <= tick).length;
    find(".score").textContent = `${scored(0)} : ${scored(1)}`;
    find(".clock").textContent = `${tick} / ${replay.ticks}`;
    slider.value = tick;
  }

  let position = 0, timer = null;
  function seek(tick) {
    position = Math.max(0, Math.min(tick, replay.ticks));
    draw(Math.floor(position));
    if (position === replay.ticks) setPlaying(false);
  }

  function setPlaying(playing) {
    clearInterval(timer);
    timer = null;
    find(".play").textContent = playing ? "Pause" : "Play";
    if (!playing) return;
    if (position === replay.ticks) position = 0;
    let before = performance.now();
    timer = setInterval(() => {
      const now = performance.now();
      seek(position + ((now - before) / 1000) * pitch.rate * find("select").value);
      before = now;
    }, 1000 / 60);
  }

  find(".play").onclick = () => setPlaying(timer === null);
  slider.oninput = () => seek(+slider.value);
  find(".goals").textContent = replay.goals.length ? "Goals:" : "No goals";
  replay.goals.forEach(([tick, side], number) => {
    const button = Object.assign(document.createElement("button"), {
      className: SIDES[side], textContent: tick, title: `${replay.names[side]} scores at tick ${tick}`,
    });
    button.onclick = () => {
      seek(Math.max(tick - RUN_UP, replay.goals[number - 1]?.[0] ?? 0));
      setPlaying(true);
    };
    find(".goals").append(button);
  });
  seek(0);
  root.dataset.ready = "true";
}
