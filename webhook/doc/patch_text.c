/* An edit is found by trial: the spellings that suit the file are tried in order, and the first
 * that reads back as the wanted document wins. So nothing here has to know when YAML needs quotes.
 */
#include "doc/patch_text.h"

#include "base/parse.h"
#include "doc/documents.h"
#include "doc/edit.h"
#include "doc/json.h"

#include <stdlib.h>

typedef struct {
    const pq_patchable *file;
    pq_arena *arena;
    const char *newline;
    PQ_VECTOR(pq_text_edit) candidates;
} patcher;

/* Where a path ends in the text: at `span`, which is member `index` of `parent`. */
typedef struct {
    const pq_span *parent, *span;
    size_t index;
    pq_values path;  /* from the document's root */
    size_t followed; /* how much of the path leads to `span` */
} target;

pq_patchable pq_patchable_read(pq_arena *arena, pq_str text)
{
    pq_patchable file = {arena, pq_arena_new_owned(arena, 0), text};

    file.documents = pq_spans_read(arena, text, &file.is_json);
    return file;
}

static size_t line_start(pq_str text, size_t at)
{
    return pq_str_find_last_byte(pq_str_slice(text, 0, at), '\n') + 1; /* none wraps to 0 */
}

static size_t line_end(pq_str text, size_t at)
{
    while (at < text.len && text.ptr[at] != '\n' && text.ptr[at] != '\r')
        at++;
    return at;
}

/* What stands before `at` on its line. */
static pq_str line_before(pq_str text, size_t at)
{
    return pq_str_slice(text, line_start(text, at), at);
}

static void propose(patcher *p, size_t start, size_t end, pq_str replacement)
{
    PQ_PUSH(p->arena, p->candidates, (pq_text_edit){start, end, replacement});
}

/* A value on one line. Strings are plain if `bare`, which the trial then has to confirm. */
static pq_str inline_text(const patcher *p, const pq_value *value, bool bare)
{
    return bare && !p->file->is_json && value->type == PQ_STRING ? value->string
                                                                 : pq_json_text(p->arena, value);
}

static pq_str single_quoted(pq_arena *arena, pq_str text)
{
    pq_buf out = {.arena = arena};

    pq_buf_add_byte(&out, '\'');
    for (size_t i = 0; i < text.len; i++)
        pq_buf_add(&out, text.ptr[i] == '\'' ? PQ_STR("''") : pq_str_slice(text, i, i + 1));
    pq_buf_add_byte(&out, '\'');
    return pq_buf_text(&out);
}

/* New lines under the old header, such as `|-`, at the old indentation. */
static void propose_block_scalar(patcher *p, const pq_span *span, pq_str text)
{
    size_t header_end = line_end(p->file->text, span->start);
    pq_str rest = pq_str_slice(p->file->text, header_end, span->end), line;
    pq_buf out = {.arena = p->arena};

    pq_str_span(&rest, " \r\n");
    pq_str indent = line_before(p->file->text, span->end - rest.len);
    while (text.len) {
        pq_str_cut(text, '\n', &line, &text);
        pq_buf_add_text(&out, p->newline);
        pq_buf_add(&out, line.len ? indent : line);
        pq_buf_add(&out, line);
    }
    if (header_end <= span->end)
        propose(p, header_end, span->end, pq_buf_text(&out));
}

static void propose_replacement(patcher *p, const target *at, const pq_value *value)
{
    const pq_span *span = at->span;
    pq_str old = pq_str_slice(p->file->text, span->start, span->end);
    const char *space = old.len ? "" : " "; /* an empty value starts right after its colon */

    if (pq_str_skip(&old, "&")) { /* its anchor stays */
        pq_str_span(&old, PQ_LETTERS PQ_DIGITS "-_");
        space = pq_str_span(&old, " ").len ? "" : " ";
    }
    size_t start = span->end - old.len;
    if (value->type == PQ_STRING && span->form == PQ_SPAN_SINGLE_QUOTED)
        propose(p, start, span->end, single_quoted(p->arena, value->string));
    if (value->type == PQ_STRING && span->form == PQ_SPAN_BLOCK_SCALAR)
        propose_block_scalar(p, span, value->string);
    /* A block list or map gives way to a value on its key's line. */
    if (span->members.count && !span->is_flow && at->parent && at->parent->form == PQ_SPAN_MAP) {
        start = at->parent->members.items[at->index - 1]->end;
        space = ": ";
    }
    for (int bare = span->form != PQ_SPAN_DOUBLE_QUOTED; bare >= 0; bare--)
        propose(p, start, span->end,
                pq_str_format(p->arena, "%s%.*s", space, PQ_FMT(inline_text(p, value, bare))));
}

