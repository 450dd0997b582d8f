#include "introduction.h"

#include "base/alloc.h"
#include "stream/device_word.h"
#include "text/display.h"
#include "text/quantity.h"
#include "text/words.h"

static struct arena memory;

static void write_string(struct buffer *out, const struct json *value)
{
    static struct buffer scratch;

    display_escape(out, json_text(value, &scratch));
}

static void add_profile(struct list *lines, const struct json *profile)
{
    const struct json *type = json_member(profile, "type"), *file = json_member(profile, "export");
    struct buffer line = {0};
    int64_t dur_ns;

    if (json_is(type, JSON_STRING)) {
        buffer_add_string(&line, "Profile: ");
        write_string(&line, type);
    }
    if (json_int(json_member(profile, "dur_ns"), &dur_ns))
        buffer_printf(&line, "%s%s captured",
                      line.size ? ", " : "Profile: ", words_time((double)dur_ns).text);
    if (line.size)
        list_add(lines, arena_take(&memory, &line));
    if (json_is(file, JSON_STRING)) {
        buffer_add_string(&line, "Export: ");
        write_string(&line, file);
        list_add(lines, arena_take(&memory, &line));
    }
}

static void describe_device(struct buffer *out, const struct json *device)
{
    const struct json *name = json_member(device, "name");
    bool is_amd = json_string_is(json_member(device, "vendor"), "AMD");
    int64_t number;

    if (json_is(name, JSON_STRING))
        write_string(out, name);
    else if (json_is(json_member(device, "vendor"), JSON_STRING))
        write_string(out, json_member(device, "vendor"));
    else
        buffer_add_string(out, device_word());
    if (json_int(json_member(device, "sms"), &number))
        buffer_printf(out, ", %lld %s%s", (long long)number, is_amd ? "CU" : "SM",
                      number_plural(number));
    if (json_int(json_member(device, "memory_bytes"), &number)) {
        buffer_add_string(out, ", ");
        quantity_write_size(out, (double)number);
    }
}

static void add_devices(struct list *lines, const struct json_list *devices)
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
        const char *name = intern_text(&models, i).data;

        list_add(lines, counts[i] > 1 ? arena_printf(&memory, "Devices: %zu × %s", counts[i], name)
                                      : arena_printf(&memory, "Device: %s", name));
    }
    buffer_free(&model);
    intern_free(&models);
    free(counts);
}

void introduction_add_lines(struct list *lines, const struct source *source)
{
    for (size_t i = 0; i < source->profiles.count; i++)
        add_profile(lines, source->profiles.items[i]);
    add_devices(lines, &source->devices);
}
