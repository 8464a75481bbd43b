#include "check/image_rule.h"

#include "api/image.h"
#include "check/images.h"

#include <pcre2.h>

/* Go matches in linear time and PCRE2 does not. Past either bound an entry does not match. */
enum { LONGEST_IMAGE = 1024, MOST_STEPS = 10000 };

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

/* kustomize pastes the name in with no group around it, so `a|b` is anchored at one end each.
 * The anchor is grouped because Go lets a name that starts with `*` repeat it, and PCRE2 not. */
static pcre2_code *compile(pq_arena *arena, pq_str name)
{
    pq_str source = pq_str_format(
        arena, "(?:^)%.*s(?::[\\w.{}-]*)?(?:@[a-zA-Z][a-zA-Z0-9]*:[\\w.{}-]*)?$", PQ_FMT(name));
    PCRE2_SIZE offset;
    int error;
    pcre2_code *pattern =
        pcre2_compile((PCRE2_SPTR)source.ptr, source.len, PCRE2_DOLLAR_ENDONLY | PCRE2_NEVER_UTF,
                      &error, &offset, NULL);

    pq_arena_defer(arena, free_pattern, pattern);
    return pattern;
}

static pq_str part(pq_arena *arena, const pq_value *entry, const char *key)
{
    return pq_str_copy(arena, pq_image_entry_part(arena, entry, key));
}

pq_image_rule pq_image_rule_read(pq_arena *arena, const pq_value *entry)
{
    pq_str name = pq_image_entry_part(arena, entry, "name");

    return (pq_image_rule){name.len ? compile(arena, name) : NULL, part(arena, entry, "newName"),
                           part(arena, entry, "newTag"), part(arena, entry, "digest"),
                           part(arena, entry, "tagSuffix")};
}

pq_image_rule pq_image_rule_read_override(pq_arena *arena, const pq_value *override)
{
    pq_str text = pq_str_copy(arena, pq_text(override)), old, new;
    bool renames = pq_str_cut(text, '=', &old, &new);
    pq_image image = pq_image_parse(renames ? new : text);
    pq_str name = renames ? old : image.repository;

    /* A part that is `*` stays as it is. */
    return (pq_image_rule){name.len ? compile(arena, name) : NULL,
                           pq_str_is(image.repository, "*") ? PQ_STR("") : image.repository,
                           pq_str_is(image.tag, "*") ? PQ_STR("") : image.tag, image.digest};
}

static void prepare(pq_image_matcher *matcher)
{
    matcher->data = pcre2_match_data_create(1, NULL);
    pq_arena_defer(matcher->arena, free_data, matcher->data);
    matcher->limits = pcre2_match_context_create(NULL);
    pq_arena_defer(matcher->arena, free_limits, matcher->limits);
    if (!matcher->data || !matcher->limits)
        pq_arena_exhausted(matcher->arena);
    pcre2_set_match_limit(matcher->limits, MOST_STEPS);
}

static bool matches(const pq_image_rule *rule, pq_image_matcher *matcher, pq_str image)
{
    if (!rule->pattern || !image.len || image.len > LONGEST_IMAGE)
        return false;
    if (!matcher->data)
        prepare(matcher);
    return pcre2_match(rule->pattern, (PCRE2_SPTR)image.ptr, image.len, 0, 0, matcher->data,
                       matcher->limits) >= 0;
}

static pq_str apply(const pq_image_rule *rule, pq_image_matcher *matcher, pq_str image)
{
    if (!matches(rule, matcher, image))
        return image;

    pq_image old = pq_image_parse(image);
    pq_str name = rule->new_name.len ? rule->new_name : old.repository;

    /* Either of a new tag and a new digest drops both of the old ones. */
    if (rule->new_tag.len || rule->digest.len)
        return pq_image_join(matcher->arena, name, rule->new_tag, rule->digest);
    if (!rule->tag_suffix.len)
        return pq_image_join(matcher->arena, name, old.tag, old.digest);
    pq_str tag =
        pq_str_format(matcher->arena, "%.*s%.*s", PQ_FMT(old.tag), PQ_FMT(rule->tag_suffix));
    return pq_image_join(matcher->arena, name, tag, PQ_STR(""));
}

pq_str pq_image_rules_apply(const pq_image_rules *rules, pq_image_matcher *matcher, pq_str image)
{
    for (size_t i = 0; i < rules->count; i++)
        image = apply(&rules->items[i], matcher, image);
    return image;
}
