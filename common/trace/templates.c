#include "trace/templates.h"

#include "base/alloc.h"

/* Beyond these, what is known is still matched. */
enum { TEMPLATE_LIMIT = 1 << 12, BYTE_LIMIT = 3 << 20, TEXT_LIMIT = 16 << 10 };

enum { BITS_FOR_EACH = 3, STRIDE = 2 * WIDE_SIZE };

static uint16_t *guess_of(struct templates *templates)
{
    return &templates->guesses[(templates->history * UINT64_C(0x9e3779b97f4a7c15) >> 40) %
                               TEMPLATE_GUESSES];
}

/* An id of 0 is an event that has no template. */
static void follow(struct templates *templates, uint16_t id)
{
    if (templates->latest && templates->items[templates->latest]->successor != id)
        templates->items[templates->latest]->successor = id;
    *guess_of(templates) = templates->latest = id;
    templates->history = templates->history << BITS_FOR_EACH ^ id;
    __builtin_prefetch(guess_of(templates));
}

/* A bit for each of the next STRIDE bytes that differs. */
static inline uint32_t differences(const char *a, const char *b)
{
    return ~(wide_bits(wide_load(a) == wide_load(b)) |
             wide_bits(wide_load(a + WIDE_SIZE) == wide_load(b + WIDE_SIZE)) << WIDE_SIZE);
}

/* The zeros after the text end the comparison, since the template has none in its `size` bytes. */
static inline bool begins_with(const char *at, const char *template, size_t size)
{
    size_t done = 0;

    for (; done + STRIDE <= size; done += STRIDE)
        if (differences(at + done, template + done))
            return false;
    return !(differences(at + done, template + done) & ((1U << (size - done)) - 1));
}

/*
 * The size of a number with no exponent, as far as the template checks what follows; or 0. Trying
 * the latest count of digits first lets the processor run on before it has counted them.
 */
static inline size_t plain_number_size(const char *at, uint8_t *latest_count)
{
    const char *digits = at, *stop = at + *latest_count;
    uint32_t marks = wide_bits(wide_digits(wide_load(at)));

    if (__builtin_expect((marks ^ (marks + 1)) >> *latest_count != 1, 0)) {
        digits += *at == '-';
        if ((stop = lex_digits(digits)) == digits)
            return 0;
        *latest_count = (uint8_t)size_min((size_t)(stop - digits), WIDE_SIZE - 1);
    }
    if (*digits == '0' && stop > digits + 1)
        return 0;
    if (*stop == '.' && (unsigned)(stop[1] - '0') <= 9)
        stop = lex_digits(stop + 1);
    return (size_t)(stop - at);
}

/* `growth` has how much longer than the template the event is, after each number of holes. */
static inline uint32_t position_of(struct text_place place, const uint32_t *growth)
{
    return place.offset + growth[place.holes];
}

static bool fits(struct event_template *template, const char *start, struct template_match *match)
{
    struct matched_number *number = match->numbers;
    const char *text = template->text;
    uint32_t growth[EVENT_NUMBER_LIMIT + 1];
    size_t done = 0, grown = 0, count = template->hole_count;

    growth[0] = 0;
    for (size_t i = 0; i < count; i++) {
        struct hole hole = template->holes[i];
        const char *at = start + grown + hole.offset;

        if (!begins_with(start + grown + done, text + done, hole.offset - done))
            return false;

        size_t size = plain_number_size(at, &template->holes[i].digits);

        if (size == 0 || size >= sizeof number->text)
            return false;
        memcpy(number, at, sizeof *number);
        number->size = (uint8_t)size;
        number->key = hole.key;
        number += hole.key != TRACE_KEY_UNKNOWN;
        growth[i + 1] = (uint32_t)(grown += size - 1);
        done = hole.offset + 1;
    }
    *match = (struct template_match){
        template, template->size + (uint32_t)grown, position_of(template->args_start, growth),
        position_of(template->args_end, growth), (uint32_t)(number - match->numbers)};
    return begins_with(start + grown + done, text + done, template->size - done + 1);
}

