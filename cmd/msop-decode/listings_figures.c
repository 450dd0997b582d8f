/* What was measured, by core and by reason. Lines and instructions have tables of the same shape.
 */
#include "base/alloc.h"
#include "listings.h"
#include "runs.h"
#include "site_cells.h"

/* The first two columns of a table that may be about lines or about instructions. */
static void name_identity(struct column *columns, bool of_lines)
{
    static const struct column identities[][2] = {{INSTRUCTION_KEY, {"address", "Address"}},
                                                  {FILE_KEY, LINE_KEY}};

    memcpy(columns, identities[of_lines], sizeof identities[0]);
}

static void set_identity(struct table *table, const struct site *site, bool of_lines)
{
    if (of_lines) {
        cell_file_and_line(table, 0, site);
    } else {
        table_int(table, 0, (int64_t)site->index + 1);
        cell_address(table, 1, site->address);
    }
}

enum { CORE = 2, SAMPLES, SAMPLE_SHARE, STALLS, STALL_SHARE, FIRST_MEASURE };

static struct column *make_figure_columns(const struct listing *listing, bool of_lines,
                                          bool is_sampled)
{
    static const struct column sampled[] = {
        {"samples", "Samples", .help = "all samples, active ones included"},
        {"sample_share", "Of all samples", "share"},
        {"stalls", "Not issued"},
        {"stall_share", "Of all stalls", "share"},
    };
    size_t count = FIRST_MEASURE + listing->measures.count;
    struct column *columns = alloc_zeroed(count, sizeof *columns);

    name_identity(columns, of_lines);
    columns[CORE] = (struct column){"core", "Core", .key = true};
    if (is_sampled)
        memcpy(columns + SAMPLES, sampled, sizeof sampled);
    for (size_t i = 0; i < listing->measures.count; i++)
        columns[FIRST_MEASURE + i] = listing->measures.items[i].column;
    for (size_t i = SAMPLES; i < count; i++)
        columns[i].overlaps = of_lines;
    return columns;
}

static void write_figures(struct part part, const struct listing *listing, bool of_lines)
{
    const struct listing *instructions = &part.listings->code->instructions;
    double samples = listing_total_heat(instructions, HEAT_SAMPLES);
    double stalls = listing_total_heat(instructions, HEAT_STALLS);
    bool is_sampled = listing_heat(listing) == HEAT_SAMPLES;
    struct column *columns = make_figure_columns(listing, of_lines, is_sampled);

    part.spec.columns = columns;
    part.spec.column_count = FIRST_MEASURE + listing->measures.count;

    struct table *table = part_open(&part);

    for (size_t i = 0; i < listing->count; i++) {
        const struct site *site = listing->sites[i];

        for (uint32_t core = 0; core < listing->cores.count; core++) {
            if (!is_sampled && !series_cover(site->figures, core))
                continue;
            set_identity(table, site, of_lines);
            table_text(table, CORE, intern_text(&listing->cores, core));
            if (is_sampled) {
                table_real(table, SAMPLES, site_heat(site, HEAT_SAMPLES));
                table_real(table, STALLS, site_heat(site, HEAT_STALLS));
                cell_share(table, SAMPLE_SHARE, site_heat_share(site, HEAT_SAMPLES, samples));
                cell_share(table, STALL_SHARE, site_heat_share(site, HEAT_STALLS, stalls));
            }
            series_set_cells(site->figures, &listing->measures, core, table, FIRST_MEASURE);
            part_add_row(&part);
        }
    }
    table_finish(table);
    free(columns);
}

static void write_reasons(struct part part, const struct listing *listing, bool of_lines)
{
    enum { REASON = 2, ALL, NOT_ISSUED };
    struct column columns[] = {
        [REASON] = {"reason", "Reason", .key = true},
        [ALL] = {"samples", "Samples", .merge = "sum", .overlaps = of_lines},
        [NOT_ISSUED] = {"stalls", "Not issued", .merge = "sum",
                        .help = "the same samples, less the active ones", .overlaps = of_lines},
    };

    name_identity(columns, of_lines);
    part.spec.columns = columns;
    part.spec.column_count = COUNT_OF(columns);

    struct table *table = part_open(&part);

    for (size_t i = 0; i < listing->count; i++) {
        const struct site *site = listing->sites[i];
        const struct samples *all = site->all ? site->all : site->stalled;
        const struct samples *stalls = site_stalls(site);

        for (size_t reason = 0; all && reason < REASON_LIMIT; reason++) {
            int64_t stalled = stalls && reason != REASON_ACTIVE ? stalls->of[reason] : 0;

            if (all->of[reason] == 0 && stalled == 0)
                continue;
            set_identity(table, site, of_lines);
            table_text(table, REASON, reason_name(part.listings->code->reasons, reason));
            table_int(table, ALL, all->of[reason]);
            table_int(table, NOT_ISSUED, stalled);
            part_add_row(&part);
        }
    }
    table_finish(table);
}

void listings_write_line_figures(struct listings *listings)
{
    const struct listing *lines = &listings->code->lines;

    write_figures((struct part){listings, {"source_line_figures", "Figures by line"}}, lines, true);
    write_reasons((struct part){listings, {"source_line_samples", "Samples by line"}}, lines, true);
}

void listings_write_instruction_figures(struct listings *listings)
{
    struct part figures = {listings, {"source_instruction_figures", "Figures by instruction"}};
    struct part samples = {listings, {"source_instruction_samples", "Samples by instruction"}};

    write_figures(figures, &listings->code->instructions, false);
    write_reasons(samples, &listings->code->instructions, false);
}
