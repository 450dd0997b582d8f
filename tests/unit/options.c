#include "cli/options.h"

#include "scratch.h"

static struct settings {
    bool all, brief;
    const char *output;
    struct list patterns, names;
    int color;
    int64_t top, memory, least_ns;
} settings;

static const struct option options[] = {
    OPTION_FLAG('a', "all", &settings.all, "everything"),
    OPTION_FLAG('b', "brief", &settings.brief,
                "a description that is long enough to need a second line of its own"),
    OPTION_STRING('o', "output", &settings.output, "FILE", "where"),
    OPTION_STRINGS('e', "match", &settings.patterns, "REGEX", "which"),
    OPTION_LIST(0, "names", &settings.names, "whose"),
    OPTION_CHOICE(0, "color", &settings.color, "auto|always|never", "when"),
    OPTION_COUNT('n', "top", &settings.top, "how many"),
    OPTION_SIZE(0, "memory", &settings.memory, "how much"),
    OPTION_DURATION(0, "least", &settings.least_ns, "how long"),
};

static struct command command = {
    "tool", "[FILE...]", "Does a thing.", options, COUNT_OF(options), "tool -a\ntool -b",
};

/* Valid until the next call. */
static struct text joined(struct list list)
{
    static struct buffer out;

    out.size = 0;
    list_join(&list, &out);
    return buffer_text(&out);
}

/* Splits `line` at spaces, parses it, and returns the operands. */
static struct text parse(const char *line)
{
    static char words[200], *argv[30];
    char *rest;
    int argc = 0;

    list_free(&settings.patterns);
    list_free(&settings.names);
    settings = (struct settings){.top = 20};
    snprintf(words, sizeof words, "./path/to/tool %s", line);
    while ((argv[argc] = strtok_r(argc ? NULL : words, " ", &rest)))
        argc++;
    return joined(options_parse(&command, argc, argv));
}

TEST(each_type_is_stored)
{
    parse("--all --output=a=b --color never --top 0 --memory=2K --least 1.5us");
    assert_true(settings.all && !settings.brief);
    assert_string_equal(settings.output, "a=b");
    assert_int_equal(settings.color, 2);
    assert_int_equal(settings.top, 0);
    assert_int_equal(settings.memory, 2048);
    assert_int_equal(settings.least_ns, 1500);
}

TEST(lists_gather_and_other_options_keep_their_last_value)
{
    parse("-e a,b --match=c --names d,e --names f -o first -o last");
    assert_text_is(joined(settings.patterns), "a,b, c");
    assert_text_is(joined(settings.names), "d, e, f");
    assert_string_equal(settings.output, "last");
    assert_int_equal(settings.top, 20);
}

TEST(letters_cluster_until_one_takes_a_value)
{
    assert_text_is(parse("-aob -bn 5"), "");
    assert_true(settings.all && settings.brief);
    assert_string_equal(settings.output, "b");
    assert_int_equal(settings.top, 5);
}

TEST(operands_mix_with_options_until_two_dashes)
{
    assert_text_is(parse("x -o -- - -a y -- -b --"), "x, -, y, -b, --");
    assert_string_equal(settings.output, "--");
    assert_true(settings.all && !settings.brief);
}

TEST(a_command_may_stop_at_its_first_operand)
{
    command.stops_at_operand = true;

    struct text operands = parse("-a x -b --help");

    command.stops_at_operand = false;
    assert_text_is(operands, "x, -b, --help");
}

static const char *line_for_child;

static void parse_in_child(void)
{
    parse(line_for_child);
}

TEST(mistakes_are_explained)
{
    static const struct {
        const char *line, *message;
    } cases[] = {
        {"--al", "tool: unknown option --al; see 'tool --help'"},
        {"-ax", "unknown option -x"},
        {"-ao", "--output needs a value"},
        {"--all=yes", "--all takes no value, not 'yes'"},
        {"--color al", "--color takes auto|always|never, not 'al'"},
        {"--top=", "--top takes a whole number from 0 up, not ''"},
        {"-n -1", "--top takes a whole number"},
        {"-n 1e3", "--top takes a whole number"},
        {"-n 9223372036854775808", "--top takes a whole number"},
        {"--memory 1Q", "--memory takes a size"},
        {"--least 5", "--least takes a time"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        line_for_child = cases[i].line;
        assert_dies(parse_in_child, cases[i].message);
    }
}

static struct text answer_to(const char *line)
{
    line_for_child = line;

    struct outcome outcome = run_in_child(parse_in_child);

    assert_int_equal(outcome.status, EXIT_FINE);
    return outcome.output;
}

TEST(help_and_version_are_answered)
{
    static const char help[] =
        "usage: tool [OPTION...] [FILE...]\n"
        "Does a thing.\n"
        "\n"
        "  -a, --all             everything\n"
        "  -b, --brief           a description that is long enough to need a second line\n"
        "                        of its own\n"
        "  -o, --output FILE     where\n"
        "  -e, --match REGEX     which\n"
        "      --names LIST      whose\n"
        "      --color auto|always|never\n"
        "                        when\n"
        "  -n, --top N           how many\n"
        "      --memory SIZE     how much\n"
        "      --least TIME      how long\n"
        "  -h, --help            show this help; --version shows the version\n"
        "\n"
        "examples:\n"
        "  tool -a\n"
        "  tool -b\n"
        "\n"
        "See tool(1).\n";

    assert_text_is(answer_to("--help --unknown"), help);
    assert_text_is(answer_to("-ah"), help);
    assert_text_is(answer_to("--version"), "tool (profpipe) " PROFPIPE_VERSION "\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_type_is_stored),
        cmocka_unit_test(lists_gather_and_other_options_keep_their_last_value),
        cmocka_unit_test(letters_cluster_until_one_takes_a_value),
        cmocka_unit_test(operands_mix_with_options_until_two_dashes),
        cmocka_unit_test(a_command_may_stop_at_its_first_operand),
        cmocka_unit_test(mistakes_are_explained),
        cmocka_unit_test(help_and_version_are_answered),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
