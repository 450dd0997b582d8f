// The critical path of a timeline: the events with the tag `critical`, and a table of its longest
// pieces, whose columns have the hints cause, ts_ns and dur_ns.

/**
 * @typedef {object} TimelinePiece
 * @property {string} cause
 * @property {number} from
 * @property {number} to
 * @property {Row} row
 * @property {{lane?: TimelineLane, event?: number}} [home] Found when first asked for.
 */

class TimelinePath {
  /** @param {Source} source */
  static tableOf(source) {
    return source.tables.filter((each) =>
      ["cause", "ts_ns", "dur_ns"].every((field) => each.columns.some((column) => column.event === field))).at(-1);
  }

  /**
   * @param {TimelineModel} model
   * @returns {TimelinePath[]} One for each member that has one.
   */
  static all(model) {
    /** @type {TimelineSearch | undefined} */
    let tagged;
    return model.members.flatMap(({ source }, owner) => {
      const table = TimelinePath.tableOf(source);
      if (!table) return [];
      tagged ??= TimelineSearch.ofRecords(model, (record) => record.critical === true);
      return new TimelinePath(model, table, owner, tagged);
    });
  }

  /**
   * @param {TimelineModel} model
   * @param {Table} table
   * @param {number} owner
   * @param {TimelineSearch} tagged The events on the path of any member.
   */
  constructor(model, table, owner, tagged) {
    const { source } = model.members[owner];
    this.model = model;
    this.table = table;
    this.owner = owner;
    /** @type {TimelinePiece[]} In order of time. */
    this.pieces = table.rows.map((row) => {
      const place = placeOfRow(table, row) ?? {};
      const from = numberOf(place.ts_ns) + model.shifts[owner];
      return { cause: String(place.cause), from, to: from + numberOf(place.dur_ns), row };
    }).filter((piece) => piece.to >= piece.from).sort((a, b) => a.from - b.from);
    this.causes = [...new Set(this.pieces.map((piece) => piece.cause))];
    this.tagged = tagged;
    this.workRows = model.lanes.flatMap((lane) => (lane.group.isDevice && lane.group.owner === owner ? lane.rows : []));
    /** @type {string[]} A view that draws the causes may have put their colours in order. */
    this.order = source.records("view").map((view) => listOf(view.colours))
      .find((names) => this.causes.every((cause) => names.includes(cause))) ?? this.causes;
  }

  /** @param {string} cause */
  colour(cause) {
    return categoryColour(this.order.includes(cause) ? this.order.indexOf(cause) : this.order.length);
  }

  /** @param {number} work */
  causeOf(work) {
    const record = this.model.record(work);
    return record.class === "collective" ? "collective" : record.kind.startsWith("mem") ? "copy" : "kernel";
  }

  /**
   * The position of the first piece that ends after `time`.
   * @param {number} time
   */
  seek(time, low = 0) {
    return timelineBisect(low, this.pieces.length, (at) => this.pieces[at].to > time);
  }

  /** @param {number} time */
  pieceAt(time) {
    const piece = this.pieces.at(this.seek(time));
    return piece && piece.from <= time ? piece : undefined;
  }

  /**
   * @param {number} time
   * @param {number} reach
   * @returns {number[]} The work on the path that is nearest in each row.
   */
  workNear(time, reach) {
    return this.workRows.flatMap((row) => this.model.nearest(this.tagged.within(row), time, reach) ?? []);
  }

  /**
   * A delay between two lanes has no home. The path may have moved the GPU's clock a little.
   * @param {TimelinePiece} piece
   */
  homeOf(piece) {
    const { model } = this;
    if (piece.home) return piece.home;
    if (piece.row.name === undefined) return (piece.home = { lane: model.threadIn(this.owner, piece.row) });

    const miss = (/** @type {number} */ event) => Math.abs(model.end(event) - piece.to);
    const event = this.workNear((piece.from + piece.to) / 2, Infinity)
      .filter((work) => model.name(work) === piece.row.name).sort((a, b) => miss(a) - miss(b)).at(0);
    return (piece.home = event === undefined ? {} : { event, lane: model.laneOf(event) });
  }
}
