#include "host.h"

#include <ctype.h>

#include "decode/ascend.h"
#include "decode/range_names.h"
#include "launches.h"

enum { TYPE_OPERATOR = 50001, TYPE_QUEUE, TYPE_FRAME };
enum { MSTX_PUSH_POP = 1, MSTX_START_END };
enum { START, END, THREAD, NAME, TYPE, CONNECTION, SHAPES, TYPES, DOMAIN = CONNECTION, END_THREAD };

struct host {
    struct profile *profile;
    struct launches launches;
    bool has_steps;
};

static struct event span_on_thread(struct profile *profile, const struct sql_row *row)
{
    struct event span = profile_span(profile, row, KIND_RANGE);

    span.thread = number_of_id(&profile->threads, sql_int(row, THREAD));
    return span;
}

static void add_name(struct profile *profile, const char *domain, struct text name)
{
    if (domain)
        profile_add_text(profile, "domain", text_of(domain));
    if (!profile->settings->raw_names)
        name = range_name_clean(name, &profile->scratch).name;
    profile_add_text(profile, "name", name);
}

static void add_event(struct profile *profile, struct event event)
{
    struct text members = buffer_text(&profile->members);

    memcpy(event_writer_add(&profile->events, event, members.size), members.data, members.size);
    profile->members.size = 0;
}

/* Schema 1.0.0 has the shapes in inputDtypes and the types in inputShapes, so content decides. */
static void add_shapes(struct profile *profile, const struct sql_row *row)
{
    struct buffer *list = &profile->scratch;
    struct text first = text_trim(profile_string(profile, row, SHAPES));
    bool is_swapped = first.size && isalpha((unsigned char)first.data[0]);
    size_t shapes = is_swapped ? TYPES : SHAPES, types = is_swapped ? SHAPES : TYPES;

    if (sql_has(row, shapes) || sql_has(row, types)) { /* One scalar's empty shape is NULL. */
        list->size = 0;
        ascend_add_list(list, profile_string(profile, row, shapes), "[%.*s]");
        profile_add_text(profile, "shape", buffer_text(list));
        profile->has_shapes = true;
    }
    if (sql_has(row, types)) {
        list->size = 0;
        ascend_add_list(list, profile_string(profile, row, types), "%.*s");
        profile_add_text(profile, "types", (struct text){list->data + 1, list->size - 2});
    }
}

static void add_frame(struct profile *profile, struct event span, struct text name)
{
    profile->has_frames = true;
    if (text_take(&name, TEXT("nn.Module: "))) {
        add_name(profile, "module", name);
    } else if (profile->settings->python) {
        add_name(profile, "python", name);
    } else if (span.dur >= LONG_FRAME_NS) {
        span.kind = KIND_FRAME;
        add_name(profile, NULL, name);
    } else {
        return;
    }
    add_event(profile, span);
}

static void visit_pytorch(void *context, const struct sql_row *row)
{
    struct host *host = context;
    struct profile *profile = host->profile;
    struct event span = span_on_thread(profile, row);
    int64_t type = sql_int_or(row, TYPE, TYPE_OPERATOR), link = sql_int_or(row, CONNECTION, -1);
    struct text name = profile_string(profile, row, NAME);

    if (type == TYPE_FRAME) {
        add_frame(profile, span, name);
    } else if (type == TYPE_QUEUE) {
        launches_add_queued(&host->launches, span, name, link);
        if (profile->settings->api) {
            add_name(profile, "api", name);
            add_event(profile, span);
        }
    } else if (type == TYPE_OPERATOR) {
        bool is_step = text_starts(name, TEXT("ProfilerStep#"));

        host->has_steps |= is_step;
        launches_add_operator(&host->launches, span, name, sql_int(row, NAME), link);
        add_name(profile, is_step ? "annotation" : "op", name);
        if (profile->settings->shapes)
            add_shapes(profile, row);
        add_event(profile, span);
    }
}

static void visit_cann(void *context, const struct sql_row *row)
{
    struct host *host = context;
    struct profile *profile = host->profile;
    struct event span = span_on_thread(profile, row);
    struct text name = profile_string(profile, row, NAME);

    launches_add_call(&host->launches, span, name, sql_int_or(row, CONNECTION, -1));
    if (profile->settings->api) {
        add_name(profile, "api", name);
        add_event(profile, span);
    }
}

/* torch_npu's own ranges around collectives list the group's name, which holds an address. */
static struct text without_group(struct text message)
{
    const char *comma = text_find(message, TEXT(","));

    if (text_find(message, TEXT("groupName")))
        return TEXT("communication");
    return comma && text_starts(message, TEXT("comm:")) ? text_between(message.data, comma)
                                                        : message;
}

static void visit_mstx(void *context, const struct sql_row *row)
{
    struct profile *profile = context;
    int64_t type = sql_int(row, TYPE), thread = sql_int(row, THREAD);
    int64_t end_thread = sql_int_or(row, END_THREAD, thread);
    struct event event = {number_of_id(&profile->threads, thread), KIND_MARK,
                          .start = profile_time(profile, row, START)};
    struct text domain = profile_string(profile, row, DOMAIN);

    profile_add_text(profile, "domain", domain.size ? domain : TEXT("default"));
    add_name(profile, NULL, without_group(profile_string(profile, row, NAME)));
    if (type != MSTX_PUSH_POP && type != MSTX_START_END) {
        add_event(profile, event);
        return;
    }
    if (sql_int_or(row, END, 0) > 0) {
        event = span_on_thread(profile, row);
        if (end_thread != thread)
            buffer_printf(&profile->members, ",\"end_tid\":%u", (uint32_t)end_thread);
    } else {
        event.kind = KIND_RANGE;
        event.dur = profile->last_ns - event.start;
        buffer_add(&profile->members, TEXT(",\"unclosed\":true"));
    }
    add_event(profile, event);
}

/* STEP_TIME names no thread, so a step goes on the main one, whose tid is the pid. */
static void visit_step(void *context, const struct sql_row *row)
{
    struct profile *profile = context;
    struct event step = profile_span(profile, row, KIND_RANGE);
    uint64_t pid = profile->threads.count ? (uint64_t)id_of_number(&profile->threads, 0) >> 32 : 0;

    step.thread = number_of_id(&profile->threads, (int64_t)(pid << 32 | pid));
    buffer_printf(&profile->members, ",\"domain\":\"annotation\",\"name\":\"ProfilerStep#%lld\"",
                  (long long)sql_int(row, 2));
    add_event(profile, step);
}

void host_read(struct profile *profile)
{
    struct database *database = &profile->database;
    struct host host = {profile};

    profile->members.size = 0;
    launches_init(&host.launches, profile);
    DATABASE_SCAN(database, "PYTORCH_API", visit_pytorch, &host, "startNs", "endNs", "globalTid",
                  "name", "type", "connectionId", "inputShapes", "inputDtypes");
    DATABASE_SCAN(database, "CANN_API", visit_cann, &host, "startNs", "endNs", "globalTid", "name",
                  NULL, "connectionId");
    if (!host.has_steps)
        DATABASE_SCAN(database, "STEP_TIME", visit_step, profile, "startNs", "endNs", "id");
    DATABASE_SCAN(database, "MSTX_EVENTS", visit_mstx, profile, "startNs", "endNs", "globalTid",
                  "message", "eventType", "domainId", "endGlobalTid");
    launches_finish(&host.launches);
}
