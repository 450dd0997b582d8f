/* One value of a table, in 16 bytes. All zero is absent. */
#ifndef TABLE_CELL_H
#define TABLE_CELL_H

#include "json/json.h"

enum cell_type {
    CELL_ABSENT,
    CELL_INT,
    CELL_REAL,
    CELL_TEXT,
    CELL_JSON, /* anything else, as written: a truth value, a structure, a number too large */
};

struct cell {
    enum cell_type type;
    uint32_t size; /* of `data`, which is borrowed */
    union {
        int64_t integer;
        double real;
        const char *data;
    };
};

static inline struct cell cell_of_int(int64_t value)
{
    return (struct cell){.type = CELL_INT, .integer = value};
}

static inline struct cell cell_of_real(double value)
{
    return (struct cell){.type = CELL_REAL, .real = value};
}

static inline struct cell cell_of_text(struct text text)
{
    return (struct cell){.type = CELL_TEXT, .size = (uint32_t)text.size, .data = text.data};
}

static inline struct cell cell_of_bool(bool value)
{
    return (struct cell){
        .type = CELL_JSON, .size = value ? 4 : 5, .data = value ? "true" : "false"};
}

/* These give an absent cell if the condition is false, the text empty, or the divisor 0. */
static inline struct cell cell_if(bool condition, struct cell cell)
{
    return condition ? cell : (struct cell){0};
}

static inline struct cell cell_if_any(struct text text)
{
    return cell_if(text.size, cell_of_text(text));
}

static inline struct cell cell_of_string(const char *string)
{
    return cell_if_any(text_of(string ? string : ""));
}

static inline struct cell cell_of_quotient(double dividend, double divisor)
{
    return divisor != 0 ? cell_of_real(dividend / divisor) : (struct cell){0};
}

static inline bool cell_is_number(struct cell cell)
{
    return cell.type == CELL_INT || cell.type == CELL_REAL;
}

static inline bool cell_is_text(struct cell cell)
{
    return cell.type == CELL_TEXT || cell.type == CELL_JSON;
}

/* 0 if it is not a number. */
static inline double cell_number(struct cell cell)
{
    return cell.type == CELL_INT ? (double)cell.integer : cell.type == CELL_REAL ? cell.real : 0;
}

/* "" if it is not text. */
static inline struct text cell_text(struct cell cell)
{
    return cell_is_text(cell) ? (struct text){cell.data, cell.size} : TEXT("");
}

/* In a `measured` column any string that holds a number is one. Text may lie in `scratch`. */
struct cell cell_read(const struct json *value, bool measured, struct buffer *scratch);

/* Of two cells that are present: numbers by value, then text by bytes. */
int cell_compare(struct cell a, struct cell b);

/* Adds a number to a total, which may be absent so far. Dies rather than overflow. */
void cell_add(struct cell *total, struct cell number);

/* Appends the value with every digit and no quotes. */
void cell_write_exact(struct buffer *out, struct cell cell);

/* Appends the value as JSON, or nothing if it is absent. */
void cell_write_json(struct buffer *out, struct cell cell);

#endif
