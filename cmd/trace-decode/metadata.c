#include "metadata.h"

#include "base/alloc.h"
#include "stream/lacks.h"

static const char *const member_names[] = {
    [BASE_TIME] = "baseTimeNanoseconds",     [DEVICES] = "deviceProperties",
    [DISTRIBUTED] = "distributedInfo",       [CUPTI] = "cupti_version",
    [CUDA_RUNTIME] = "cuda_runtime_version", [CUDA_DRIVER] = "cuda_driver_version",
    [ROCTRACER] = "roctracer_version",       [HIP_RUNTIME] = "hip_runtime_version",
    [HIP_DRIVER] = "hip_driver_version",     [ROCPROFILER] = "rocprofiler-sdk_version",
};

static const char *const vendor_names[] = {
    [VENDOR_NVIDIA] = "NVIDIA", [VENDOR_AMD] = "AMD", [VENDOR_ASCEND] = "Ascend"};

void metadata_take(struct metadata *metadata, struct scanner *scanner)
{
    for (size_t i = 0; i < MEMBERS; i++) {
        if (!text_is(buffer_text(&scanner->key), member_names[i]))
            continue;

        const struct token *value = scanner_take_value(scanner);

        metadata->members[i].size = 0;
        if (value && value->type != TOKEN_NULL)
            buffer_add(&metadata->members[i], value->text);
    }
}

int64_t *metadata_skipped(struct metadata *metadata, struct text sort)
{
    uint32_t id = intern_add_guessed(&metadata->skipped, 0, sort, &metadata->latest_skipped);

    ALLOC_GROW(metadata->skipped_counts, metadata->skipped_capacity, id + 1);
    return &metadata->skipped_counts[id];
}

/* NULL if the member is absent, or so damaged that it is no JSON; the latter gets a note. */
static const struct json *parse_member(const struct metadata *metadata, enum member member,
                                       struct json_parser *parser, struct writer *writer)
{
    struct text text = buffer_text(&metadata->members[member]);
    struct json_error error;
    const struct json *value = text.size ? json_parse(parser, text, &error) : NULL;

    if (text.size && !value)
        writer_warning(writer, "malformed_metadata",
                       "the trace's %s is malformed (%s), and was not read", member_names[member],
                       error.cause);
    return value;
}

static bool member_int(const struct metadata *metadata, enum member member, int64_t *value)
{
    return number_parse_int(buffer_text(&metadata->members[member]), value);
}

enum vendor metadata_vendor(const struct metadata *metadata)
{
    const struct buffer *members = metadata->members;
    struct text devices = buffer_text(&members[DEVICES]);

    if (members[ROCTRACER].size || members[ROCPROFILER].size || members[HIP_RUNTIME].size)
        return VENDOR_AMD;
    if (members[CUPTI].size || members[CUDA_RUNTIME].size)
        return VENDOR_NVIDIA;
    if (metadata->vendor != VENDOR_UNKNOWN)
        return metadata->vendor;
    if (text_find(devices, TEXT("AMD")) || text_find(devices, TEXT("Radeon")))
        return VENDOR_AMD;
    return text_find(devices, TEXT("NVIDIA")) || text_find(devices, TEXT("Tesla")) ? VENDOR_NVIDIA
                                                                                   : VENDOR_UNKNOWN;
}

int64_t metadata_only_group_size(const struct metadata *metadata)
{
    struct json_parser parser = {0};
    struct json_error error;
    const struct json *job =
        json_parse(&parser, buffer_text(&metadata->members[DISTRIBUTED]), &error);
    int64_t groups, size;
    bool is_known = json_int(json_member(job, "pg_count"), &groups) && groups == 1 &&
                    json_int(json_member(job, "world_size"), &size);

    json_parser_free(&parser);
    return is_known ? size : 0;
}

/* CUDA writes 12.4 as 12040, and HIP writes 6.4.43483 as 60443483. */
static void write_version(const struct metadata *metadata, const char *key, enum member cuda,
                          enum member hip, struct writer *writer)
{
    int64_t number;

    if (member_int(metadata, hip, &number) && number > 0)
        buffer_printf(writer_key(writer, key), "\"HIP %lld.%d.%d\"", (long long)(number / 10000000),
                      (int)(number / 100000 % 100), (int)(number % 100000));
    else if (member_int(metadata, cuda, &number) && number > 0)
        buffer_printf(writer_key(writer, key), "\"CUDA %lld.%d\"", (long long)(number / 1000),
                      (int)(number / 10 % 100));
}

static void write_versions(const struct metadata *metadata, struct writer *writer)
{
    static const char *const names[] = {
        [CUPTI] = "CUPTI", [ROCTRACER] = "roctracer", [ROCPROFILER] = "rocprofiler-sdk"};
    enum member tracer = metadata->members[ROCPROFILER].size ? ROCPROFILER
                         : metadata->members[ROCTRACER].size ? ROCTRACER
                                                             : CUPTI;
    struct text digits = buffer_text(&metadata->members[tracer]);
    double version;

    write_version(metadata, "runtime", CUDA_RUNTIME, HIP_RUNTIME, writer);
    write_version(metadata, "driver", CUDA_DRIVER, HIP_DRIVER, writer);
    if (number_parse_real(digits, &version)) /* Its digits are kept: 1.10 is not 1.1. */
        buffer_printf(writer_key(writer, "tracer"), "\"%s %.*s\"", names[tracer],
                      TEXT_BRIEF(digits));
}

