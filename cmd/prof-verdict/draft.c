#include "draft.h"

#include "kernels/stem.h"
#include "stream/device_word.h"
#include "text/short_names.h"
#include "text/shorten.h"

/* A share of the judged time. */
static const double close_second = 0.15;

void say(struct draft *draft, const char *text)
{
    buffer_add_string(draft->text, device_reword(text));
}

void say_name(struct draft *draft, struct text name)
{
    shorten_for_sentence(draft->text, name, NAME_WIDTH);
}

static void link_from(struct draft *draft, size_t start, struct place place)
{
    links_add(draft->links, text_after(buffer_text(draft->text), start), place);
}

void say_linked(struct draft *draft, struct text name, struct place place)
{
    size_t start = draft->text->size;

    say_name(draft, name);
    link_from(draft, start, place);
}

/* Adds the other kernel to the labels if it has another name, but the same short one. */
static bool add_look_alike(struct short_names *labels, struct text name, struct text short_name,
                           const struct buffer *other)
{
    struct buffer others = {0};

    kernel_add_short_name(&others, buffer_text(other), NAME_WIDTH);

    bool is_alike =
        text_equal(buffer_text(&others), short_name) && !text_equal(buffer_text(other), name);

    if (is_alike)
        short_names_add(labels, buffer_text(other), NAME_WIDTH);
    buffer_free(&others);
    return is_alike;
}

/* Instances of one template have one short name. If several matter, each is named as in a table. */
void say_kernel_name(struct draft *draft, const struct buffer *kernel)
{
    const struct facts *facts = draft->facts;
    const struct ranking *top = facts->path.is_found ? &facts->path.kernels : &facts->kernels;
    struct text name = buffer_text(kernel);
    struct buffer short_name = {0};
    struct short_names labels = {0};
    bool has_look_alike = false;

    kernel_add_short_name(&short_name, name, NAME_WIDTH);

    struct text shown = buffer_text(&short_name);

    for (size_t i = 0; i < top->count; i++)
        has_look_alike |= add_look_alike(&labels, name, shown, &top->leaders[i].name);
    for (size_t i = 0; i < facts->gain_count; i++)
        has_look_alike |= add_look_alike(&labels, name, shown, &facts->gains[i].name);
    if (has_look_alike) {
        short_names_add(&labels, name, NAME_WIDTH);
        if (labels.names.count)
            short_names_shorten(&labels);
        shown = short_names_get(&labels, name, NAME_WIDTH);
    }

    size_t start = draft->text->size;

    buffer_add(draft->text, shown);
    link_from(draft, start, place_of_work(draft, "name", name));
    short_names_free(&labels);
    buffer_free(&short_name);
}

struct place place_of_work(const struct draft *draft, const char *field, struct text value)
{
    return place_of_label(field, value, draft->facts->path.is_found);
}

static void quote(struct draft *draft, struct text name, bool is_judged)
{
    say(draft, "'");
    say_linked(draft, name, (struct place){"name", name, .is_judged = is_judged});
    say(draft, "'");
}

void say_quoted(struct draft *draft, const struct buffer *name)
{
    quote(draft, buffer_text(name), draft->facts->path.is_found);
}

void say_quoted_unjudged(struct draft *draft, const struct buffer *name)
{
    quote(draft, buffer_text(name), false);
}

void begin_sentence(struct draft *draft)
{
    say(draft, draft->text->size ? " " : "");
}

const char *per_step(const struct draft *draft)
{
    return draft->facts->path.steps ? " a step" : "";
}

double of_whole(const struct draft *draft, int64_t ns)
{
    return share_of(ns, draft->diagnosis.whole_ns);
}

bool is_a_limit(const struct draft *draft, enum limit limit)
{
    const struct diagnosis *diagnosis = &draft->diagnosis;

    return diagnosis->first.limit == limit ||
           (diagnosis->second.limit == limit &&
            of_whole(draft, diagnosis->second.ns) >= close_second);
}

bool other_side_is_close(const struct draft *draft)
{
    const struct facts *facts = draft->facts;
    const struct path_facts *path = &facts->path;
    enum limit limit = draft->diagnosis.first.limit;
    double gpu_ns = (double)path->kernel_ns + (double)path->collective_ns + (double)path->copy_ns;
    double alone_ns = (double)facts_gain_ns(facts, limit == LIMIT_LAUNCHES ? "launches" : "gpu");
    double expected_ns =
        limit == LIMIT_LAUNCHES ? (double)(path->host_ns - path->stall_ns) : gpu_ns / 2;

    return limit <= LIMIT_LAUNCHES && alone_ns < expected_ns / 2 &&
           (double)facts_gain_ns(facts, "both") > 1.5 * alone_ns + 1;
}
