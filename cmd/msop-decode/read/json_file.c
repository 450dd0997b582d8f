#include "json_file.h"

#include "base/error.h"
#include "base/utf8.h"
#include "decode/formats.h"

void json_file_read(struct json_file *document, const char *path)
{
    struct json_error error;
    struct input input;

    *document = (struct json_file){0};
    input_open(&input, path);
    sniff_refuse_foreign(&input, "JSON");
    if (input_peek(&input, JSON_FILE_LIMIT + 1).size > JSON_FILE_LIMIT)
        die("%s: is larger than the limit of 64 MiB; name the file that the tool wrote", path);
    buffer_add(&document->text, input_window(&input));
    input_close(&input);

    struct text text = buffer_text(&document->text);
    size_t skipped = text_take(&text, TEXT(UTF8_BOM)) ? 3 : 0;

    if (!(document->root = json_parse(&document->parser, text, &error)))
        die("%s: byte %zu: malformed JSON (%s); mend it, or copy it again", path,
            skipped + error.offset, error.cause);
}

void json_file_free(struct json_file *document)
{
    buffer_free(&document->text);
    json_parser_free(&document->parser);
}
