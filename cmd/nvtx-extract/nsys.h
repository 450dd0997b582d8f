/* Runs `nsys export`. */
#ifndef NVTX_EXTRACT_NSYS_H
#define NVTX_EXTRACT_NSYS_H

/* `nsys` is the program's path. Dies, quoting nsys, unless `output` is a database afterwards. */
void nsys_export(const char *nsys, const char *report, const char *output);

#endif
