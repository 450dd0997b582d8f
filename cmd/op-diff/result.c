#include "result.h"

#include <ctype.h>
#include <math.h>

#include "base/alloc.h"

const struct column setting_columns[SETTING_COUNT] = {
    [SETTING_RAN_ON] = {"ran_on", "Ran on"}, [SETTING_CHIP] = {"soc", "Chip"},
    [SETTING_TYPE] = {"op_type", "Type"},    [SETTING_BLOCKS] = {"block_dim", "Blocks"},
    [SETTING_CLOCK] = {"clock_mhz", "MHz"},  [SETTING_SHARE_OF] = {"share_of", "Shares of"},
};

/* It lasts until the next call. */
static struct text text_in(struct result *result, const struct json *object, const char *key)
{
    const struct json *value = json_member(object, key);

    return json_text(json_is(value, JSON_NULL) ? NULL : value, &result->scratch);
}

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

void result_finish(struct result *result)
{
    if (!result->in_launch)
        return;
    take_setting(result, SETTING_RAN_ON, text_of(result->is_simulated ? "simulator" : "board"));
    current(result)->launches++;
    if (result->dur_ns > 0)
        spread_add(&current(result)->dur_ns, result->dur_ns);
    result->in_launch = false;
}

static void take_name(struct result *result, struct text name)
{
    if (name.size) {
        result->name.size = 0;
        buffer_add(&result->name, name);
    }
}

static void start_launch(struct result *result, const struct json *profile)
{
    result_finish(result);
    result->in_launch = true;
    result->is_simulated = json_string_is(json_member(profile, "schema"), "simulator");
    result->dur_ns = 0;
    result->name.size = 0;
    take_name(result, text_in(result, profile, "kernel"));
}

static void take_op(struct result *result, const struct json *row)
{
    const struct json *kind = json_member(row, "kernel_kind");

    take_name(result, text_in(result, row, "name"));
    json_int(json_member(row, "dur_ns"), &result->dur_ns);
    for (enum setting setting = SETTING_CHIP; setting <= SETTING_CLOCK; setting++) {
        const char *field = setting_columns[setting].name;

        /* Early files call a vector kernel aiv. */
        if (setting == SETTING_TYPE && kind && json_string_is(json_member(row, field), "aiv"))
            field = "kernel_kind";
        take_setting(result, setting, text_in(result, row, field));
    }
    if (!*result->side->gpu && current(result)->settings[SETTING_CHIP].size)
        result->side->gpu = current(result)->settings[SETTING_CHIP].data;
}

/* The simulator states no duration, but its timeline runs from the first instruction to the last.
 */
static void take_view(struct result *result, const struct json *view)
{
    int64_t start_ns, end_ns;

    if (result->is_simulated && !result->dur_ns &&
        json_string_is(json_member(view, "type"), "timeline") &&
        json_int(json_member(view, "start_ns"), &start_ns) &&
        json_int(json_member(view, "end_ns"), &end_ns) && start_ns >= 0 && end_ns > start_ns)
        result->dur_ns = end_ns - start_ns;
}

/* In early files bandwidth has no known unit, and so compares with nothing. */
static void take_paths_table(struct result *result, const struct json *table)
{
    const struct json *columns = json_member(table, "columns");

    result->has_bandwidth = false;
    JSON_EACH_ITEM (column, columns)
        if (json_string_is(json_member(column, "name"), "bandwidth"))
            result->has_bandwidth = json_string_is(json_member(column, "unit"), "GiB/s");
}

/* Paths go by their ends, since chips number them differently; one with unknown ends, by its id. */
static struct text key_in(struct result *result, enum topic_id topic, size_t key,
                          const struct json *row)
{
    const char *field = topics[topic].keys[key].name;

    if (topic == TOPIC_PATHS && key == 0 && !json_member(row, field))
        field = "path";
    return field ? text_in(result, row, field) : TEXT("");
}

static uint32_t scope_of_rows(const struct kernel *kernel, enum topic_id topic)
{
    return kernel->id * TOPIC_COUNT + topic;
}

static struct figure *add_figure(struct result *result, enum topic_id topic, const struct json *row)
{
    struct kernel *kernel = current(result);
    struct figure *figure = arena_alloc(&result->arena, sizeof *figure);

    for (size_t key = 0; key < KEY_LIMIT; key++)
        figure->keys[key] = arena_copy(&result->arena, key_in(result, topic, key, row));
    *(kernel->last[topic] ? &kernel->last[topic]->next : &kernel->first[topic]) = figure;
    kernel->last[topic] = figure;
    return figure;
}

/* Letter case is ignored: a board's Scalar is the simulator's SCALAR. */
static struct figure *find_figure(struct result *result, enum topic_id topic,
                                  const struct json *row)
{
    result->key.size = 0;
    for (size_t key = 0; key < KEY_LIMIT; key++) {
        struct text text = key_in(result, topic, key, row);

        for (size_t i = 0; i < text.size; i++)
            buffer_add_char(&result->key, (char)tolower((unsigned char)text.data[i]));
        buffer_add_char(&result->key, '\0');
    }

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

static void take_figure(struct result *result, enum topic_id topic, const struct json *row)
{
    struct figure *figure = find_figure(result, topic, row);

    for (size_t i = 0; i < QUANTITY_LIMIT && topics[topic].quantities[i].field; i++) {
        double value;

        if (topic == TOPIC_PATHS && i == PATH_BANDWIDTH && !result->has_bandwidth)
            continue;
        if (json_real(json_member(row, topics[topic].quantities[i].field), &value) &&
            isfinite(value)) {
            figure->sums[i] += value;
            figure->launches[i]++;
        }
    }
    if (topic == TOPIC_PIPES) {
        struct text whole = text_in(result, row, "share_of");

        /* Nothing else tells that a lone file is the simulator's. Older streams have only the
         * whole. */
        result->is_simulated |= json_is(json_member(row, "simulated"), JSON_TRUE) ||
                                text_ends(whole, TEXT("instruction cycles"));
        take_setting(result, SETTING_SHARE_OF, whole);
    }
}

static void take_row(struct result *result, const struct record *row)
{
    struct text table = record_table(row);

    if (text_is(table, "op"))
        take_op(result, record_json(row));
    for (enum topic_id topic = 0; topic < TOPIC_COUNT; topic++)
        if (text_is(table, topics[topic].source))
            take_figure(result, topic, record_json(row));
}

void result_take(void *context, const struct record *record)
{
    struct result *result = context;

    if (record->kind == KIND_PROFILE &&
        json_string_is(json_member(record_json(record), "type"), "msopprof"))
        start_launch(result, record_json(record));
    else if (!result->in_launch)
        return;
    else if (record->kind == KIND_ROW)
        take_row(result, record);
    else if (record->kind == KIND_VIEW)
        take_view(result, record_json(record));
    else if (record_is_table(record, topics[TOPIC_PATHS].source))
        take_paths_table(result, record_json(record));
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

void result_free(struct result *result)
{
    free(result->kernels);
    free((void *)result->figures);
    intern_free(&result->names);
    intern_free(&result->figure_keys);
    buffer_free(&result->name);
    buffer_free(&result->key);
    buffer_free(&result->scratch);
    arena_free(&result->arena);
}