bool templates_match(struct templates *templates, const char *at, struct template_match *match)
{
    uint16_t id = *guess_of(templates);

    if (!id || !fits(templates->items[id], at, match)) {
        uint16_t other = templates->latest ? templates->items[templates->latest]->successor : 0;

        if (!other || other == id || !fits(templates->items[other], at, match))
            return false;
        id = other;
    }
    follow(templates, id);
    return true;
}

/* Where a byte of the event lies in its template. */
static struct text_place place_of(const char *at, struct text text, const struct event_keys *keys)
{
    struct text_place place = {0, (uint32_t)(at - text.data)};

    while (place.holes < keys->number_count && keys->numbers[place.holes].text.data < at)
        place.offset -= (uint32_t)keys->numbers[place.holes++].text.size - 1;
    return place;
}

static struct event_template *make_template(struct text stored, struct text text,
                                            const struct event_keys *keys,
                                            const struct trace_event *event)
{
    struct event_template *template = alloc_aligned(CACHE_LINE, sizeof *template);

    *template = (struct event_template){stored.data, (uint32_t)(stored.size - 1 - STRIDE),
                                        (uint32_t)keys->number_count};
    event_reset(&template->event);
    template->event.present = event->present;
    for (enum trace_key key = 0; key < TRACE_KEY_UNKNOWN; key++) {
        struct token *token = &template->event.tokens[key];

        if (event_find(event, key)) {
            *token = event->tokens[key];
            token->text.data = stored.data + place_of(token->text.data, text, keys).offset;
        }
    }
    for (size_t i = 0; i < keys->number_count; i++) {
        const struct event_number *number = &keys->numbers[i];
        /* Of repeated keys the last counts. */
        bool counts = number->key != TRACE_KEY_UNKNOWN &&
                      event_raw(event, number->key).data == number->text.data;

        template->holes[i] = (struct hole){place_of(number->text.data, text, keys).offset,
                                           counts ? number->key : TRACE_KEY_UNKNOWN, .digits = 1};
    }
    if (event_find(event, KEY_ARGS)) {
        template->args_start = place_of(event_raw(event, KEY_ARGS).data, text, keys);
        template->args_end = place_of(text_end(event_raw(event, KEY_ARGS)), text, keys);
    }
    return template;
}

/* It ends with the next opening brace, and padding. */
static struct text without_numbers(struct buffer *out, struct text text,
                                   const struct event_keys *keys)
{
    const char *at = text.data;

    out->size = 0;
    for (size_t i = 0; i < keys->number_count; at = text_end(keys->numbers[i++].text)) {
        buffer_add(out, text_between(at, keys->numbers[i].text.data));
        buffer_add_char(out, '\0');
    }
    buffer_add(out, text_between(at, text_end(text)));
    buffer_add_char(out, '{');
    memset(buffer_reserve(out, STRIDE), 0, STRIDE);
    out->size += STRIDE;
    return buffer_text(out);
}

static uint16_t id_of(struct templates *templates, struct text text, const struct event_keys *keys,
                      const struct trace_event *event)
{
    struct intern *texts = &templates->texts;
    struct text bare = without_numbers(&templates->scratch, text, keys);
    uint32_t id = intern_find(texts, 0, bare);

    if (id != INTERN_NONE)
        return (uint16_t)(id + 1);
    if (texts->count == TEMPLATE_LIMIT || texts->strings.size > BYTE_LIMIT)
        return 0;

    uint32_t hash = intern_hash(0, bare), *seen = &templates->seen[hash % TEMPLATE_GUESSES];

    if (*seen != hash) {
        *seen = hash;
        return 0;
    }
    id = intern_add(texts, 0, bare);
    ALLOC_GROW(templates->items, templates->capacity, id + 2);
    templates->items[id + 1] = make_template(intern_text(texts, id), text, keys, event);
    return (uint16_t)(id + 1);
}

void templates_learn(struct templates *templates, struct text text, const struct event_keys *keys,
                     const struct trace_event *event)
{
    bool may_fit = keys->number_count < EVENT_NUMBER_LIMIT && text.size < TEXT_LIMIT;

    follow(templates, may_fit ? id_of(templates, text, keys, event) : 0);
}

void templates_free(struct templates *templates)
{
    for (size_t i = 0; i < templates->capacity; i++)
        free(templates->items[i]);
    free(templates->items);
    intern_free(&templates->texts);
    buffer_free(&templates->scratch);
}
