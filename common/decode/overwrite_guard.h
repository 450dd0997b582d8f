/* Keeps an output from replacing a profile, as a slip such as `-o *.json.gz` would. */
#ifndef DECODE_OVERWRITE_GUARD_H
#define DECODE_OVERWRITE_GUARD_H

/*
 * Dies if the regular file at `path` is a profiler's, or is binary: our programs write only text,
 * so a binary file may be a profile in a format that we do not know. Returns if there is no file.
 */
void overwrite_guard(const char *path);

#endif
