#include "trace/scanner.h"

#include "base/error.h"
#include "base/utf8.h"
#include "trace/event_notes.h"
#include "trace/parallel_lexer.h"
#include "json/walk.h"

/* Reads a piece as the functions of lexer.h do. */
typedef const char *piece_reader(struct scanner *scanner, struct lexer *lexer, const char *at);

void scanner_init(struct scanner *scanner, struct input *input, size_t threads)
{
    *scanner = (struct scanner){.input = input};
    scanner->noter = event_noter_new();
    event_reset(&scanner->event);
    if (threads > 1)
        scanner->parallel = parallel_lexer_start(input, threads);
}

void scanner_free(struct scanner *scanner)
{
    if (scanner->parallel)
        parallel_lexer_free(scanner->parallel);
    buffer_free(&scanner->key);
    buffer_free(&scanner->note);
    event_noter_free(scanner->noter);
}

void scanner_die(const struct scanner *scanner, const char *format, ...)
{
    struct buffer message = {0};
    va_list arguments;

    va_start(arguments, format);
    buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    die("%s: byte %lld%s: %s", scanner->input->name, (long long)scanner->offset,
        scanner->input->inflater ? " after inflating" : "", buffer_string(&message));
}

static _Noreturn void refuse(struct scanner *scanner, const struct lexer *lexer)
{
    struct text found = text_between(lexer->fault_at, lexer->end);

    scanner->offset =
        scanner->input->offset + (lexer->fault_at - input_window(scanner->input).data);
    scanner_die(scanner,
                "malformed JSON (%s) at '%.*s'; mend the file there, or record the trace again",
                lexer->fault, (int)size_min(found.size, 24), found.data);
}

static void accept_piece(struct scanner *scanner, const struct lexer *lexer, const char *after)
{
    if (lexer->repairs) {
        if (scanner->repaired++ == 0)
            scanner->first_repair = scanner->input->offset;
        scanner->repairs |= lexer->repairs;
    }
    input_consume(scanner->input, (size_t)(after - input_window(scanner->input).data));
}

/* Doubles the window, so that reading a long piece again and again stays linear. */
static void extend_window(struct scanner *scanner)
{
    size_t size = input_window(scanner->input).size;

    if (size > TRACE_PIECE_LIMIT) {
        scanner->offset = scanner->input->offset;
        scanner_die(scanner, "an event or a string is longer than the limit of 64 MiB, or a quote "
                             "is missing; mend the file there");
    }
    input_peek(scanner->input, size < TRACE_PIECE_LIMIT / 2 ? 2 * size + 1 : TRACE_PIECE_LIMIT + 1);
}

static bool ends_as_a_document(struct text window)
{
    window = text_trim(window);
    return text_ends(window, TEXT("}")) || text_ends(window, TEXT("]"));
}

/* For a piece that failed. Returns false if the window must grow first. */
static bool retry_loosely(struct scanner *scanner, piece_reader *read, const struct lexer *strict)
{
    struct text window = input_window(scanner->input);
    struct lexer loose = {.end = text_end(window), .loose_quotes = true};
    const char *after = read(scanner, &loose, window.data);

    if (!scanner->input->finished && loose.end - (after ? after : loose.fault_at) < LEXER_LOOKAHEAD)
        return false;
    if (after)
        accept_piece(scanner, &loose, after);
    else if (loose.fault_at >= loose.end && !ends_as_a_document(window))
        scanner->state = CUT;
    else
        refuse(scanner, strict);
    return true;
}

/* False if the input ends within the piece. */
static inline bool read_piece(struct scanner *scanner, piece_reader *read)
{
    for (;; extend_window(scanner)) {
        struct text window = input_window(scanner->input);
        struct lexer lexer = {.end = text_end(window)};
        const char *after = read(scanner, &lexer, window.data);

        /* A piece that touches the window's end, such as a number, may go on. */
        if (after && (after < lexer.end || scanner->input->finished)) {
            accept_piece(scanner, &lexer, after);
            return true;
        }
        if (!after && lexer.fault_at < lexer.end) {
            if (retry_loosely(scanner, read, &lexer))
                return scanner->state != CUT;
        } else if (scanner->input->finished) {
            scanner->state = CUT;
            return false;
        }
    }
}

/* Passes over white space, and returns the byte after it; or -1 at the end of the input. */
static int peek(struct scanner *scanner)
{
    for (;;) {
        struct text window = input_window(scanner->input);
        const char *at = lex_space(window.data);

        input_consume(scanner->input, (size_t)(at - window.data));
        if (at < text_end(window))
            return (unsigned char)*at;
        if (!input_fill(scanner->input))
            return -1;
    }
}

static const char *read_separator(struct scanner *scanner, struct lexer *lexer, const char *at)
{
    at = scanner->is_first ? lex_first(lexer, at) : lex_next(lexer, at, scanner->close);
    return !at || at < lexer->end ? at : lex_fail(lexer, at, "expected more");
}

/* Moves to a container's next member; or, returning false, past its end or to a cut. */
static bool next_member(struct scanner *scanner, char close)
{
    scanner->close = close;
    if (!read_piece(scanner, read_separator))
        return false;
    scanner->is_first = false;
    if (*input_window(scanner->input).data != close)
        return true;
    input_consume(scanner->input, 1);
    return false;
}

static void enter(struct scanner *scanner)
{
    input_consume(scanner->input, 1);
    scanner->is_first = true;
}

