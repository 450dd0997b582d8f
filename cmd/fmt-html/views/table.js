viewTypes.set("table", ({ tables }) => html("div", {}, tables.flatMap((table) => table.rows.slice(0, 20).map((row) => rowFacts(table, row)))));
