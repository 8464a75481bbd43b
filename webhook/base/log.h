/* The server's log: one JSON object per line on standard error. Safe on any thread. */
#pragma once

#include "base/str.h"

typedef struct {
    const char *key;
    pq_str value;
} pq_log_field;

/* Sends each finished line, with its newline, to `sink` instead. Set it before threads start. */
void pq_log_set_sink(void (*sink)(pq_str line));

/* `level` is "info", "warn" or "error". Fields with an empty value are left out. */
void pq_log_fields(const char *level, const char *message, const pq_log_field *fields,
                   size_t count);

/* PQ_LOG("warn", "watch lost", {"resource", name}, {"error", reason}); */
#define PQ_LOG(level, message, ...)                                                                \
    do {                                                                                           \
        const pq_log_field log_fields[] = {{"", {NULL, 0}}, __VA_ARGS__};                          \
        pq_log_fields((level), (message), log_fields, PQ_COUNT(log_fields));                       \
    } while (0)
