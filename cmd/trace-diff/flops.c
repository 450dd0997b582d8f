/* The arithmetic in one call of a matrix multiply. */
#include "flops.h"
#include "json/json.h"

static const struct multiply {
    const char *op;
    size_t left; /* the argument that is the left factor; the right one follows it */
} multiplies[] = {
    {"aten::mm", 0},         {"aten::bmm", 0},
    {"aten::mv", 0},         {"aten::_int_mm", 0},
    {"aten::_scaled_mm", 0}, {"aten::addmm", 1},
    {"aten::baddbmm", 1},    {"aten::addbmm", 1},
    {"aten::addmv", 1},      {"aten::_addmm_activation", 1},
};

struct tensor {
    size_t rank;
    double elements, rows, columns; /* the last two are its last two dimensions */
};

static struct tensor argument(const struct json *shape, size_t position)
{
    struct tensor tensor = {.elements = 1};
    size_t index = 0;

    JSON_EACH_ITEM (dimensions, shape) {
        if (index++ != position)
            continue;
        JSON_EACH_ITEM (dimension, dimensions) {
            int64_t size;

            if (!json_int(dimension, &size) || size < 0)
                return (struct tensor){0};
            tensor = (struct tensor){tensor.rank + 1, tensor.elements * (double)size,
                                     tensor.columns, (double)size};
        }
    }
    return tensor;
}

static double flops_of_product(struct tensor left, struct tensor right)
{
    if (right.rank == 1)
        right = (struct tensor){2, right.elements, right.columns, 1};
    if (left.rank < 2 || left.rank > 3 || right.rank < 2 || left.columns != right.rows)
        return 0;
    return 2 * left.elements * right.columns;
}

double flops_of_call(struct text op, struct text shape, struct text types)
{
    struct json_parser parser = {0};
    struct json_error error;
    double flops = 0;

    for (size_t i = 0; i < COUNT_OF(multiplies); i++) {
        if (text_is(op, multiplies[i].op)) {
            const struct json *arguments = json_parse(&parser, shape, &error);

            flops = flops_of_product(argument(arguments, multiplies[i].left),
                                     argument(arguments, multiplies[i].left + 1));
        }
    }
    json_parser_free(&parser);

    /* This type packs two numbers into an element. */
    return text_find(types, TEXT("Float4_e2m1fn_x2")) ? 2 * flops : flops;
}
