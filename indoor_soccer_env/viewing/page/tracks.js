const SIDES = ["home", "away"];

/** Unpack what viewer.py's _track made. The result takes a tick and any further indices. */
async function unpackTrack({ shape, step, data }) {
  const packed = Uint8Array.from(atob(data), (letter) => letter.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const bytes = new Uint8Array(await new Response(stream).arrayBuffer());
  const count = bytes.length / 4, values = new Int32Array(count);
  for (let i = 0; i < count; i++) {
    const change = bytes[i] | (bytes[count + i] << 8) | (bytes[2 * count + i] << 16) | (bytes[3 * count + i] << 24);
    values[i] = change + (i % shape[0] ? values[i - 1] : 0);
  }
  const read = (tick, ...indices) =>
    step * values[indices.reduce((column, index, axis) => column * shape[axis + 1] + index, 0) * shape[0] + tick];
  return Object.assign(read, { width: shape.at(-1) });
}

/** Return the replay with its tracks unpacked, its players, and what each did and thought. */
async function unpackReplay(replay) {
  const tracks = {};
  for (const [name, track] of Object.entries(replay.tracks)) tracks[name] = await unpackTrack(track);
  const [home, away] = replay.pitch.team_size;
  const players = Array.from({ length: home + away }, (_, index) => {
    const side = +(index >= home), number = index - side * home;
    return { index, side, number, name: `${SIDES[side]}_${number}`, isGoalie: replay.goalies.includes(index) };
  });
  const acts = (tick) => tick < replay.ticks && !tracks.ending(tick);

  function action(tick, { index }) {
    if (!acts(tick)) return "";
    return replay.verbs[tracks.deeds(tick, index, 0)].replace(/\{(\d)\}/g, (_, n) => tracks.deeds(tick, index, +n + 1));
  }

  function chances(tick, { side, number }) {
    const percents = tracks[`chances${side}`], choices = tracks[`choices${side}`];
    return Array.from({ length: percents && acts(tick) ? percents.width : 0 }, (_, n) =>
      [replay.choices[side][choices(tick, number, n)], percents(tick, number, n)]);
  }

  return {
    ...replay, tracks, players, action, chances,
    value: (tick, { side, number }) => (acts(tick) ? tracks[`values${side}`]?.(tick, number) : undefined),
    score: (tick) => `${tracks.score(tick, 0)} : ${tracks.score(tick, 1)}`,
    spot: (tick, { index }) => [tracks.players(tick, index, 0), tracks.players(tick, index, 1)],
    ball: (tick) => [tracks.ball(tick, 0), tracks.ball(tick, 1)],
  };
}