static void copy_int(struct writer *writer, const char *key, const struct json *object,
                     const char *name, int64_t least)
{
    int64_t value;

    if (json_int(json_member(object, name), &value) && value >= least)
        writer_int(writer, key, value);
}

static void write_skipped(const struct metadata *metadata, struct writer *writer)
{
    struct buffer *out = NULL;

    for (uint32_t i = 0; i < metadata->skipped.count; i++) {
        if (metadata->skipped_counts[i] == 0)
            continue;
        if (out)
            buffer_add_char(out, ',');
        else
            buffer_add_char(out = writer_key(writer, "skipped"), '{');
        json_add_string(out, intern_text(&metadata->skipped, i));
        buffer_printf(out, ":%lld", (long long)metadata->skipped_counts[i]);
    }
    if (out)
        buffer_add_char(out, '}');
}

static const char *producer_of(const struct metadata *metadata)
{
    if (metadata_vendor(metadata) == VENDOR_ASCEND)
        return metadata->is_pytorch ? "torch_npu" : "msprof";
    return metadata->is_pytorch ? "pytorch" : metadata->is_xla ? "xla" : "chrome";
}

static void write_profile(const struct metadata *metadata, int64_t first_ns, int64_t dur_ns,
                          const struct json *distributed, struct writer *writer)
{
    enum vendor vendor = metadata_vendor(metadata);
    int64_t origin_ns = 0;

    if (!member_int(metadata, BASE_TIME, &origin_ns))
        origin_ns = 0;
    number_add(&origin_ns, first_ns);
    writer_start(writer, KIND_PROFILE);
    writer_string(writer, "type", producer_of(metadata));
    buffer_printf(writer_key(writer, "origin_ns"), "\"%lld\"", (long long)origin_ns);
    writer_int(writer, "dur_ns", dur_ns);
    if (!metadata->joins_ranks) /* It would be only that of the first. */
        copy_int(writer, "rank", distributed, "rank", 0);
    copy_int(writer, "world_size", distributed, "world_size", 1);
    if (vendor != VENDOR_UNKNOWN)
        writer_string(writer, "vendor", vendor_names[vendor]);
    if (metadata->is_tpu || vendor == VENDOR_ASCEND)
        writer_unit(writer, metadata->is_tpu ? "TPU" : "NPU");
    write_versions(metadata, writer);
    if (metadata->has_frames)
        writer_true(writer, "python_frames");
    write_skipped(metadata, writer);
    lacks_write(writer, metadata->has_shapes, metadata->has_memory);
    writer_finish(writer);
}

/* On ROCm a kernel's device is no index into the list, so the first entry stands in. */
static const struct json *find_properties(const struct json *list, struct text id)
{
    JSON_EACH_ITEM (entry, list) {
        const struct json *own = json_member(entry, "id");

        if (own && text_equal(own->raw, id))
            return entry;
    }
    return json_is(list, JSON_ARRAY) && list->count > 0 ? list + 1 : NULL;
}

static void write_device(const struct metadata *metadata, struct text id,
                         const struct json *properties, struct writer *writer)
{
    enum vendor vendor = metadata_vendor(metadata);
    struct buffer scratch = {0};
    const struct json *name = json_member(properties, "name");
    int64_t major, minor;

    writer_start(writer, KIND_DEVICE);
    writer_json(writer, "id", id);
    if (json_is(name, JSON_STRING) && !json_string_is(name, ""))
        writer_text(writer, "name", json_text(name, &scratch));
    else if (metadata->is_tpu) /* XLA's JSON does not say which model. */
        writer_string(writer, "name", "TPU");
    if (vendor != VENDOR_UNKNOWN)
        writer_string(writer, "vendor", vendor_names[vendor]);
    copy_int(writer, "sms", properties, "numSms", 1);
    copy_int(writer, "memory_bytes", properties, "totalGlobalMem", 1);
    copy_int(writer, "warp_size", properties, "warpSize", 1);
    if (json_int(json_member(properties, "computeMajor"), &major) &&
        json_int(json_member(properties, "computeMinor"), &minor))
        buffer_printf(writer_key(writer, "compute_capability"), "\"%lld.%lld\"", (long long)major,
                      (long long)minor);
    writer_finish(writer);
    buffer_free(&scratch);
}

void metadata_write(const struct metadata *metadata, const struct devices *devices,
                    int64_t first_ns, int64_t dur_ns, struct writer *writer)
{
    struct json_parser parser = {0};

    write_profile(metadata, first_ns, dur_ns, parse_member(metadata, DISTRIBUTED, &parser, writer),
                  writer);

    const struct json *list = parse_member(metadata, DEVICES, &parser, writer);

    for (uint32_t i = 0; i < devices->numbers.count; i++)
        if (devices->items[i].id.size)
            write_device(metadata, devices->items[i].id,
                         find_properties(list, devices_number(devices, i)), writer);
    json_parser_free(&parser);
}

void metadata_free(struct metadata *metadata)
{
    for (size_t i = 0; i < MEMBERS; i++)
        buffer_free(&metadata->members[i]);
    intern_free(&metadata->skipped);
    free(metadata->skipped_counts);
}
