/*
 * Finds the rest of profpipe from the running executable, with symbolic links resolved. So the
 * programs work from the build tree and from a prefix that was moved, with nothing compiled in.
 *
 * Each result is the caller's to free.
 */
#ifndef RUN_LOCATE_H
#define RUN_LOCATE_H

/* A program beside this one, else on PATH; or NULL. A name with a slash is taken as a path. */
char *locate_program(const char *name);

/* The same, as a shell would find it: on PATH alone. */
char *locate_on_path(const char *name);

/* The path of `name` under ../share/profpipe, whether or not it exists. "" gives the folder. */
char *locate_data(const char *name);

#endif
