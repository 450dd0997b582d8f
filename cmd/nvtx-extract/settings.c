#include "settings.h"

#include "cli/options.h"

struct settings settings = {.memory = DEFAULT_MEMORY};
