#include "base/error.h"

#include <errno.h>

#include "scratch.h"

static void quote_hostile_text(void)
{
    die("bad name '%s'", "é\n\033[2J\xff\xc2\x9b");
}

TEST(a_message_cannot_control_the_terminal)
{
    assert_dies(quote_hostile_text, "profpipe: bad name 'é\\x0a\\x1b[2J\\xff\\xc2\\x9b'\n");
}

static void quote_too_much(void)
{
    static struct buffer name;

    add_repeated(&name, "\n", 10000);
    errno = ENOENT;
    die_errno("%s", buffer_string(&name));
}

TEST(a_long_message_is_cut_and_keeps_its_reason)
{
    assert_dies(quote_too_much, "\\x0a: no such file or directory\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_message_cannot_control_the_terminal),
        cmocka_unit_test(a_long_message_is_cut_and_keeps_its_reason),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
