/* AdmissionReviews in and out, judged by the shipped policies. */
#include "support/random_value.h"

#include "doc/edit.h"
#include "doc/json.h"
#include "engine/review.h"
#include "support/policy_text.h"

#define HEAD                                                                                       \
    "{\"kind\":\"AdmissionReview\",\"apiVersion\":\"admission.k8s.io/v1\",\"request\":{"           \
    "\"uid\":\"u1\",\"kind\":{\"group\":\"\",\"version\":\"v1\",\"kind\":\"Pod\"},"                \
    "\"resource\":{\"group\":\"\",\"version\":\"v1\",\"resource\":\"pods\"},"                      \
    "\"namespace\":\"default\",\"userInfo\":{\"username\":\"developer\"},"

static pq_snapshot *shipped;

static pq_str review_of(pq_arena *arena, const char *spec, const char *old_spec)
{
    const char *start = "{\"apiVersion\":\"v1\",\"kind\":\"Pod\",\"metadata\":{\"generateName\":"
                        "\"web-\"},\"spec\":";
    pq_str old = old_spec ? pq_str_format(arena, "%s%s}", start, old_spec) : PQ_STR("null");
    return pq_str_format(arena, HEAD "\"operation\":\"%s\",\"object\":%s%s},\"oldObject\":%s}}",
                         old_spec ? "UPDATE" : "CREATE", start, spec, old.ptr);
}

static pq_str written(pq_arena *arena, pq_str uid, const pq_verdict *verdict)
{
    pq_buf out = {.arena = arena};
    pq_review_write(&out, uid, verdict);
    return pq_buf_text(&out);
}

/* The reply's `response`, with the review held in at most `limit` bytes; NULL for a 400. */
static const pq_value *answer(pq_arena *arena, pq_str body, size_t limit)
{
    pq_arena *capped = pq_arena_new(limit);
    pq_request request;
    pq_review_result result = pq_review_read(capped, body, &request);
    pq_verdict verdict = result.state == PQ_REVIEW_READ
                             ? pq_decide(shipped, &request, &(pq_context){0}, capped)
                             : result.refusal;
    pq_str reply = written(arena, request.uid, &verdict);

    pq_arena_free(capped);
    return result.state == PQ_REVIEW_INVALID ? NULL
                                             : pq_get(pq_json_read(arena, reply, NULL), "response");
}

static const char *many_containers(pq_arena *arena, int count)
{
    pq_buf spec = {.arena = arena};
    for (int i = 0; i < count; i++)
        pq_buf_format(&spec, "%s{\"name\":\"c%d\",\"image\":\"web\"}",
                      i ? "," : "{\"containers\":[", i);
    pq_buf_add_text(&spec, "]}");
    return pq_buf_text(&spec).ptr;
}

static void a_denial_lists_every_finding_with_its_cause(void **state)
{
    const pq_value *response =
        answer(*state, review_of(*state, many_containers(*state, 2), NULL), 0);
    const pq_value *causes = pq_dig(response, "status.details.causes");

    assert_text(pq_text(pq_get(response, "uid")), "u1");
    assert_false(pq_get(response, "allowed")->boolean);
    assert_holds(pq_text(pq_dig(response, "status.message")), ": spec.containers[0].image: ");
    assert_holds(pq_text(pq_dig(response, "status.message")), "(fix: ");
    assert_true(pq_str_has_prefix(pq_text(pq_dig(response, "status.message")),
                                  PQ_STR("Pod default/web- has 2 findings: workload-image-tag/")));
    assert_text(pq_text(pq_dig(response, "status.details.name")), "web-");
    assert_int_equal(pq_count(causes), 2);
    assert_text(pq_text(pq_get(pq_items(causes)[1], "field")), "spec.containers[1].image");
}

static void warnings_fit_what_the_api_server_passes_on(void **state)
{
    const char *spec = many_containers(*state, 500);
    const pq_value *response = answer(*state, review_of(*state, spec, spec), 0);
    const pq_value *warnings = pq_get(response, "warnings");
    size_t total = 0, count = pq_count(warnings);

    assert_true(pq_is_true(pq_get(response, "allowed")));
    for (size_t i = 0; i < count; i++)
        total += pq_items(warnings)[i]->string.len;
    assert_in_range(total, 3000, 4096);
    assert_holds(pq_items(warnings)[count - 1]->string,
                 pq_str_format(*state, "and %zu more", 500 - (count - 1)).ptr);
}

static void controls_never_reach_a_terminal(void **state)
{
    const char *spec = "{\"containers\":[{\"name\":\"a\",\"image\":\"a:1\\u0000\\u001b[2J\\n\"}]}";
    const pq_value *texts[] = {
        pq_dig(answer(*state, review_of(*state, spec, NULL), 0), "status.message"),
        pq_items(pq_get(answer(*state, review_of(*state, spec, spec), 0), "warnings"))[0],
    };
    for (size_t i = 0; i < PQ_COUNT(texts); i++) {
        assert_holds(texts[i]->string, "[2J");
        for (size_t j = 0; j < texts[i]->string.len; j++)
            assert_true((unsigned char)texts[i]->string.ptr[j] >= ' ');
    }
}

