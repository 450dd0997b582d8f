/* Keeps an output from replacing a recorded profile, which a slip such as `-o *.json.gz` would do.
 */
#ifndef IO_REPLACEABLE_H
#define IO_REPLACEABLE_H

/*
 * Dies if the regular file at `path` is a profiler's, or is binary: our programs write only text,
 * so a binary file may be a profile in a format that we do not know. Returns if there is no file.
 */
void replaceable_or_die(const char *path);

#endif
