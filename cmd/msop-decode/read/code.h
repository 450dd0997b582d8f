/*
 * A kernel's code as one replay measured it: source files, their mapped lines, and instructions.
 * It borrows texts from the launch's files.
 */
#ifndef MSOP_DECODE_CODE_H
#define MSOP_DECODE_CODE_H

#include "code_figures.h"
#include "launch.h"
#include "stall_samples.h"

/* In the order that files are listed. */
enum role { ROLE_SOURCE, ROLE_INCLUDE, ROLE_TOOLCHAIN_HEADER, ROLE_OTHER };

struct source_file {
    struct text path; /* with forward slashes */
    uint32_t id;
    enum role role;
    bool is_toolchain;
    struct text content; /* of its most frequent snapshot */
    int64_t copies;      /* of that one */
    int64_t versions;    /* different snapshots */
    struct text *lines;
    size_t line_count;
    int64_t mapped; /* lines that have figures */
};

/* False for a file that only an instruction names, since there is nothing to show of it. */
static inline bool file_is_listed(const struct source_file *file)
{
    return file->versions || file->mapped;
}

struct address_range {
    uint64_t low, high; /* inclusive */
};

struct register_use {
    struct text name;
    const char *status;
    struct cell survival_time;
};

/* A source line or an instruction. */
struct site {
    const struct source_file *file; /* NULL for an instruction of unknown origin */
    int64_t line;                   /* 0 if unknown */
    size_t index;                   /* in its listing */

    struct series *figures;
    double cycles, executed;             /* over all cores */
    const struct samples *all, *stalled; /* NULL without any */

    /* Of a line. */
    struct address_range *ranges; /* by their low ends */
    size_t range_count;

    /* Of an instruction. */
    uint64_t address;
    struct text pipe, text;
    struct register_use *registers;
    size_t register_count;
};

struct listing {
    struct site **sites; /* lines by file and number; instructions by address */
    size_t count, capacity;
    struct intern cores, keys;
    struct measures measures;
};

struct code {
    struct replay *replay;
    struct source_file **files; /* by role, then path */
    size_t file_count, file_capacity;
    struct listing lines, instructions;
    struct intern *reasons; /* borrowed, so that two replays number theirs alike */
    int64_t skipped;        /* values of an unexpected shape, which were left out */

    struct intern paths;
    struct arena arena;
    struct buffer scratch;
};

void code_free(struct code *code);

/* The mapped line at a site's file and number, or NULL. The site may be of another run. */
struct site *code_find_line(const struct code *code, const struct site *place);

/* The index of the first instruction at or after an address. */
size_t code_find_address(const struct code *code, uint64_t address);

/* For the readers. Once all is added, code_sort() puts it in order. */
void code_add_snapshots(struct code *code, const struct frames *frames);
const struct source_file *code_add_file(struct code *code, struct text path);
struct site *code_add_site(struct code *code, struct listing *listing);
struct site *code_add_keyed_site(struct code *code, struct listing *listing, uint32_t scope,
                                 struct text key);
struct site *code_add_line(struct code *code, const struct source_file *file, int64_t line);
void code_sort(struct code *code);

/* Splits "path:line". */
bool location_parse(struct text location, struct text *path, int64_t *line);

/* By file and line. */
int site_compare_places(const struct site *a, const struct site *b);

/* Without the spaces around it; "" if the profile does not hold it. */
struct text site_source_text(const struct site *site);

/* Appends the file's last component and the line: "add.cpp:20". */
void site_add_place(struct buffer *out, const struct site *site);

static inline const struct samples *site_samples(const struct site *site)
{
    return site->all ? site->all : site->stalled;
}

/* The cell that counts its stalls: the not-issue one, or failing that the other. Or NULL. */
static inline const struct samples *site_stalls(const struct site *site)
{
    if (site->stalled)
        return site->stalled;
    return site->all && site->all->stalls ? site->all : NULL;
}

#endif
