// Steps through a match. The page holds every line already; this only moves the board.
(async () => {
  const replay = document.querySelector(".replay");
  const find = (selector) => replay.querySelector(selector);
  const reel = new Blob([Uint8Array.from(atob(find("script").textContent), (c) => c.charCodeAt(0))]);
  const frames = await new Response(reel.stream().pipeThrough(new DecompressionStream("deflate"))).json();
  const [board, log, slider] = [".board > svg", ".log", "input"].map(find);
  const steps = [...log.children];
  const { width, height } = board.viewBox.baseVal;
  const CLOSE_UP = 560; // across, in the picture's own units
  const PACE = 900; // milliseconds a step
  let current = 0;
  let player = null;

  // Each frame holds only what changed.
  const states = [];
  frames.forEach((frame, step) => {
    const last = states[step - 1] ?? {};
    const caption = steps[step].dataset.state ?? last.caption;
    const [at, look] = [{ ...last.at, ...frame.at }, { ...last.look, ...frame.look }];
    states.push({ ...last, ...frame, at, look, caption, focus: frame.focus ?? last.focus });
  });

  const newGroup = () => document.createElementNS(board.namespaceURI, "g");
  const [areas, arrows] = [newGroup(), newGroup()];
  board.querySelector(".overlay").replaceChildren(areas, arrows);
  const groups = new Map([...board.querySelectorAll("[data-id]")].map((g) => [g.dataset.id, g]));
  for (const id of Object.keys(states.at(-1).at).filter((id) => !groups.has(id))) {
    const group = newGroup();
    group.dataset.id = id;
    groups.set(id, board.insertBefore(group, board.querySelector(".marker")));
  }

  const painted = new WeakMap();
  function paint(group, markup) {
    if (markup === undefined || painted.get(group) === markup) return;
    painted.set(group, markup);
    group.innerHTML = markup; // made and escaped by cadsl.drawing
  }

  const button = (action) => find(`[data-action="${action}"]`);
  const pressed = (action) => button(action).getAttribute("aria-pressed") === "true";

  function aim() {
    const scale = pressed("zoom") ? Math.min(1, CLOSE_UP / width) : 1;
    const [x, y] = states[current].focus ?? [width / 2, height / 2];
    const from = (centre, size) => Math.max(0, Math.min(centre - (size * scale) / 2, size - size * scale));
    board.setAttribute("viewBox", `${from(x, width)} ${from(y, height)} ${width * scale} ${height * scale}`);
  }

  function show(step) {
    steps[current].removeAttribute("aria-current");
    current = Math.max(0, Math.min(step, steps.length - 1));
    const [state, item] = [states[current], steps[current]];
    for (const [id, group] of groups) {
      const at = state.at[id];
      group.setAttribute("display", at ? "inline" : "none");
      if (at) group.style.transform = `translate(${at[0]}px, ${at[1]}px)`;
      paint(group, state.look[id]);
    }
    paint(areas, state.areas);
    paint(arrows, state.arrows);
    aim();
    item.setAttribute("aria-current", "step");
    slider.value = current;
    slider.setAttribute("aria-valuetext", current ? `Line ${item.dataset.line}` : "The position");
    find(".state").textContent = state.caption;
    log.scrollTop = item.offsetTop - Math.max(0, (log.clientHeight - item.offsetHeight) / 3);
  }

  function go(step) {
    play(false);
    show(step);
    find("[role=status]").textContent = steps[current].innerText;
    // Safari allows only so many changes of address a minute.
    clearTimeout(go.pending);
    go.pending = setTimeout(() => history.replaceState(null, "", `#L${steps[current].dataset.line}`), 200);
  }

  function play(on) {
    clearInterval(player);
    button("play").setAttribute("aria-pressed", on);
    if (!on) return;
    if (current === steps.length - 1) show(0);
    player = setInterval(() => (current < steps.length - 1 ? show(current + 1) : go(current)), PACE);
  }

  const notable = steps.flatMap((item, step) => (item.classList.contains("notable") ? [step] : []));
  const actions = {
    back: () => go(current - 1),
    forward: () => go(current + 1),
    earlier: () => go(notable.findLast((step) => step < current) ?? 0),
    later: () => go(notable.find((step) => step > current) ?? steps.length - 1),
    play: () => (pressed("play") ? go(current) : play(true)),
    zoom: () => {
      button("zoom").setAttribute("aria-pressed", !pressed("zoom"));
      aim();
    },
  };
  const keys = { ArrowLeft: "back", ArrowRight: "forward", p: "earlier", n: "later", k: "play" };

  function follow(address) {
    const line = Number(/^#L(\d+)$/.exec(address)?.[1]);
    if (!line) return false;
    const step = steps.findIndex((item) => Number(item.dataset.line) >= line);
    if (step === 0) steps[0].querySelector("details").open = true;
    go(step < 0 ? steps.length - 1 : step);
    return true;
  }

  function arrive(address) {
    if (follow(address)) replay.scrollIntoView();
  }

  document.addEventListener("click", (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    const address = event.target.closest("a")?.getAttribute("href");
    const item = event.target.closest(".log > li");
    if (/^#L\d+$/.test(address)) {
      event.preventDefault();
      history.pushState(null, "", address);
      (replay.contains(event.target) ? follow : arrive)(address);
    } else if (item && !address && getSelection().isCollapsed) {
      go(steps.indexOf(item));
    }
    actions[event.target.closest("[data-action]")?.dataset.action]?.();
  });
  document.addEventListener("keydown", (event) => {
    const { top, bottom } = replay.getBoundingClientRect();
    const elsewhere = bottom < 0 || top > innerHeight || event.target.closest("dialog, .scroll");
    if (elsewhere || !keys[event.key] || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    actions[keys[event.key]]();
  });
  slider.addEventListener("input", () => go(Number(slider.value)));
  addEventListener("hashchange", () => arrive(location.hash));
  // The browser scrolls to the line itself, which may leave the board out of sight.
  addEventListener("load", () => requestAnimationFrame(() => arrive(location.hash)));

  find(".controls").hidden = false;
  button("zoom").hidden = width <= CLOSE_UP * 1.2;
  button("zoom").setAttribute("aria-pressed", board.clientWidth < width / 3);
  show(Number(replay.dataset.opening));
  arrive(location.hash);
  requestAnimationFrame(() => board.classList.add("moving"));
})();
