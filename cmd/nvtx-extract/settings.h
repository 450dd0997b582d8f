/* The options that shape what is decoded. */
#ifndef NVTX_EXTRACT_SETTINGS_H
#define NVTX_EXTRACT_SETTINGS_H

enum kernel_names { DEMANGLED_NAMES, SHORT_NAMES, MANGLED_NAMES };

extern struct settings {
    bool raw_names, shapes, grid, no_payloads;
    int kernel_names;
    int64_t memory, threads;
} settings;

#endif
