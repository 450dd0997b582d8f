#include "memory_diagram.h"

enum node {
    NOWHERE,
    GM,
    L2,
    L1,
    L0A,
    L0B,
    CUBE,
    L0C,
    FIXPIPE,
    UB,
    VECTOR,
    DCACHE,
    UB_1,
    VECTOR_1,
    DCACHE_1,
    NODES
};

/* Places on a grid. Data flows from the left, and the cube lies above the vector sub-cores. */
static const struct place {
    const char *name, *role;
    unsigned x, y, height;
} places[NODES] = {
    [GM] = {"GM", "memory", 0, 0, 8},
    [L2] = {"L2", "cache", 1, 0, 8},
    [L1] = {"L1", "memory", 2, 0, 3},
    [L0A] = {"L0A", "memory", 3, 0, 1},
    [L0B] = {"L0B", "memory", 3, 2, 1},
    [CUBE] = {"Cube", "unit", 4, 0, 3},
    [L0C] = {"L0C", "memory", 5, 0, 3},
    [FIXPIPE] = {"FixPipe", "unit", 4, 3, 1},
    [UB] = {"UB", "memory", 3, 4, 1},
    [DCACHE] = {"DCache", "cache", 3, 5, 1},
    [VECTOR] = {"Vector", "unit", 5, 4, 2},
    [UB_1] = {"UB" CHIP_SECOND, "memory", 3, 6, 1},
    [DCACHE_1] = {"DCache" CHIP_SECOND, "cache", 3, 7, 1},
    [VECTOR_1] = {"Vector" CHIP_SECOND, "unit", 5, 6, 2},
};

/* One list serves all chips. A counter that cannot tell two sources apart is drawn from one. */
static const struct path {
    enum node from, to;
    const char *either;
} paths[CHIP_PATHS] = {
    [0] = {GM, L2},
    [1] = {L2, GM},
    [2] = {L2, L1},
    [3] = {L1, L2},
    [4] = {L1, L0A, "GM or L1"},
    [5] = {L1, L0B, "GM or L1"},
    [6] = {L0A, CUBE},
    [7] = {L0B, CUBE},
    [8] = {CUBE, L0C},
    [9] = {L0C, L1},
    [10] = {L0C, L2},
    [11] = {L0C, CUBE},
    [12] = {L2, UB},
    [13] = {UB, L2},
    [14] = {UB, VECTOR},
    [15] = {VECTOR, UB},
    [16] = {L2, UB_1},
    [17] = {UB_1, L2},
    [18] = {UB_1, VECTOR_1},
    [19] = {VECTOR_1, UB_1},
    [20] = {L2, L1, "L2 or UB"},
    [21] = {L1, L0A},
    [22] = {L1, L0B, "L2 or L1"},
    [23] = {VECTOR, L0C},
    [24] = {L0C, VECTOR},
    [25] = {L2, UB, "L2 or L1"},
    [35] = {GM, L0A},
    [36] = {GM, L0B},
    [37] = {L1, L0A},
    [38] = {L1, L0B},
    [39] = {L0C, FIXPIPE},
    [40] = {FIXPIPE, L2},
    [41] = {FIXPIPE, L1},
    [42] = {FIXPIPE, UB},
    [43] = {FIXPIPE, UB_1},
    [44] = {L1, UB},
    [45] = {L1, UB_1},
    [46] = {UB, L1},
    [47] = {UB_1, L1},
    [48] = {L2, DCACHE},
    [49] = {L2, DCACHE_1},
    [50] = {DCACHE, L2},
    [51] = {DCACHE_1, L2},
    [52] = {VECTOR, DCACHE},
    [53] = {VECTOR_1, DCACHE_1},
    [54] = {DCACHE, VECTOR},
    [55] = {DCACHE_1, VECTOR_1},
};

bool chip_path_ends(int64_t path, const char **from, const char **to)
{
    if (path < 0 || path >= CHIP_PATHS || paths[path].from == NOWHERE)
        return false;
    *from = paths[path].either ? paths[path].either : places[paths[path].from].name;
    *to = places[paths[path].to].name;
    return true;
}

/* A position once the grid's empty lines are closed up. `used` has a bit for each line. */
static int close_up(unsigned used, unsigned position)
{
    return __builtin_popcount(used & ((1U << position) - 1));
}

static void write_nodes(struct buffer *out, const bool is_used[NODES])
{
    const char *comma = "";
    unsigned columns = 0, rows = 0;

    for (enum node node = GM; node < NODES; node++) {
        columns |= (unsigned)is_used[node] << places[node].x;
        rows |= (unsigned)(is_used[node] && node > L2) << places[node].y;
    }
    buffer_add_char(out, '[');
    for (enum node node = GM; node < NODES; node++) {
        const struct place *place = &places[node];
        int y = close_up(rows, place->y), height = close_up(rows, place->y + place->height) - y;

        if (!is_used[node])
            continue;
        buffer_printf(out, "%s{\"name\":\"%s\",\"role\":\"%s\",\"x\":%d,\"y\":%d,\"height\":%d}",
                      comma, place->name, place->role, close_up(columns, place->x), y,
                      height ? height : 1);
        comma = ",";
    }
    buffer_add_char(out, ']');
}

void chip_write_diagram(struct writer *writer, const bool is_present[CHIP_PATHS])
{
    struct buffer *out = writer_key(writer, "edges");
    bool is_used[NODES] = {false};
    const char *comma = "";

    buffer_add_char(out, '[');
    for (int id = 0; id < CHIP_PATHS; id++) {
        if (!is_present[id] || paths[id].from == NOWHERE)
            continue;
        buffer_printf(out, "%s{\"id\":%d,\"from\":\"%s\",\"to\":\"%s\"}", comma, id,
                      places[paths[id].from].name, places[paths[id].to].name);
        is_used[paths[id].from] = is_used[paths[id].to] = true;
        comma = ",";
    }
    buffer_add_char(out, ']');
    write_nodes(writer_key(writer, "nodes"), is_used);
}
