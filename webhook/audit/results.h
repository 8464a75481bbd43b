/* An audit's findings by namespace, as the results of PolicyReports, in bounded memory. */
#pragma once

#include "audit/owners.h"

#define PQ_REPORT_RESULT_LIMIT 500
#define PQ_REPORT_SIZE_LIMIT ((size_t)256 * 1024) /* of its results, as JSON */

typedef struct pq_results pq_results;

/* What goes into one report. */
typedef struct {
    pq_values results;        /* those that fit, failures first */
    size_t size;              /* of those, as JSON */
    size_t fail, warn, error; /* these also count the results that do not fit */
} pq_report_content;

pq_results *pq_results_new(void);
void pq_results_free(pq_results *results); /* accepts NULL */

void pq_results_add(pq_results *results, const pq_object_ref *object, const pq_findings *findings,
                    pq_arena *scratch);

/* The namespaces that have findings. The empty one stands for cluster-scoped objects. */
const pq_strs *pq_results_namespaces(const pq_results *results);

pq_report_content pq_results_in(const pq_results *results, pq_str namespace, pq_arena *arena);

/* Appends a result unless the report is full, and says whether it did. It counts nothing. */
bool pq_report_content_add(pq_report_content *content, const pq_value *result, pq_arena *arena);
