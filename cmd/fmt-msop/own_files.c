/*
 * Each file is judged by its own content. The index cannot serve as a list of them, since a killed
 * run may have left none, and a user may have put another file in the place of one.
 */
#include "own_files.h"

/* The Python visualizer uses the same names and some of the same keys, but not these marks. */
static const struct signature {
    const char *ending; /* of the path */
    const char *start;  /* of the content */
    const char *marks[2];
} signatures[] = {
    {".html", "<!DOCTYPE html>", {"<title>profpipe report</title>"}},
    {INDEX_NAME, "{", {"\"" PAYLOAD_NAME "\"", "\"debug_folder\":"}},
    {PAYLOAD_NAME, "{", {"\"" PAYLOAD_SCHEMA "\""}},
    {TIMING_NAME, "{", {"\"phase_seconds\":", "\"debug\":"}},
    {"_edges.csv", "block,path,from,to,requests,bandwidth,"},
    {"_bandwidth.csv", "block,path,from,to,bandwidth,peak\n"},
    {"_requests.csv", "block,path,from,to,requests\n"},
    {"/source_files.csv", "file,origin,lines,"},
    {"/source_lines.csv", "file,line,text,missing"},
    {"/instructions.csv", "instruction,address,pipe,"},
    {"/source_instruction_relations.csv", "file,line,instruction,"},
    {"/source_line_figures.csv", "file,line,core"},
    {"/instruction_figures.csv", "instruction,core,address"},
};

static bool is_signed(struct text head, const struct signature *signature)
{
    for (size_t i = 0; i < COUNT_OF(signature->marks) && signature->marks[i]; i++)
        if (!text_find(head, text_of(signature->marks[i])))
            return false;
    return text_starts(head, text_of(signature->start));
}

bool is_report_file(struct text path, struct text head)
{
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (text_ends(path, text_of(signatures[i].ending)))
            return is_signed(head, &signatures[i]);
    return false;
}
