/* Judging the objects of one file. */
#pragma once

#include "check/lines.h"
#include "check/pool.h"

/* What is the same for every file. */
typedef struct {
    const pq_check_options *options;
    const pq_snapshot *snapshot;
    pq_context context;
} pq_checker;

/* A pq_file_work whose context is a pq_checker. It sets the file's result, or its skip. */
void pq_check_file(const void *judge, pq_worker *worker, pq_tree_file *file);

/* One file's judging. Its result and tally count only if all of the file parses. */
typedef struct {
    const pq_checker *judge;
    pq_worker *worker;
    const pq_tree_file *file;
    const char *kept_path; /* see pq_file_check_location */
    pq_lines lines;        /* of the part that is being judged */
    pq_file_result result;
    pq_tally tally;
} pq_file_check;

/* Where a node of the current part stands in the file. The name lives as long as the result. */
pq_location pq_file_check_location(pq_file_check *check, const pq_value *node);

/* Keeps a copy of a note, or of a warning, about a node. */
void pq_file_check_note(pq_file_check *check, const pq_value *node, bool is_warning, pq_str text);

/* Judges a manifest in every way that the overlays build it. It may change the object. */
void pq_check_manifest(pq_file_check *check, const pq_value *object);

/* Judges an AdmissionReview as it stands. */
void pq_check_review(pq_file_check *check, const pq_value *review, const pq_request *request);
