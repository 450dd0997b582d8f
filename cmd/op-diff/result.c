#include "result.h"

#include <ctype.h>

#include "base/alloc.h"

const char *const setting_names[] = {"ran_on",    "soc",       "op_type",
                                     "block_dim", "clock_mhz", "share_of"};

/* The kernel of the current launch. It must not be asked for before the row that names it. */
static struct kernel *current(struct result *result)
{
    uint32_t id = intern_add(&result->names, 0, buffer_text(&result->name));

    ALLOC_GROW(result->kernels, result->kernel_capacity, id + 1);
    result->kernels[id].id = id;
    result->kernels[id].name = intern_text(&result->names, id);
    return &result->kernels[id];
}

static void take_setting(struct result *result, enum setting setting, struct text value)
{
    struct kernel *kernel = current(result);

    if (!kernel->settings[setting].size)
        kernel->settings[setting] = value.size ? arena_copy(&result->arena, value) : TEXT("");
    else if (value.size && !text_equal(value, kernel->settings[setting]))
        kernel->varies[setting] = true;
}

static void take_cell(struct result *result, enum setting setting, struct row row)
{
    result->key.size = 0;
    if (row_has(row, setting_names[setting]))
        cell_write_exact(&result->key, row_cell(row, setting_names[setting]));
    take_setting(result, setting, buffer_text(&result->key));
}

void result_finish(struct result *result)
{
    if (!result->in_launch)
        return;

    bool is_simulated = result->is_simulated || result->old.is_simulated;
    int64_t dur_ns = !result->dur_ns && is_simulated ? result->old.span_ns : result->dur_ns;

    take_setting(result, SETTING_RAN_ON, text_of(is_simulated ? "simulator" : "board"));
    current(result)->launches++;
    result->launches++;
    if (dur_ns > 0)
        spread_add(&current(result)->dur_ns, dur_ns);
    result->in_launch = false;
}

static void take_name(struct result *result, struct row row, const char *column)
{
    if (!row_text(row, column).size)
        return;
    result->name.size = 0;
    buffer_add(&result->name, row_text(row, column));
}

static void start_launch(struct result *result, struct row profile)
{
    result_finish(result);
    result->in_launch = true;
    result->is_simulated = false;
    result->dur_ns = 0;
    result->name.size = 0;
    take_name(result, profile, "kernel");
}

static void take_op(struct result *result, struct row op)
{
    take_name(result, op, "name");

    struct kernel *kernel = current(result);

    if (!kernel->stem.size)
        kernel->stem = arena_copy(&result->arena, row_text(op, "stem"));
    result->dur_ns = row_int(op, "dur_ns", 0);
    result->is_simulated = row_is(op, "simulated", "true");
    take_cell(result, SETTING_CHIP, op);
    take_cell(result, SETTING_BLOCKS, op);
    take_cell(result, SETTING_CLOCK, op);
    take_setting(result, SETTING_TYPE, field_core_type(op));
    if (!*result->side->gpu && kernel->settings[SETTING_CHIP].size)
        result->side->gpu = kernel->settings[SETTING_CHIP].data;
}

/* Paths go by their ends, since chips number them differently; one with unknown ends, by its id. */
static void add_key(struct buffer *out, enum topic_id topic, size_t key, struct row row)
{
    const char *field = topics[topic].keys[key].name;

    if (topic == TOPIC_PATHS && key == 0 && !row_has(row, field))
        field = "path";
    if (field && row_has(row, field))
        cell_write_exact(out, row_cell(row, field));
}

static uint32_t scope_of_rows(const struct kernel *kernel, enum topic_id topic)
{
    return kernel->id * TOPIC_COUNT + topic;
}

static struct figure *add_figure(struct result *result, enum topic_id topic, struct row row)
{
    struct kernel *kernel = current(result);
    struct figure *figure = arena_alloc(&result->arena, sizeof *figure);

    for (size_t key = 0; key < KEY_LIMIT; key++) {
        result->key.size = 0;
        add_key(&result->key, topic, key, row);
        figure->keys[key] = arena_copy(&result->arena, buffer_text(&result->key));
    }
    figure->core = arena_copy(&result->arena, field_core(row));
    figure->basis = arena_copy(&result->arena,
                               topic == TOPIC_PIPES
                                   ? field_share_basis(row)
                                   : field_bandwidth_basis(row, kernel->settings[SETTING_TYPE]));
    *(kernel->last[topic] ? &kernel->last[topic]->next : &kernel->first[topic]) = figure;
    kernel->last[topic] = figure;
    return figure;
}

/* Letter case is ignored, which also makes a `pipe` of version 0.1 equal to its `pipe_id`. */
static struct figure *find_figure(struct result *result, enum topic_id topic, struct row row)
{
    result->key.size = 0;
    add_key(&result->key, topic, 0, row);
    buffer_add_char(&result->key, '\0');
    if (row_has(row, "pipe_id"))
        buffer_add(&result->key, row_text(row, "pipe_id"));
    else
        add_key(&result->key, topic, 1, row);
    for (size_t i = 0; i < result->key.size; i++)
        result->key.data[i] = (char)tolower((unsigned char)result->key.data[i]);

    uint32_t id = intern_add(&result->figure_keys, scope_of_rows(current(result), topic),
                             buffer_text(&result->key));

    /* NOLINTNEXTLINE(bugprone-sizeof-expression): it is an array of pointers. */
    ALLOC_GROW(result->figures, result->figure_capacity, id + 1);
    if (!result->figures[id]) {
        result->figures[id] = add_figure(result, topic, row);
        result->figures[id]->id = id;
    }
    return result->figures[id];
}

static void take_figure(struct result *result, enum topic_id topic, struct row row)
{
    struct figure *figure = find_figure(result, topic, row);
    bool lacks_unit = topic == TOPIC_PATHS &&
                      (row_is(row, "unknown_unit", "true") || result->old.has_unknown_unit);

    for (size_t i = 0; i < QUANTITY_LIMIT && topics[topic].quantities[i].field; i++) {
        double value = row_real(row, topics[topic].quantities[i].field);

        if (isfinite(value) && !(lacks_unit && i == PATH_BANDWIDTH)) {
            figure->sums[i] += value;
            figure->launches[i]++;
        }
    }
    if (topic == TOPIC_PIPES)
        take_cell(result, SETTING_SHARE_OF, row);
}

void result_take(void *context, const struct record *record)
{
    struct result *result = context;

    if (kind_is_event(record->kind))
        return;

    struct row row = row_of_record(record, &result->scratch);

    if (record->kind == KIND_PROFILE)
        start_launch(result, row);
    if (!result->in_launch)
        return;
    old_launch_take(&result->old, record, row, result->side->reader);
    if (record_is_row(record, "op"))
        take_op(result, row);
    for (enum topic_id topic = 0; topic < TOPIC_COUNT; topic++)
        if (record_is_row(record, topics[topic].source))
            take_figure(result, topic, row);
}

double figure_mean(const struct figure *figure, size_t quantity)
{
    return figure && figure->launches[quantity]
               ? figure->sums[quantity] / (double)figure->launches[quantity]
               : NAN;
}

const struct figure *result_twin(const struct result *result, const struct kernel *kernel,
                                 enum topic_id topic, const struct result *other,
                                 const struct figure *figure)
{
    uint32_t id = intern_find(&result->figure_keys, scope_of_rows(kernel, topic),
                              intern_text(&other->figure_keys, figure->id));

    return id == INTERN_NONE ? NULL : result->figures[id];
}
