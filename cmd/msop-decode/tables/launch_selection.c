#include "launch_selection.h"

#include "../read/operation.h"
#include "report.h"

static struct text kernel_of(struct launch *launch)
{
    return launch->kernel ? text_of(launch->kernel)
                          : operation_read_quickly(launch).fields[OP_NAME];
}

static int64_t device_of(struct launch *launch)
{
    int64_t device;

    if (launch->device >= 0)
        return launch->device;
    return number_parse_int(operation_read_quickly(launch).fields[OP_DEVICE], &device) ? device : 0;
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
        if (selection_takes(selection, launch)) {
            struct operation operation = operation_read_quickly(launch);

            if (operation.has_duration)
                table_int(&table, DURATION, operation.dur_ns);
            table_int(&table, DEVICE, device_of(launch));
            table_text(&table, KERNEL, kernel_of(launch));
            table_int(&table, LAUNCH, number_max(launch->number, 0));
            table_text(&table, FOLDER, text_of(launch->source));
            table_row(&table);
        }
        write_file_notes(launch, writer);
        launch_free(launch);
    }
    table_finish(&table);
}
