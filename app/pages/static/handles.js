// Knobs on a chart. Python gives each a path of positions with the input's value at each.

function valueOnPath(move, pointer, box) {
  const point = (i) => [move.x ? ((move.x[i] ?? NaN) - pointer.x) * box.width : 0, move.y ? ((move.y[i] ?? NaN) - pointer.y) * box.height : 0];
  let best = { distance: Infinity, value: null };
  for (let i = 0; i + 1 < move.values.length; i += 1) {
    const [[ax, ay], [bx, by]] = [point(i), point(i + 1)];
    const [dx, dy] = [bx - ax, by - ay];
    const share = Math.min(1, Math.max(0, -(ax * dx + ay * dy) / (dx * dx + dy * dy) || 0));
    const distance = Math.hypot(ax + share * dx, ay + share * dy);
    if (distance < best.distance) best = { distance, value: move.values[i] + share * (move.values[i + 1] - move.values[i]) };
  }
  return best.value;
}

function pointerIn(box, event, grip = [0, 0]) {
  return {
    x: (UNITS * (event.clientX - grip[0] - box.left)) / box.width,
    y: (UNITS * (box.bottom - event.clientY + grip[1])) / box.height,
  };
}

const ARROWS = { ArrowRight: ["x", 1], ArrowLeft: ["x", -1], ArrowUp: ["y", 1], ArrowDown: ["y", -1] };

function makeHandles(figure, area) {
  const holder = area.querySelector(".handles");
  let shown = null;

  function moveTo(moves, stopFor) {
    const values = { ...figure.values };
    for (const move of moves) {
      const { stops } = figure.spec.inputs[move.input];
      const stop = stops[stopFor(move, stops)];
      if (stop !== undefined) values[move.input] = withEntry(values[move.input], move.index, stop);
    }
    figure.jump(values);
  }

  function makeKnob() {
    const knob = holder.appendChild(document.createElement("button"));
    const touch = () => knob.moves.length === 1 && figure.touch(knob.moves[0].input, knob.moves[0].index);
    knob.setAttribute("aria-roledescription", "drag handle");
    knob.onfocus = touch;
    knob.onpointerdown = (down) => {
      if (!figure.grab(down)) return;
      const [{ moves }, box, own] = [knob, area.getBoundingClientRect(), knob.getBoundingClientRect()];
      const grip = [down.clientX - own.left - own.width / 2, down.clientY - own.top - own.height / 2];
      knob.setPointerCapture(down.pointerId);
      touch();
      knob.onpointermove = (event) =>
        moveTo(moves, (move, stops) => {
          const value = valueOnPath(move, pointerIn(box, event, grip), box);
          return value === null ? -1 : nearestStop(stops, value);
        });
    };
    knob.onlostpointercapture = () => (knob.onpointermove = null);
    knob.onkeydown = (event) => {
      if (!ARROWS[event.key]) return;
      event.preventDefault();
      const [axis, sign] = ARROWS[event.key];
      const along = knob.moves.filter((move) => move[axis]);
      moveTo(along.length ? along : knob.moves.slice(0, 1), (move, stops) => {
        const known = (move[axis] ?? move.x ?? move.y).map((at, i) => [at, move.values[i]]).filter(([at]) => at !== null);
        const rising = (known.at(-1)[0] - known[0][0]) * (known.at(-1)[1] - known[0][1]) >= 0;
        const steps = sign * (rising ? 1 : -1) * (event.shiftKey ? 10 : 1);
        const here = nearestStop(stops, entryOf(figure.values[move.input], move.index));
        return Math.min(stops.length - 1, Math.max(0, here + steps));
      });
    };
    return knob;
  }

  function update(json) {
    if (shown === json) return;
    const handles = JSON.parse((shown = json));
    while (holder.children.length > handles.length) holder.lastChild.remove();
    handles.forEach((handle, index) => {
      const knob = holder.children[index] ?? makeKnob();
      knob.moves = handle.moves.filter((move) => figure.spec.inputs[move.input].stops);
      knob.disabled = !knob.moves.length;
      knob.className = `knob ${handle.role}${handle.small ? " small" : ""}${handle.answer ? " answer" : ""}`;
      knob.style.cssText = `left:${(100 * handle.x) / UNITS}%;bottom:${(100 * handle.y) / UNITS}%`;
      knob.ariaLabel = knob.title = `${handle.name}: drag, or use the arrow keys`;
    });
  }

  return { update };
}