/* "key: value" for the one entry of `map`. With an `indent`, maps inside it are blocks. */
static void add_entry(const patcher *p, pq_buf *out, const pq_value *map, int indent, int quoted)
{
    pq_entry entry = pq_entries(map)[0];

    pq_buf_add(out, inline_text(p, entry.key, quoted < 2));
    if (indent >= 0 && entry.value->type == PQ_MAP && pq_count(entry.value) == 1) {
        pq_buf_format(out, ":%s%*s", p->newline, indent + 2, "");
        add_entry(p, out, entry.value, indent + 2, quoted);
        return;
    }
    pq_buf_add_text(out, ": ");
    pq_buf_add(out, inline_text(p, entry.value, quoted < 1));
}

static void propose_addition(patcher *p, const pq_span *map, const pq_value *added)
{
    pq_str text = p->file->text;
    size_t count = map->members.count;
    size_t after = count ? map->members.items[count - 1]->end : map->end - 1;
    pq_str indent = line_before(text, count ? map->members.items[count - 2]->start : after);

    for (int quoted = 0; quoted <= 2; quoted++) { /* nothing, the value, or the keys too */
        pq_buf out = {.arena = p->arena};

        if (!map->is_flow)
            pq_buf_format(&out, "%s%*s", p->newline, (int)indent.len, "");
        else if (count && pq_str_only(indent, " \t"))
            pq_buf_format(&out, ",%s%.*s", p->newline, PQ_FMT(indent));
        else if (count)
            pq_buf_add_text(&out, ", ");
        add_entry(p, &out, added, map->is_flow ? -1 : (int)indent.len, quoted);
        size_t at = map->is_flow ? after : line_end(text, after);
        propose(p, at, at, pq_buf_text(&out));
    }
}

static void propose_removal(patcher *p, const target *at)
{
    const pq_span *parent = at->parent, *const *members = parent->members.items;
    size_t first = at->index - (parent->form == PQ_SPAN_MAP), next = at->index + 1;
    size_t start = members[first]->start, end = at->span->end;
    pq_str text = p->file->text;

    /* Its whole lines, with the line break before them. */
    size_t above = line_start(text, start);
    if (!parent->is_flow && above >= strlen(p->newline) &&
        pq_str_only(line_before(text, start), parent->form == PQ_SPAN_MAP ? " " : " -"))
        propose(p, above - (above > 1 && text.ptr[above - 2] == '\r' ? 2 : 1), line_end(text, end),
                PQ_STR(""));
    if (next < parent->members.count)
        propose(p, start, members[next]->start, PQ_STR(""));
    else if (first)
        propose(p, members[first - 1]->end, end, PQ_STR(""));
    else if (parent->is_flow)
        propose(p, start, end, PQ_STR(""));
    else
        propose(p, parent->start, end, parent->form == PQ_SPAN_MAP ? PQ_STR("{}") : PQ_STR(" []"));
}

static void descend(target *at, size_t index)
{
    at->parent = at->span;
    at->index = index;
    at->span = at->parent->members.items[index];
    at->followed++;
}

/* Moves down to the outermost node that starts at `offset`. False if there is none. */
static bool find_root(pq_arena *arena, target *at, size_t offset)
{
    while (at->span->start != offset) {
        const pq_spans *members = &at->span->members;
        bool is_map = at->span->form == PQ_SPAN_MAP;
        size_t i = is_map;

        while (i < members->count && members->items[i]->end <= offset)
            i += 1 + is_map;
        if (i >= members->count)
            return false;
        PQ_PUSH(arena, at->path,
                is_map ? pq_string(arena, members->items[i - 1]->text) : pq_int(arena, (int64_t)i));
        descend(at, i);
    }
    return true;
}

/* Takes the path's next step, if the text has it. Of equal keys, the last counts. */
static bool follow_step(target *at)
{
    const pq_value *step = at->path.items[at->followed];
    const pq_spans *members = &at->span->members;

    if (at->span->form == PQ_SPAN_LIST && step->type == PQ_INT && step->natural < members->count) {
        descend(at, step->natural);
        return true;
    }
    for (size_t i = members->count; at->span->form == PQ_SPAN_MAP && i >= 2; i -= 2) {
        if (step->type == PQ_STRING && pq_str_equal(members->items[i - 2]->text, step->string)) {
            descend(at, i - 1);
            return true;
        }
    }
    return false;
}

