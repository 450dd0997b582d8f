#include "decode/folders.h"

#include <glob.h>

#include "base/alloc.h"
#include "base/buffer.h"
#include "base/error.h"

/* Each list of patterns ends in NULL. torch_npu keeps msprof's output beside its own. */
static const char *const torch_traces[] = {"trace_view.json",
                                           "ASCEND_PROFILER_OUTPUT/trace_view.json",
                                           "*/ASCEND_PROFILER_OUTPUT/trace_view.json", NULL};
static const char *const msprof_traces[] = {
    "msprof_[0-9]*.json", "mindstudio_profiler_output/msprof_[0-9]*.json",
    "PROF_*/mindstudio_profiler_output/msprof_[0-9]*.json", NULL};
static const char *const torch_signs[] = {"ASCEND_PROFILER_OUTPUT",
                                          "*/ASCEND_PROFILER_OUTPUT",
                                          "*_ascend_pt",
                                          "profiler_info*.json",
                                          "kernel_details.csv",
                                          "operator_details.csv",
                                          "memory_record.csv",
                                          "step_trace_time.csv",
                                          "ascend_pytorch_profiler*.db",
                                          NULL};

static const char *const operator_results[] = {"OPPROF_*", NULL};

/* Adds what matches within the folder, gzipped or not. */
static void find(const char *folder, const char *const *patterns, glob_t *found)
{
    struct buffer pattern = {0};

    for (; *patterns; patterns++) {
        pattern.size = 0;
        for (const char *at = folder; *at; at++)
            buffer_printf(&pattern, strchr("*?[\\", *at) ? "\\%c" : "%c", *at);
        buffer_printf(&pattern, "%s%s", text_ends(text_of(folder), TEXT("/")) ? "" : "/",
                      *patterns);
        glob(buffer_string(&pattern), found->gl_pathc ? GLOB_APPEND : 0, NULL, found);
        buffer_add(&pattern, TEXT(".gz"));
        glob(buffer_string(&pattern), found->gl_pathc ? GLOB_APPEND : 0, NULL, found);
    }
    buffer_free(&pattern);
}

static _Noreturn void refuse_several(const char *folder, const glob_t *found)
{
    die("%s: holds %zu profiles, such as %s and %s; name one of them", folder, found->gl_pathc,
        found->gl_pathv[0], found->gl_pathv[1]);
}

/* A rank that was not exported as text has no trace, and must not be passed over. */
static void refuse_several_ranks(const char *folder)
{
    static const char *const outputs[] = {"*/ASCEND_PROFILER_OUTPUT", NULL};
    glob_t found = {0};

    find(folder, outputs, &found);
    if (found.gl_pathc > 1)
        refuse_several(folder, &found);
    globfree(&found);
}

char *trace_in_folder(const char *folder)
{
    glob_t found = {0};

    refuse_several_ranks(folder);
    find(folder, torch_traces, &found);
    if (found.gl_pathc == 0)
        find(folder, msprof_traces, &found);

    size_t traces = found.gl_pathc;

    find(folder, operator_results, &found);
    if (traces > 0 && found.gl_pathc > 1)
        refuse_several(folder, &found);
    if (found.gl_pathc == 0) {
        find(folder, torch_signs, &found);
        if (found.gl_pathc > 0)
            die("%s: is torch_npu's output, but has no trace_view.json; export the profile again "
                "with the export_type Text",
                folder);
    }

    char *path = traces ? alloc_string(found.gl_pathv[0]) : NULL;

    globfree(&found);
    return path;
}
