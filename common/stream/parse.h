/*
 * From a line to a record, by one of two routes that give the same result.
 *
 * Nearly every line was written by one of our programs: compact, `kind` first, and with the same
 * keys in the same order as the last record of its kind. The quick route guesses each key from the
 * previous record, and confirms the guess with two word comparisons. It also guesses values that
 * seldom change, such as the thread. It declines a line with spaces, escapes or a fault, and jsmn
 * takes that line.
 */
#ifndef STREAM_PARSE_H
#define STREAM_PARSE_H

#include "stream/endings.h"

/* Up to 16 bytes that are expected next, such as `,"ts_ns":`, and what they would mean. */
struct guess {
    uint64_t words[2], masks[2];
    uint8_t size; /* 0 until there is a guess */
    uint8_t meaning;
};

/* What stood at one position of the latest record of a kind. */
struct member_guess {
    struct guess key;
    struct guess repeat; /* a value that seldom changes, with the byte after it */
    struct value value;  /* of that */
};

enum { GUESSED_KEYS = 32 };

/* All zero to begin with. */
struct record_parser {
    struct member_guess members[KIND_UNKNOWN + 1]
                               [GUESSED_KEYS]; /* by kind and position in the line */
    struct member_guess tags[GUESSED_KEYS];    /* what follows the times of abbreviated lines */
    struct guess kinds[KIND_UNKNOWN];
    struct json_parser json;
    struct buffer unescaped, expansion;
    struct event_model **models; /* by number; NULL if not declared */
    size_t model_capacity;
    bool finds_models; /* set by the caller, if values need not lie in their line; see endings.h */
    struct endings endings;
};

/*
 * The byte after `line` must be a control character, such as its newline, and 16 more must be
 * readable. Returns false, with `error` set, unless the line is a sound record.
 */
bool record_parse(struct record_parser *parser, struct text line, struct record *record,
                  struct json_error *error);

/* The two routes alone, without the checks on events, for tests to hold against each other. */
bool record_parse_quick(struct record_parser *parser, struct text line, struct record *record);
bool record_parse_general(struct record_parser *parser, struct text line, struct record *record,
                          struct json_error *error);

void record_parser_free(struct record_parser *parser);

#endif