static void what_is_no_review_gets_no_verdict(void **state)
{
    static const char *const bodies[] = {
        "",
        "[]",
        "{}",
        HEAD "\"operation\":\"CREATE\"}}",
        HEAD "\"operation\":\"PATCH\"}}",
        HEAD "\"operation\":\"CREATE\",\"object\":[]}}",
        HEAD "\"operation\":\"DELETE\"}} x",
    };
    for (size_t i = 0; i < PQ_COUNT(bodies); i++)
        assert_null(answer(*state, pq_str_of(bodies[i]), 0));
}

static void a_review_too_deep_to_read_is_denied(void **state)
{
    pq_buf spec = {.arena = *state};
    for (int i = 0; i < 20000; i++)
        pq_buf_add_byte(&spec, i < 10020 ? '[' : ']');
    const pq_value *response = answer(*state, review_of(*state, pq_buf_text(&spec).ptr, NULL), 0);

    assert_text(pq_text(pq_get(response, "uid")), "u1");
    assert_holds(pq_text(pq_dig(response, "status.message")), "limit of 10016");
}

/* The cap rises until the review fits, so that memory runs out at each stage in turn. */
static void running_out_of_memory_never_admits(void **state)
{
    pq_str body = review_of(*state, many_containers(*state, 300), many_containers(*state, 299));
    size_t refusals = 0;

    for (size_t limit = 512;; limit += limit / 8) {
        const pq_value *response = answer(*state, body, limit);
        pq_str message = pq_text(pq_dig(response, "status.message"));
        assert_false(pq_get(response, "allowed")->boolean);
        if (pq_str_find(message, PQ_STR("containers[299]")) != PQ_NOT_FOUND)
            break;
        assert_holds(message, "limit of 96 MiB");
        refusals++;
    }
    assert_true(refusals > 20);
}

static const char *random_spec(pq_arena *arena, uint64_t *seed)
{
    static const char *const images[] = {"\"web\"", "\"web:1\"", "\"w\\u0065b:\"", "null", "7"};
    pq_buf spec = {.arena = arena};

    pq_buf_format(&spec, "{\"noise\":%s", pq_json_text(arena, random_value(arena, seed, 3)).ptr);
    for (size_t lists = random_below(seed, 4); lists > 0; lists--) {
        pq_buf_format(&spec, ",\"%s\":[", random_below(seed, 2) ? "containers" : "initContainers");
        for (size_t left = random_below(seed, 4); left > 0; left--)
            pq_buf_format(&spec, "{\"name\":\"c%zu\",\"env\":%s,\"image\":%s}%s", left,
                          pq_json_text(arena, random_value(arena, seed, 2)).ptr,
                          images[random_below(seed, PQ_COUNT(images))], left > 1 ? "," : "");
        pq_buf_add_byte(&spec, ']');
    }
    pq_buf_add_byte(&spec, '}');
    return pq_buf_text(&spec).ptr;
}

/* Parsing only what is read, and looking policies up by resource, are the two shortcuts. */
static void no_shortcut_changes_a_verdict(void **state)
{
    size_t denied = 0;

    for (uint64_t round = 0; round < 1000; round++) {
        uint64_t seed = round;
        const char *spec = random_spec(*state, &seed);
        pq_str body = review_of(*state, spec, round % 2 ? random_spec(*state, &seed) : NULL);
        pq_request lazy, whole;
        const char *problem;

        assert_int_equal(pq_review_read(*state, body, &lazy).state, PQ_REVIEW_READ);
        assert_true(pq_request_from_review(
            *state, pq_value_copy(*state, pq_json_read(*state, body, NULL)), &whole, &problem));
        pq_verdict quick = pq_decide(shipped, &lazy, &(pq_context){0}, *state);
        pq_verdict plain = pq_decide(shipped, &whole, &(pq_context){.traces = true}, *state);
        assert_text(written(*state, lazy.uid, &quick), written(*state, whole.uid, &plain).ptr);
        denied += !quick.allowed;
        pq_arena_reset(*state);
    }
    assert_in_range(denied, 100, 900);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_denial_lists_every_finding_with_its_cause),
        ARENA_TEST(warnings_fit_what_the_api_server_passes_on),
        ARENA_TEST(controls_never_reach_a_terminal),
        ARENA_TEST(what_is_no_review_gets_no_verdict),
        ARENA_TEST(a_review_too_deep_to_read_is_denied),
        ARENA_TEST(running_out_of_memory_never_admits),
        ARENA_TEST(no_shortcut_changes_a_verdict),
    };
    shipped = builtin_snapshot();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    pq_snapshot_release(shipped);
    return failed;
}
