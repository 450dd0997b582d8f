#include "introduction.h"

#include "base/alloc.h"
#include "text/display.h"
#include "text/quantity.h"

static void write_string(struct buffer *out, const struct json *value)
{
    struct buffer scratch = {0};

    display_escape(out, json_text(value, &scratch));
    buffer_free(&scratch);
}

static void write_profile(struct buffer *out, const struct json *profile)
{
    const struct json *type = json_member(profile, "type"), *file = json_member(profile, "export");
    int64_t dur_ns;
    bool has_type = json_is(type, JSON_STRING);
    bool has_length = json_int(json_member(profile, "dur_ns"), &dur_ns);

    if (has_type || has_length) {
        buffer_add_string(out, "Profile: ");
        if (has_type)
            write_string(out, type);
        if (has_length) {
            buffer_add_string(out, has_type ? ", " : "");
            quantity_write_time(out, (double)dur_ns);
            buffer_add_string(out, " captured");
        }
        buffer_add_char(out, '\n');
    }
    if (json_is(file, JSON_STRING)) {
        buffer_add_string(out, "Export: ");
        write_string(out, file);
        buffer_add_char(out, '\n');
    }
}

static void describe_device(struct buffer *out, const struct json *device)
{
    const struct json *name = json_member(device, "name");
    int64_t number;

    if (json_is(name, JSON_STRING))
        write_string(out, name);
    else if (json_is(json_member(device, "vendor"), JSON_STRING))
        write_string(out, json_member(device, "vendor"));
    else
        buffer_add_string(out, "(unnamed)");
    if (json_int(json_member(device, "sms"), &number))
        buffer_printf(out, ", %lld SM%s", (long long)number, number_plural(number));
    if (json_int(json_member(device, "memory_bytes"), &number)) {
        buffer_add_string(out, ", ");
        quantity_write_size(out, (double)number);
    }
}

static void write_devices(struct buffer *out, const struct json_list *devices)
{
    size_t *counts = alloc_zeroed(devices->count, sizeof *counts);
    struct intern models = {0};
    struct buffer model = {0};

    for (size_t i = 0; i < devices->count; i++) {
        model.size = 0;
        describe_device(&model, devices->items[i]);
        counts[intern_add(&models, 0, buffer_text(&model))]++;
    }
    for (uint32_t i = 0; i < models.count; i++) {
        if (counts[i] > 1)
            buffer_printf(out, "Devices: %zu × ", counts[i]);
        else
            buffer_add_string(out, "Device: ");
        buffer_add(out, intern_text(&models, i));
        buffer_add_char(out, '\n');
    }
    buffer_free(&model);
    intern_free(&models);
    free(counts);
}

void introduction_write(struct buffer *out, const struct source *source)
{
    for (size_t i = 0; i < source->profiles.count; i++)
        write_profile(out, source->profiles.items[i]);
    write_devices(out, &source->devices);
}

bool introduction_take_line(struct text *lines, struct text *line)
{
    const char *newline = text_find(*lines, TEXT("\n"));

    if (!newline)
        return false;
    *line = text_between(lines->data, newline);
    *lines = text_after(*lines, line->size + 1);
    return true;
}
