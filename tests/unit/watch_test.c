/* Watch streams, and the paths that lists and watches ask for. */
#include "support/unit.h"

#include "doc/path.h"
#include "kube/api.h"
#include "kube/events.h"

#define EVENT(type, name, version, data)                                                           \
    "{\"type\":\"" type "\",\"object\":{\"metadata\":{\"name\":\"" name                            \
    "\",\"resourceVersion\":\"" version "\"},\"data\":\"" data "\"}}\n"

static pq_events begin(pq_arena *arena)
{
    pq_source *source = PQ_NEW(arena, pq_source);

    PQ_PUSH(arena, source->keep, pq_path_parse(arena, PQ_STR("data")));
    PQ_PUSH(arena, source->keep, pq_path_parse(arena, PQ_STR("metadata.name")));
    return (pq_events){.source = source, .objects = PQ_NEW(arena, pq_fact_tree *)};
}

static void end(pq_events *events)
{
    pq_events_end(events);
    pq_fact_tree_release(*events->objects);
}

static void a_stream_may_be_cut_anywhere(void **state)
{
    const char *lines[] = {EVENT("ADDED", "a", "1", "x"),
                           EVENT("ADDED", "b", "2", "x"),
                           "\r\n",
                           EVENT("MODIFIED", "a", "3", "y"),
                           EVENT("DELETED", "b", "4", "x"),
                           EVENT("DELETED", "c", "5", "x"),
                           EVENT("BOOKMARK", "", "9", ""),
                           "{\"type\":\"DELE"};
    pq_buf stream = {.arena = *state};
    uint64_t seed = 1;

    for (size_t i = 0; i < PQ_COUNT(lines); i++)
        pq_buf_add_text(&stream, lines[i]);
    for (int round = 0; round < 200; round++) {
        pq_events events = begin(*state);
        for (size_t at = 0, size; at < stream.len; at += size) {
            size = 1 + random_below(&seed, 200);
            assert_true(pq_events_feed(&events, pq_str_slice(pq_buf_text(&stream), at, at + size)));
        }
        const pq_fact_object *object = pq_fact_tree_find(*events.objects, PQ_STR("a"));
        assert_int_equal(pq_fact_tree_count(*events.objects), 1);
        assert_text(pq_text(pq_get(pq_fact_object_read(object, *state), "data")), "y");
        assert_string_equal(events.version, "9");
        end(&events);
    }
}

static void only_kept_fields_count_as_a_change(void **state)
{
    pq_events events = begin(*state);

    pq_events_feed(&events, PQ_STR(EVENT("ADDED", "a", "1", "x")));
    events.changed = false;
    pq_events_feed(&events, PQ_STR(EVENT("MODIFIED", "a", "2", "x")));
    assert_false(events.changed);
    pq_events_feed(&events, PQ_STR(EVENT("MODIFIED", "a", "3", "y")));
    assert_true(events.changed);
    end(&events);
}

static void anything_else_ends_the_stream(void **state)
{
    const char *lines[] = {"{\"type\":\"ERROR\",\"object\":{\"code\":410}}\n",
                           "{\"type\":\"ERROR\",\"object\":{\"code\":500}}\n",
                           "<html>\n",
                           "[]\n",
                           EVENT("RENAMED", "a", "1", ""),
                           EVENT("DELETED", "", "1", "")};

    for (size_t i = 0; i < PQ_COUNT(lines); i++) {
        pq_events events = begin(*state);
        assert_false(pq_events_feed(&events, pq_str_of(lines[i])));
        assert_true(events.error[0] && !events.count);
        assert_int_equal(events.expired, i == 0);
        end(&events);
    }
}

static void an_endless_line_meets_the_limit(void **state)
{
    pq_events events = begin(*state);
    pq_str chunk = {pq_arena_zeroed(*state, PQ_MIB, 1), PQ_MIB};
    size_t fed = 0;

    while (pq_events_feed(&events, chunk))
        fed += chunk.len;
    assert_int_equal(fed, PQ_EVENT_LIMIT);
    assert_holds(pq_str_of(events.error), "limit of 32 MiB");
    end(&events);
}

static void paths_escape_what_they_are_given(void **state)
{
    pq_collection where = {PQ_STR("apps"), PQ_STR("v1"), PQ_STR("things"), PQ_STR("n?"),
                           PQ_STR("a,b")};

    assert_text(pq_object_path(*state, &where), "/apis/apps/v1/namespaces/n%3F/things/a%2Cb");
    where.group = where.namespace = PQ_STR("");
    assert_text(pq_page_path(*state, &where, 5, PQ_STR("x+=")),
                "/api/v1/things?limit=5&continue=x%2B%3D&fieldSelector=metadata.name%3Da%5C%2Cb");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_stream_may_be_cut_anywhere),
        ARENA_TEST(only_kept_fields_count_as_a_change),
        ARENA_TEST(anything_else_ends_the_stream),
        ARENA_TEST(an_endless_line_meets_the_limit),
        ARENA_TEST(paths_escape_what_they_are_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
