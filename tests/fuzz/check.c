/* What `check` itself parses in a file: ignore patterns and comments, `images` entries,
 * placeholders, and what Skaffold, Flux and Argo CD say. */
#include "support/fuzz.h"

#include "check/excludes.h"
#include "check/image_overrides.h"
#include "check/image_rule.h"
#include "check/images.h"
#include "check/lines.h"
#include "check/scan.h"
#include "doc/members.h"

enum { MOST_NODES = 2000 };

typedef struct {
    pq_scanner scanner;
    pq_lines lines;
    pq_image_matcher matcher;
    size_t nodes;
} exercise;

static void try_node(exercise *run, const pq_value *node)
{
    pq_arena *arena = run->lines.arena;
    pq_report_finding finding = {.policy = PQ_STR("a"),
                                 .location = {"a", node->line, node->column}};
    pq_image_rule rules[] = {pq_image_rule_read(arena, node),
                             pq_image_rule_read_override(arena, node)};

    pq_image_rules_apply(&(pq_image_rules){rules, PQ_COUNT(rules)}, &run->matcher,
                         PQ_STR("a.io/web:1"));
    pq_is_placeholder(arena, node);
    pq_lines_excerpt(&run->lines, node->line, &finding, arena);
    pq_lines_ignore(&run->lines, node->line, &finding);
    for (size_t i = 0; i < pq_count(node) && run->nodes++ < MOST_NODES; i++)
        try_node(run, pq_member(node, i));
}

static void try_part(void *context, const pq_values *documents)
{
    exercise *run = context;
    pq_arena *arena = run->scanner.arenas[PQ_FOR_PART];
    pq_excludes excludes = {.arena = arena};
    pq_image_overrides image_overrides = {0};

    run->lines = (pq_lines){.arena = arena, .text = run->scanner.part};
    run->matcher = (pq_image_matcher){.arena = arena};
    for (size_t i = 0; i < documents->count; i++) {
        pq_images_of(arena, documents->items[i]);
        pq_image_overrides_read(arena, ".argocd-source.yaml", documents->items[i],
                                &image_overrides);
        try_node(run, documents->items[i]);
    }
    for (size_t i = 0; i < run->lines.rows.count; i++)
        pq_excludes_add(&excludes, "/", run->lines.rows.items[i]);
    pq_excludes_match(&excludes, "/a/b/a/c.yaml", false);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pq_str bytes = {(const char *)data, size};
    exercise run = {0};

    pq_scan_file(&run.scanner, &(pq_scan){"fuzz", &bytes, NULL, try_part, &run});
    pq_scanner_free(&run.scanner);
    return 0;
}