static void propose_all(patcher *p, const target *at, const pq_value *value)
{
    for (size_t i = at->path.count; i > at->followed; i--)
        value = pq_map(p->arena, &(pq_entry){at->path.items[i - 1], value}, 1);
    if (at->followed < at->path.count && at->span->form == PQ_SPAN_MAP)
        propose_addition(p, at->span, value);
    else if (value->type == PQ_NULL && at->parent)
        propose_removal(p, at);
    else
        propose_replacement(p, at, value);
}

static const pq_value *read_one(pq_arena *arena, pq_str text)
{
    pq_values documents = {0};

    return pq_documents_parse(arena, "", text, &documents, &(pq_diag){.arena = arena}) &&
                   documents.count == 1
               ? documents.items[0]
               : NULL;
}

/* The candidate that turns the document into the wanted one, or NULL. */
static const pq_text_edit *try_candidates(patcher *p, const pq_span *document, const pq_value *path,
                                          const pq_value *value)
{
    pq_str text = p->file->text;
    size_t start = document->is_flow ? document->start : line_start(text, document->start);
    size_t end =
        document->is_flow ? document->end : line_end(text, document->end) + strlen(p->newline);
    const pq_value *old = read_one(p->arena, pq_str_slice(text, start, end));
    pq_value *wanted = old ? pq_value_clone(p->arena, old) : NULL;

    if (!wanted || !pq_edit_set(p->arena, wanted, path, value))
        return NULL;
    for (size_t i = 0; i < p->candidates.count; i++) {
        const pq_text_edit *edit = &p->candidates.items[i];
        pq_buf edited = {.arena = p->arena};

        pq_buf_add(&edited, pq_str_slice(text, start, edit->start));
        pq_buf_add(&edited, edit->replacement);
        pq_buf_add(&edited, pq_str_slice(text, edit->end, end));
        const pq_value *got = read_one(p->arena, pq_buf_text(&edited));
        if (got && pq_equal(got, wanted))
            return edit;
    }
    return NULL;
}

static const char *patch(patcher *p, size_t offset, const pq_value *path, const pq_value *value,
                         pq_text_edit *edit)
{
    const pq_spans *documents = &p->file->documents;
    size_t index = 0;

    while (index < documents->count && documents->items[index]->end <= offset)
        index++;
    target at = {.span = index < documents->count ? documents->items[index] : NULL};
    if (!at.span || !find_root(p->arena, &at, offset))
        return "its place in the file could not be found";
    for (size_t i = 0; i < pq_count(path); i++)
        PQ_PUSH(p->arena, at.path, pq_items(path)[i]);
    while (at.followed < at.path.count && follow_step(&at))
        continue;

    propose_all(p, &at, value);
    const pq_text_edit *found = try_candidates(
        p, documents->items[index], pq_list(p->arena, at.path.items, at.path.count), value);
    if (!found)
        return "no edit changes this field alone; it may be shared through a YAML anchor";
    *edit =
        (pq_text_edit){found->start, found->end, pq_str_copy(p->file->arena, found->replacement)};
    return NULL;
}

const char *pq_patch_text(const pq_patchable *file, pq_location root, const pq_value *path,
                          const pq_value *value, pq_text_edit *edit)
{
    size_t offset = pq_offset_of(file->text, root), end = line_end(file->text, offset);
    bool is_crlf = end < file->text.len ? file->text.ptr[end] == '\r'
                                        : pq_str_find_byte(file->text, '\r') != PQ_NOT_FOUND;

    pq_arena_reset(file->scratch);
    return patch(&(patcher){file, file->scratch, is_crlf ? "\r\n" : "\n"}, offset, path, value,
                 edit);
}

static int by_position(const void *left, const void *right)
{
    const pq_text_edit *a = left, *b = right;

    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return pq_str_compare(a->replacement, b->replacement);
}

pq_str pq_text_edits_apply(pq_arena *arena, pq_str text, pq_text_edit *edits, size_t count,
                           size_t *made)
{
    pq_buf out = {.arena = arena};
    size_t copied = 0;

    *made = 0;
    if (count)
        qsort(edits, count, sizeof *edits, by_position);
    for (size_t i = 0; i < count; i++) {
        if (*made && edits[i].start <= copied)
            continue;
        pq_buf_add(&out, pq_str_slice(text, copied, edits[i].start));
        pq_buf_add(&out, edits[i].replacement);
        copied = edits[i].end;
        ++*made;
    }
    pq_buf_add(&out, pq_str_slice(text, copied, text.len));
    return pq_buf_text(&out);
}
