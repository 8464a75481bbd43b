#include "base/table.h"

#include "base/hash.h"

typedef struct pq_table_cell {
    pq_str key; /* `ptr` is NULL in a free cell */
    void *value;
} cell;

static cell *find(const pq_table *table, pq_str key)
{
    for (size_t at = pq_hash(key);; at++) {
        cell *candidate = &table->cells[at & (table->capacity - 1)];

        if (!candidate->key.ptr || pq_str_equal(candidate->key, key))
            return candidate;
    }
}

static void grow(pq_table *table)
{
    pq_table larger = *table;

    larger.capacity = table->capacity ? table->capacity * 2 : 16;
    larger.cells = PQ_NEW_ARRAY(table->arena, cell, larger.capacity);
    for (size_t i = 0; i < table->capacity; i++)
        if (table->cells[i].key.ptr)
            *find(&larger, table->cells[i].key) = table->cells[i];
    *table = larger;
}

void **pq_table_slot(pq_table *table, pq_str key)
{
    if (table->count * 4 >= table->capacity * 3)
        grow(table);

    cell *found = find(table, key);
    if (!found->key.ptr) {
        found->key = pq_str_copy(table->arena, key);
        table->count++;
    }
    return &found->value;
}

void *pq_table_get(const pq_table *table, pq_str key)
{
    return table->count ? find(table, key)->value : NULL;
}

bool pq_table_add(pq_table *table, pq_str key)
{
    void **slot = pq_table_slot(table, key);
    bool is_new = !*slot;

    *slot = table->arena; /* anything but NULL */
    return is_new;
}
