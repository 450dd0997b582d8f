#include "invocation.h"

#include "base/alloc.h"
#include "base/error.h"
#include "io/progress.h"
#include "run/locate.h"

/* `word` is an option, with or without "=VALUE". */
static void offer(struct list *words, const struct decoder *decoder, bool wanted, const char *word)
{
    if (wanted && text_find(text_of(decoder->options), (struct text){word, strcspn(word, "=")}))
        list_add(words, word);
}

struct invocation decoder_invocation(const struct decoder *decoder, const struct request *request,
                                     const char *operand, const char *output)
{
    struct invocation invocation = {
        .path = locate_program(decoder->program),
        .memory = alloc_printf("--memory=%lld", (long long)request->memory),
        .threads = alloc_printf("--threads=%lld", (long long)request->threads),
    };
    struct list *words = &invocation.words;

    if (!invocation.path)
        die("cannot find %s, beside this program or on PATH; install profpipe again",
            decoder->program);
    list_add(words, decoder->program);
    offer(words, decoder, request->raw_names, "--raw-names");
    offer(words, decoder, request->shapes, "--shapes");
    offer(words, decoder, request->grid, "--grid");
    offer(words, decoder, request->python, "--python");
    offer(words, decoder, request->api, "--api");
    offer(words, decoder, request->launching, "--launching");
    offer(words, decoder, request->partial, "--partial");
    offer(words, decoder, request->memory != NOT_GIVEN, invocation.memory);
    offer(words, decoder, request->threads != NOT_GIVEN, invocation.threads);
    if (progress_quiet)
        list_add(words, "--quiet");
    if (output) {
        list_add(words, "--output");
        list_add(words, output);
    }
    list_add(words, "--");
    list_add(words, operand);
    list_add(words, NULL);
    return invocation;
}

void invocation_free(struct invocation *invocation)
{
    free(invocation->path);
    free(invocation->memory);
    free(invocation->threads);
    list_free(&invocation->words);
}