static const char *read_key(struct scanner *scanner, struct lexer *lexer, const char *at)
{
    return lex_key(lexer, at, &scanner->token);
}

/* It looks at what follows too, so that a quote that ends a string too soon counts as a fault. */
static const char *read_value(struct scanner *scanner, struct lexer *lexer, const char *at)
{
    const char *after = lex_value(lexer, lex_space(at), &scanner->token, 1);
    const char *next = after ? lex_space(after) : NULL;

    if (next && *next != ',' && *next != '}' && *next != ']')
        return lex_fail(lexer, next, "expected ',' or a closing bracket");
    return after;
}

static const char *read_event(struct scanner *scanner, struct lexer *lexer, const char *at)
{
    const char *after = lex_event(lexer, at, &scanner->noter->keys, &scanner->event);
    const char *next = after ? lex_space(after) : NULL;

    /* As in read_value(), but a whole event at the very end of a cut file is still an event. */
    if (next && *next != ',' && *next != ']' && (next < lexer->end || !scanner->input->finished))
        return lex_fail(lexer, next, "expected ',' or ']'");
    return after;
}

/* Member by member, so that the value may be of any size. */
static void skip_value(struct scanner *scanner, int depth)
{
    int first = peek(scanner);

    if (first != '{' && first != '[') {
        read_piece(scanner, read_value);
        return;
    }
    scanner->offset = scanner->input->offset;
    if (depth >= JSON_DEPTH_LIMIT)
        scanner_die(scanner,
                    "values nest more than 200 deep, which is the limit; remove that member");
    enter(scanner);
    while (scanner->state != CUT && next_member(scanner, first == '{' ? '}' : ']'))
        if (first == '[' || read_piece(scanner, read_key))
            skip_value(scanner, depth + 1);
}

static void enter_events(struct scanner *scanner)
{
    enter(scanner);
    scanner->has_events = true;
    scanner->state = IN_EVENTS;
}

static void enter_document(struct scanner *scanner)
{
    if (text_starts(input_peek(scanner->input, 3), TEXT(UTF8_BOM)))
        input_consume(scanner->input, 3);

    int first = peek(scanner);

    scanner->is_bare = first == '[';
    if (first == '[') {
        enter_events(scanner);
    } else if (first == '{') {
        enter(scanner);
        scanner->state = IN_DOCUMENT;
    } else if (first < 0) {
        scanner->state = CUT;
    } else {
        scanner->offset = scanner->input->offset;
        scanner_die(scanner, "a trace begins with '{' or '['; name a Chrome-format trace");
    }
}

/* True at a member that is the caller's to take or leave. */
static bool next_in_document(struct scanner *scanner)
{
    if (!next_member(scanner, '}')) {
        scanner->state = scanner->state == CUT ? CUT : AT_END;
        return false;
    }
    if (!read_piece(scanner, read_key))
        return false;
    scanner->key.size = 0;
    buffer_add(&scanner->key, token_text(&scanner->token, &scanner->noter->keys.scratch));
    if (text_is(buffer_text(&scanner->key), "traceEvents") && peek(scanner) == '[') {
        enter_events(scanner);
        return false;
    }
    scanner->state = BEFORE_VALUE;
    return true;
}

/* The usual case alone: a sound event, with the start of the next in the window. */
static bool take_plain_event(struct scanner *scanner)
{
    struct text window = input_window(scanner->input);
    const char *at = window.data;

    scanner->note.size = 0;
    if (!event_note_add(scanner->noter, at, text_end(window), &scanner->note))
        return false;
    event_note_take(&(const char *){scanner->note.data}, &at, &scanner->event);
    input_consume(scanner->input, (size_t)(at - window.data));
    return true;
}

static bool next_event(struct scanner *scanner)
{
    if (scanner->is_at_event || next_member(scanner, ']')) {
        scanner->offset = scanner->input->offset;
        scanner->is_at_event =
            (scanner->parallel && parallel_lexer_take(scanner->parallel, &scanner->event)) ||
            take_plain_event(scanner);
        return scanner->is_at_event || read_piece(scanner, read_event);
    }
    if (scanner->state != CUT)
        scanner->state = scanner->is_bare ? AT_END : IN_DOCUMENT;
    return false;
}

static enum trace_item finish(struct scanner *scanner)
{
    bool has_more = scanner->state == AT_END && peek(scanner) >= 0;

    scanner->offset = scanner->input->offset;
    if (has_more)
        scanner_die(scanner, "more text follows the trace; give each trace as a file of its own, "
                             "or gather lines of events with 'jq -s'");
    scanner->offset += (int64_t)input_window(scanner->input).size;
    return scanner->state == CUT || scanner->input->cut ? TRACE_CUT : TRACE_END;
}

enum trace_item scanner_next(struct scanner *scanner)
{
    for (;;) {
        switch (scanner->state) {
        case AT_START:
            enter_document(scanner);
            break;
        case IN_DOCUMENT:
            if (next_in_document(scanner))
                return TRACE_MEMBER;
            break;
        case BEFORE_VALUE:
            scanner->state = IN_DOCUMENT;
            skip_value(scanner, 1);
            break;
        case IN_EVENTS:
            if (next_event(scanner))
                return TRACE_EVENT;
            break;
        case AT_END:
        case CUT:
            return finish(scanner);
        }
    }
}

const struct token *scanner_take_value(struct scanner *scanner)
{
    scanner->state = IN_DOCUMENT;
    return read_piece(scanner, read_value) ? &scanner->token : NULL;
}
