#include "selection.h"

#include "values.h"

static int64_t has_basics(struct launch *launch, struct replay *replay)
{
    return replay_csv(replay, "OpBasicInfo") || replay_json(launch, replay, FRAME_BASIC);
}

/* From the small CSV if there is one, since reading the other means reading the whole file. */
static struct text basic_fact(struct launch *launch, const char *column, const char *key)
{
    const struct replay *replay = launch->replays;

    while (replay && !replay_csv(replay, "OpBasicInfo"))
        replay = replay->next;

    const struct csv *csv = replay_csv(replay, "OpBasicInfo");

    if (csv && csv->row_count > 0)
        return csv_cell(csv, 0, csv_column(csv, column));
    return value_of(json_member(
        replay_json(launch, launch_best(launch, "details *", has_basics), FRAME_BASIC), key));
}

static struct text kernel_of(struct launch *launch)
{
    return launch->kernel ? text_of(launch->kernel) : basic_fact(launch, "Op Name", "name");
}

static int64_t device_of(struct launch *launch)
{
    int64_t device = launch->device;

    return device >= 0 || number_parse_int(basic_fact(launch, "Device Id", "device_id"), &device)
               ? device
               : 0;
}

static bool is_listed(const struct list *list, int64_t number)
{
    char digits[NUMBER_SIZE];

    return list_has(list, (struct text){digits, number_format_int(digits, number)});
}

bool selection_takes(struct selection *selection, struct launch *launch)
{
    return (selection->launches.count == 0 ||
            is_listed(&selection->launches, number_max(launch->number, 0))) &&
           (name_choice_is_empty(&selection->kernels) ||
            name_choice_has(&selection->kernels, kernel_of(launch))) &&
           (selection->devices.count == 0 || is_listed(&selection->devices, device_of(launch)));
}

void selection_list(struct selection *selection, struct launch *launches, size_t count,
                    struct writer *writer)
{
    enum { DEVICE, KERNEL, LAUNCH, DURATION, FOLDER };
    static const struct column columns[] = {
        [DEVICE] = {"device", "Device", .key = true},
        [KERNEL] = {"kernel", "Kernel", .key = true},
        [LAUNCH] = {"launch", "Launch", .key = true},
        [DURATION] = {"dur_ns", "Duration", "ns", "sum", .share = true},
        [FOLDER] = {"folder", "Folder", .detail = true},
    };
    static const struct table_spec spec = {"launches", "Launches", columns, COUNT_OF(columns)};
    struct table table;

    table_open(&table, &spec, writer);
    for (struct launch *launch = launches; launch < launches + count; launch++) {
        int64_t dur_ns;

        if (selection_takes(selection, launch)) {
            if (value_micros(basic_fact(launch, "Task Duration(us)", "duration"), &dur_ns))
                table_int(&table, DURATION, dur_ns);
            table_int(&table, DEVICE, device_of(launch));
            table_text(&table, KERNEL, kernel_of(launch));
            table_int(&table, LAUNCH, number_max(launch->number, 0));
            table_text(&table, FOLDER, text_of(launch->source));
            table_row(&table);
        }
        launch_write_notes(launch, writer);
        launch_free(launch);
    }
    table_finish(&table);
}
