/** Draws a game on a canvas, as large as fits, and upright if the canvas is taller than wide. */
function makePitch(canvas, game) {
  const COLOURS = ["#3898ff", "#ff7a33"], GOALIES = ["#b9f2ff", "#ffc9e8"];
  const NIGHT = "#0f1724", CHALK = "#e2f0e6", GOLD = "#ffdd40", RADIANS = Math.PI / 180;
  const { pitch, tracks } = game, pen = canvas.getContext("2d");
  const { half_length: length, half_width: width, goal_half_width: mouth } = pitch;
  const net = 0.04 * length, margin = pitch.boxes.length ? 0.07 * length : 0;
  let scale, radius, ballRadius, turn;

  function fit() {
    const [across, down] = [canvas.clientWidth, canvas.clientHeight];
    Object.assign(canvas, { width: across * devicePixelRatio, height: down * devicePixelRatio });
    const room = (long, short) => Math.min((long - 12) / (length + Math.max(net, margin)), (short - 20) / (width + margin)) / 2;
    turn = room(down, across) > 1.1 * room(across, down) ? -90 : 0;
    scale = Math.max(turn ? room(down, across) : room(across, down), 1e-6);
    radius = Math.max(Math.min(across, down) < 400 ? 8 : 10, 1.4 * pitch.player_radius * scale);
    ballRadius = Math.max(0.55 * radius, pitch.ball_radius * scale);
  }

  /** Return where a point of the pitch is, in pixels from the canvas's centre. */
  const pixel = ([x, y]) => (turn ? [y * scale, -x * scale] : [x * scale, y * scale]);
  const ahead = ([x, y], degrees, distance) =>
    [x + distance * Math.cos((degrees + turn) * RADIANS), y + distance * Math.sin((degrees + turn) * RADIANS)];

  function paint(trace, fill, stroke, lineWidth = 1.5) {
    pen.beginPath();
    trace();
    Object.assign(pen, { fillStyle: fill ?? "transparent", strokeStyle: stroke ?? "transparent", lineWidth });
    pen.fill();
    pen.stroke();
  }
  const disc = (at, size, ...style) => paint(() => pen.arc(...at, size, 0, 2 * Math.PI), ...style);
  const path = (points, ...style) => paint(() => points.forEach((point) => pen.lineTo(...point)), ...style);
  const box = (from, to, half, ...style) =>
    path([[from, -half], [to, -half], [to, half], [from, half], [from, -half]].map(pixel), ...style);

  function write(words, [x, y], size, fill, outline) {
    Object.assign(pen, { font: `600 ${size}px system-ui, sans-serif`, textAlign: "center", textBaseline: "middle" });
    Object.assign(pen, { fillStyle: fill, strokeStyle: outline ?? "transparent", lineWidth: 3, lineJoin: "round" });
    const room = (canvas.clientWidth - pen.measureText(words).width) / 2, inside = Math.max(-room, Math.min(x, room));
    pen.strokeText(words, inside, y);
    pen.fillText(words, inside, y);
  }

  function drawGround() {
    box(-length - margin, length + margin, width + margin, "#1f6641");
    for (let stripe = 0; stripe < 12; stripe++)
      box(length * (stripe / 6 - 1), length * ((stripe + 1) / 6 - 1), width, stripe % 2 ? "#2c8455" : "#267a4e");
    disc([0, 0], 0.28 * Math.min(length, width) * scale, null, CHALK);
    [-1, 1].forEach((end, side) => {
      box(0, end * length, width, null, CHALK);
      for (const [depth, half] of pitch.boxes) box(end * (length - depth), end * length, half, null, CHALK);
      box(end * length, end * (length + net), mouth, NIGHT, COLOURS[side], 2);
    });
  }

  /** Draw where something has been in the last second, back to the last time that it was placed. */
  function drawTrail(tick, spot, colour, thickness) {
    const points = [spot(tick)];
    for (let past = tick - 1; past >= Math.max(0, tick - pitch.rate) && !tracks.ending(past); past--) {
      const [x, y] = spot(past), [lastX, lastY] = points.at(-1);
      if (Math.hypot(x - lastX, y - lastY) > 0.1 * length) break;
      points.push([x, y]);
    }
    path(points.map(pixel), null, colour, thickness);
  }

  function drawCone(tick, player) {
    const [, neck, cone] = [0, 1, 2].map((n) => tracks.bodies(tick, player.index, n));
    const at = pixel(game.spot(tick, player)), gaze = tracks.heading(tick, player.index) + neck + turn;
    paint(() => {
      pen.moveTo(...at);
      pen.arc(...at, 0.6 * length * scale, (gaze - cone / 2) * RADIANS, (gaze + cone / 2) * RADIANS);
    }, "#ffffff30");
  }

  function drawBody(tick, player, selected) {
    const at = pixel(game.spot(tick, player)), heading = tracks.heading(tick, player.index);
    if (player.index === tracks.atBall(tick)) disc(at, radius + 3, null, GOLD, 3);
    if (player === selected) disc(at, radius + 7, null, "white", 2);
    path([ahead(at, heading - 45, radius), ahead(at, heading, 1.7 * radius), ahead(at, heading + 45, radius)], "white");
    if (!player.isGoalie) return disc(at, radius, COLOURS[player.side], NIGHT);
    paint(() => pen.rect(at[0] - radius, at[1] - radius, 2 * radius, 2 * radius), GOALIES[player.side], COLOURS[player.side], 3);
  }

  /** Bodies are larger than life, so a ball under one is moved out to its rim. */
  function ballPixel(tick) {
    const at = pixel(game.ball(tick)), player = game.players[tracks.atBall(tick)] ?? nearest(tick, at, radius);
    if (!player || tracks.ending(tick)) return at;
    const centre = pixel(game.spot(tick, player)), [x, y] = [at[0] - centre[0], at[1] - centre[1]];
    const isCarried = player.index === tracks.holder(tick) || !(x || y);
    const direction = isCarried ? tracks.heading(tick, player.index) : Math.atan2(y, x) / RADIANS - turn;
    return ahead(centre, direction, Math.max(Math.hypot(x, y), radius + 0.6 * ballRadius));
  }

  function draw(tick, selected, showsActions) {
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, canvas.width / 2, canvas.height / 2);
    pen.clearRect(-canvas.width, -canvas.height, 2 * canvas.width, 2 * canvas.height);
    drawGround();
    if (selected && tracks.bodies) drawCone(tick, selected);
    for (const player of game.players)
      drawTrail(tick, (past) => game.spot(past, player), COLOURS[player.side] + (player === selected ? "ff" : "77"), 2);
    drawTrail(tick, game.ball, "#ffffffaa", 2.5);
    const matters = (player) => player === selected || player.index === tracks.atBall(tick);
    const order = [...game.players].sort((one, other) => matters(one) - matters(other));
    for (const player of order) {
      drawBody(tick, player, selected);
      const [x, y] = pixel(game.spot(tick, player));
      write(player.number, [x, y + 1], Math.min(1.25 * radius, 16), NIGHT);
    }
    const taken = game.players.map((player) => [...pixel(game.spot(tick, player)), radius]);
    for (const player of order.reverse().filter((one) => showsActions || matters(one))) {
      const action = game.action(tick, player), words = matters(player) ? action : action.replace(/( at| to)? -?\d.*/, "");
      // Home's labels go above and away's below, so that those of a duel stay apart. Others give way.
      const [x, middle] = pixel(game.spot(tick, player)), y = middle + (2 * player.side - 1) * (radius + 13);
      const half = 3.4 * words.length;
      const isInTheWay = ([atX, atY, reach]) => Math.abs(atX - x) < reach + half && Math.abs(atY - y) < 14;
      if (!matters(player) && (words === "none" || taken.some(isInTheWay))) continue;
      taken.push([x, y, half]);
      write(words, [x, y], 11, matters(player) ? GOLD : "white", NIGHT);
    }
    disc(ballPixel(tick), ballRadius, "white", NIGHT);
  }

  /** Return the player who is nearest to a pixel, if any is within so many. */
  function nearest(tick, [x, y], within) {
    const gap = (player) => Math.hypot(...pixel(game.spot(tick, player)).map((part, axis) => part - [x, y][axis]));
    return game.players.filter((player) => gap(player) < within).sort((one, other) => gap(one) - gap(other))[0];
  }

  /** Return the player whom a click or a tap means. */
  const playerAt = (tick, { offsetX, offsetY }) =>
    nearest(tick, [offsetX - canvas.clientWidth / 2, offsetY - canvas.clientHeight / 2], radius + 14);

  return { fit, draw, playerAt };
}
