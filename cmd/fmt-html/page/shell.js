// The frame around the views: heading, notes, navigation and theme. The URL's fragment says what
// is shown, so any state of the report can be linked to.

/** @param {Source} source */
function describeSource(source) {
  const profile = source.records("profile")[0] ?? {};
  const devices = groupRows(source.records("device").filter((device) => device.name), "name");
  return [
    profile.type,
    profile.dur_ns && `${formatTime(numberOf(profile.dur_ns))} captured`,
    profile.world_size > 1 && `rank ${profile.rank ?? "?"} of ${profile.world_size}`,
    ...[...devices].map(([name, alike]) => (alike.length > 1 ? `${alike.length} × ${name}` : name)),
    profile.runtime,
  ].filter(Boolean).join(" · ");
}

/**
 * Warnings stand on every page, since they qualify every figure.
 * @param {Source} source
 * @param {boolean} isFirstPage
 */
function drawNotes(source, isFirstPage) {
  const said = [...source.records("note"), ...source.records("finding")];
  const notes = [...groupRows(said, "text").values()].map(([note]) => note);
  const warnings = notes.filter((note) => note.level === "warning");
  const remarks = isFirstPage ? notes.filter((note) => note.level !== "warning") : [];
  const draw = (/** @type {Row} */ note, /** @type {string} */ level) =>
    html("p", { class: `note ${level.toLowerCase()}-level` }, html("strong", {}, level), ` ${note.text}`);
  const lines = [...warnings.map((note) => draw(note, "Warning")), ...remarks.map((note) => draw(note, "Note"))];

  if (isFirstPage || lines.length < 2) return lines;
  return [html("details", { class: "warnings" }, html("summary", {}, `${lines.length} warnings`), lines)];
}

/** @param {Context} context */
async function drawView(context) {
  const { view, tables } = context;
  const heading = html("h2", {}, String(view.title ?? tables[0]?.title ?? view.type));
  const section = html("section", { class: context.recall("shown") ? "view view-shown" : "view", "data-type": view.type }, heading);
  try {
    section.append(await (viewTypes.get(view.type) ?? viewTypes.get("table") ?? (() => ""))(context));
  } catch (error) {
    console.error(error);
    section.append(html("p", { class: "note warning-level" }, `This view could not be drawn: ${error}`));
  }
  return section;
}

/**
 * @param {Row[]} index
 * @param {Source} source
 * @param {Map<string, Row[]>} pages
 * @param {string} page
 */
function drawHeader(index, source, pages, page) {
  const choose = (/** @type {number} */ number) => {
    location.hash = tabLink(number, page);
  };
  const sources = picker("Source", index.map((entry) => entry.heading ?? entry.name), source.number, choose);
  const links = [...pages].map(([name, views]) =>
    html("a", { href: tabLink(source.number, name), "aria-current": name === page && "page" }, pageTitle(name, views)));
  const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";

  /** @type {Element} */ (sources.lastElementChild).id = "source";
  return [
    html("header", {},
      html("div", {}, html("h1", {}, headingOf(source)), html("p", { class: "faint" }, describeSource(source))),
      index.length > 1 && sources,
      html("button", { id: "theme", click: () => chooseTheme(other) }, `${pageTitle(other)} theme`)),
    html("nav", { "aria-label": "Pages" }, links),
  ];
}

/** So that the keyboard stays where it was when the header is made again. */
function focusedInHeader() {
  const focused = document.activeElement;
  if (!focused?.closest("header, nav")) return undefined;
  return focused.id ? `#${focused.id}` : "nav [aria-current]";
}

function nextFrame() {
  return new Promise((resolve) => requestAnimationFrame(resolve));
}

async function start() {
  const root = document.body.appendChild(html("div", {}, html("main", { class: "faint" }, "Loading…")));
  applyTheme();

  const index = (await unpackRecords("sources-0")).map((entry, number) => Object.assign(entry, { number }));
  /** @type {Source | undefined} */
  let loaded;
  /** @type {Tab | undefined} */
  let shown;
  let latest = 0;

  async function draw() {
    const turn = ++latest;
    const fragment = readFragment();
    const asked = Number(fragment.get("source"));
    const number = index[asked] ? asked : 0;

    delete document.body.dataset.ready;
    if (loaded?.number !== number) discardViews();
    const source = loaded?.number === number ? loaded : (loaded = await loadSource(number, index[number]));
    // A merge comes first, and only its own tables say what it is of.
    if (index[0].eventCount === 0 && !index[0].heading) {
      const first = number === 0 ? source : await loadSource(0, index[0]);
      index[0].heading = headingOf({ ...first, job: jobOf(index, first) });
    }
    if (turn !== latest) return;
    source.index = index;
    source.job = jobOf(index, source);
    assignColours(source);
    const pages = pagesOf(source);
    const names = [...pages.keys()];
    const page = names.find((name) => name === fragment.get("page")) ?? names[0];
    const views = pages.get(page) ?? [];
    const tab = openTab(number, page);
    const sections = tab.sections ?? await Promise.all(views.map((view) => drawView(makeContext(source, pages, view, tab))));
    if (turn !== latest) return;
    tab.sections = sections;
    shown = tab;
    sections.forEach((section, at) => (section.dataset.prefix = choicePrefix(views, views[at])));

    const focused = focusedInHeader();
    const empty = views.length === 0 && html("p", { class: "faint" }, "There are no tables and no events.");
    document.title = `${pageTitle(page, views)} · ${headingOf(source)}`;
    showTip();
    root.replaceChildren(...drawHeader(index, source, pages, page), html("main", {}, drawNotes(source, page === names[0]), layOut(views, sections), empty));
    if (focused) /** @type {HTMLElement | null} */ (root.querySelector(focused))?.focus({ preventScroll: true });

    // Views that need their width draw a frame after they are laid out, which moves what is below.
    restoreScroll(fragment);
    for (let frames = 0; frames < 3; frames++) await nextFrame();
    if (turn === latest) restoreScroll(fragment);
    await nextFrame();
    if (turn === latest) document.body.dataset.ready = "";
  }

  followScroll(() => shown);
  addEventListener("hashchange", draw);
  addEventListener("themechange", () => {
    discardViews();
    draw();
  });
  systemIsDark.addEventListener("change", applyTheme);
  await draw();
}
