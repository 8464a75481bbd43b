/* Judging the objects of one file. */
#pragma once

#include "cli/check/lines.h"
#include "cli/check/pool.h"

/* What is the same for every file. */
typedef struct {
    const pq_options *options;
    const pq_snapshot *snapshot;
    pq_context context;
    const pq_policy *why; /* or NULL */
} pq_judge;

/* A pq_file_work whose context is a pq_judge. It sets the file's result, or its skip. */
void pq_judge_file(const void *judge, pq_worker *worker, pq_tree_file *file);

/* One file's judging. Its result and tally count only if all of the file parses. */
typedef struct {
    const pq_judge *judge;
    pq_worker *worker;
    const pq_tree_file *file;
    const char *kept_path; /* see pq_hearing_place */
    pq_lines lines;        /* of the part that is being judged */
    pq_file_result result;
    pq_tally tally;
} pq_hearing;

/* Where a node of the current part stands in the file. The name lives as long as the result. */
pq_place pq_hearing_place(pq_hearing *hearing, const pq_value *node);

/* Keeps a copy of a note, or of a warning, about a node. */
void pq_hearing_note(pq_hearing *hearing, const pq_value *node, bool is_warning, pq_str text);

/* Judges a manifest in every way that the overlays build it. It may change the object. */
void pq_hear_manifest(pq_hearing *hearing, const pq_value *object);

/* Judges an AdmissionReview as it stands. */
void pq_hear_review(pq_hearing *hearing, const pq_value *review, const pq_request *request);
