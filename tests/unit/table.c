#include "table/write.h"

#include "records.h"
#include "scratch.h"
#include "stream/filter.h"

enum { TIME, NAME, LEFT_OUT };

static const struct column columns[] = {
    [TIME] = {"time_ns", "Time", "ns", "sum", .share = true},
    [NAME] = {"name", .key = true},
    [LEFT_OUT] = {NULL},
};

static struct table_spec spec = {"t", "Ours", columns, COUNT_OF(columns), .sort = {"time_ns"}};

/* JSON is written here with ' for ", to be legible. */
#define NAME_COLUMN "{'name':'name'}"
#define TIME_COLUMN "{'name':'time_ns','title':'Time','unit':'ns','merge':'sum','share':true}"
#define CALLS_COLUMN "{'name':'calls','extra':[1]}"
#define OUR_HEADER "{'kind':'table','id':'t','title':'Ours','key':['name'],'sort':['time_ns'],"

static const char upstream[] =
    "{'kind':'table','id':'t','key':['name'],"
    "'columns':[" NAME_COLUMN ",{'name':'time_ns'}," CALLS_COLUMN "]}\n"
    "{'kind':'row','table':'t','name':'theirs','time_ns':7,'calls':1}\n"
    "{'kind':'row','table':'t','name':'stale','time_ns':8}\n"
    "{'kind':'row','table':'other','name':'a'}\n"
    "{'calls':2,'name':'\\u0061','time_ns':9,'table':'t','kind':'row'}\n";

/* Valid until the next call. */
static struct text requoted(const char *json)
{
    static struct buffer out;

    for (out.size = 0; *json; json++)
        buffer_add_char(&out, (char)(*json == '\'' ? '"' : *json));
    return buffer_text(&out);
}

static void add_to_source(struct filter *filter)
{
    struct table table;

    table_init(&table, &spec);
    for (const struct record *record; (record = filter_next(filter));)
        if (!table_absorb(&table, &filter->reader, record))
            filter_pass(filter, record);
    table_start(&table, &filter->writer);
    table_int(&table, TIME, 10);
    table_int(&table, LEFT_OUT, 1);
    table_text(&table, NAME, TEXT("a"));
    table_row(&table);
    table_text(&table, NAME, TEXT("b"));
    table_row(&table);
    table_finish(&table);
}

static void add_our_table(void)
{
    filter_run(&(struct filter_options){.output = "out"}, ONLY_IN, NEEDS_EVENTS, add_to_source);
}

/* What comes out between the frame's two lines. */
static struct text result_for(const char *stream, bool leads)
{
    write_file("in", requoted(stream));
    spec.leads = leads;
    add_our_table();

    struct text out = text_after(file_content("out"), strlen(BEGIN("in")));

    return (struct text){out.data, out.size - strlen(END)};
}

TEST(keys_come_first_and_unset_cells_are_absent)
{
    struct text result = result_for(BEGIN("in") END, false);

    assert_text_equal(result,
                      requoted(OUR_HEADER "'columns':[" NAME_COLUMN "," TIME_COLUMN "]}\n"
                                          "{'kind':'row','table':'t','name':'a','time_ns':10}\n"
                                          "{'kind':'row','table':'t','name':'b'}\n"));
}

TEST(our_columns_join_and_replace_those_from_upstream)
{
    struct text result = result_for(upstream, false);

    assert_text_equal(result,
                      requoted("{'kind':'row','table':'other','name':'a'}\n" OUR_HEADER
                               "'columns':[" NAME_COLUMN "," CALLS_COLUMN "," TIME_COLUMN "]}\n"
                               "{'kind':'row','table':'t','name':'a','calls':2,'time_ns':10}\n"
                               "{'kind':'row','table':'t','name':'b'}\n"
                               "{'kind':'row','table':'t','name':'theirs','calls':1}\n"));
}

TEST(our_columns_may_lead)
{
    struct text result = result_for(upstream, true);

    assert_non_null(text_find(result, requoted(NAME_COLUMN "," TIME_COLUMN "," CALLS_COLUMN)));
    assert_non_null(text_find(result, requoted("'name':'a','time_ns':10,'calls':2}")));
}

TEST(tables_that_cannot_be_joined_are_refused)
{
    static const struct {
        const char *stream, *message;
    } cases[] = {
        {"{'kind':'table','id':'t','key':[]}", "has another key"},
        {"{'kind':'table','id':'t','key':['time_ns']}", "has another key"},
        {"{'kind':'table','id':'t','key':['name','pid']}", "has another key"},
        {"{'kind':'row','table':'t','name':'a'}\n{'kind':'row','table':'t','name':'a'}",
         "line 2: the table 't' has two rows with one key"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        write_file("in", requoted(cases[i].stream));
        assert_dies(add_our_table, cases[i].message);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(keys_come_first_and_unset_cells_are_absent),
        IN_SCRATCH(our_columns_join_and_replace_those_from_upstream),
        IN_SCRATCH(our_columns_may_lead),
        IN_SCRATCH(tables_that_cannot_be_joined_are_refused),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
