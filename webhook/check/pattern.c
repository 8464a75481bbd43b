#include "check/pattern.h"

#include "base/parse.h"

#include <pcre2.h>

/* Go matches in linear time and PCRE2 does not. Past either bound a pattern does not match. */
enum { LONGEST_TEXT = 1024, MOST_STEPS = 10000 };

static void free_pattern(void *pattern)
{
    pcre2_code_free(pattern);
}

static void free_data(void *data)
{
    pcre2_match_data_free(data);
}

static void free_limits(void *limits)
{
    pcre2_match_context_free(limits);
}

const pq_pattern *pq_pattern_compile(pq_arena *arena, pq_str source)
{
    PCRE2_SIZE offset;
    int error;
    pcre2_code *pattern =
        pcre2_compile((PCRE2_SPTR)source.ptr, source.len, PCRE2_DOLLAR_ENDONLY | PCRE2_NEVER_UTF,
                      &error, &offset, NULL);

    pq_arena_defer(arena, free_pattern, pattern);
    return pattern;
}

static void prepare(pq_matcher *matcher)
{
    matcher->data = pcre2_match_data_create(1, NULL);
    pq_arena_defer(matcher->arena, free_data, matcher->data);
    matcher->limits = pcre2_match_context_create(NULL);
    pq_arena_defer(matcher->arena, free_limits, matcher->limits);
    if (!matcher->data || !matcher->limits)
        pq_arena_exhausted(matcher->arena);
    pcre2_set_match_limit(matcher->limits, MOST_STEPS);
}

bool pq_pattern_matches(const pq_pattern *pattern, pq_matcher *matcher, pq_str text)
{
    if (!pattern || !text.len || text.len > LONGEST_TEXT)
        return false;
    if (!matcher->data)
        prepare(matcher);
    return pcre2_match(pattern, (PCRE2_SPTR)text.ptr, text.len, 0, 0, matcher->data,
                       matcher->limits) >= 0;
}

bool pq_pattern_is_plain(pq_str source)
{
    return pq_str_only(source, PQ_LETTERS PQ_DIGITS "._-/:@");
}
