/* Finds the trace in a folder that torch_npu or msprof wrote. */
#ifndef DECODE_FOLDERS_H
#define DECODE_FOLDERS_H

/*
 * The path of the trace, for the caller to free; or NULL if neither tool wrote the folder. Dies if
 * one did, and the folder holds several traces or none.
 */
char *trace_in_folder(const char *folder);

#endif
