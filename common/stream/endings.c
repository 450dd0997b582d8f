#include "stream/endings.h"

#include "base/alloc.h"
#include "stream/scan.h"

enum { BYTE_LIMIT = 8 << 20 };

/* A miss costs about what four hits save. Past the limit only a sample of lines is tried. */
enum { MISS = 4, DEBT_LIMIT = MISS * MODEL_LIMIT / 2, SAMPLED = 61 };

static void forget(struct endings *endings)
{
    for (size_t i = 0; i < endings->texts.count; i++) {
        free(endings->models[i]);
        endings->models[i] = NULL;
    }
    intern_free(&endings->texts);
}

static void note_miss(struct endings *endings, const struct line_start *start, uint32_t scope)
{
    if (endings->texts.count >= MODEL_LIMIT || endings->texts.strings.size >= BYTE_LIMIT)
        forget(endings);

    size_t known = endings->texts.count;
    uint32_t id = intern_add(&endings->texts, scope, start->members);

    ALLOC_GROW(endings->models, endings->capacity, id + 1);
    endings->awaited = id < known ? id + 1 : 0;
    if (endings->debts[start->kind] < DEBT_LIMIT + MISS * SAMPLED)
        endings->debts[start->kind] += MISS;
}

bool endings_recall(struct record_parser *parser, struct text line, struct record *record)
{
    struct endings *endings = &parser->endings;
    struct line_start start;

    endings->awaited = 0;
    if (!line_start_take_kind(parser, line, &start) ||
        (endings->debts[start.kind] > DEBT_LIMIT && ++endings->lines % SAMPLED))
        return false;
    line_start_take_times(&start);

    uint32_t scope = (uint32_t)start.times << 8 | start.kind;
    uint32_t id = intern_find(&endings->texts, scope, start.members);
    struct event_model *model = id == INTERN_NONE ? NULL : endings->models[id];

    if (!model) {
        note_miss(endings, &start, scope);
        return false;
    }
    for (uint64_t times = start.times; times; times &= times - 1) {
        int field = __builtin_ctzll(times);

        model->values[field].text = start.values[field - FIELD_TS].text;
        model->values[field].integer = start.values[field - FIELD_TS].integer;
    }
    endings->debts[start.kind] -= endings->debts[start.kind] > 0;
    model_apply(model, record);
    return true;
}

void endings_learn(struct record_parser *parser, const struct record *record)
{
    if (parser->endings.awaited)
        parser->endings.models[parser->endings.awaited - 1] = model_of_line(parser, record);
}

void endings_free(struct endings *endings)
{
    forget(endings);
    free(endings->models);
}
