/* The formats of `--output`. */
#pragma once

typedef enum {
    PQ_OUTPUT_TEXT,
    PQ_OUTPUT_JSON,
    PQ_OUTPUT_SARIF,
    PQ_OUTPUT_JUNIT,
    PQ_OUTPUT_GITHUB,
} pq_output;
