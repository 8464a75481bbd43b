#include "audit/digests.h"

#include <openssl/evp.h>
#include <stdlib.h>

/* SHA-256, so that nobody can choose a name that hides another team's finding. */
uint64_t pq_digest(const pq_str *parts, size_t count)
{
    EVP_MD_CTX *context = EVP_MD_CTX_new();
    unsigned char sum[EVP_MAX_MD_SIZE];
    uint64_t key;

    if (!context || !EVP_DigestInit_ex(context, EVP_sha256(), NULL))
        abort(); /* out of memory, as in pq_alloc */
    for (size_t i = 0; i < count; i++) {
        EVP_DigestUpdate(context, &parts[i].len, sizeof parts[i].len);
        EVP_DigestUpdate(context, parts[i].ptr, parts[i].len);
    }
    EVP_DigestFinal_ex(context, sum, NULL);
    EVP_MD_CTX_free(context);
    memcpy(&key, sum, sizeof key);
    return key ? key : 1; /* 0 marks a free slot */
}

static size_t slot_of(const pq_digests *table, uint64_t key)
{
    size_t slot = key & (table->capacity - 1);

    while (table->keys[slot] && table->keys[slot] != key)
        slot = (slot + 1) & (table->capacity - 1);
    return slot;
}

bool pq_digests_has(const pq_digests *table, uint64_t key)
{
    return table->count && table->keys[slot_of(table, key)];
}

const char *pq_digests_get(const pq_digests *table, uint64_t key)
{
    return table->values ? table->values[slot_of(table, key)] : NULL;
}

static void grow(pq_digests *table, bool has_values)
{
    pq_digests larger = {.capacity = table->capacity ? table->capacity * 2 : 64};

    larger.keys = pq_alloc(larger.capacity * sizeof *larger.keys);
    larger.values = has_values ? pq_alloc(larger.capacity * sizeof *larger.values) : NULL;
    for (size_t i = 0; i < table->capacity; i++)
        if (table->keys[i])
            pq_digests_put(&larger, table->keys[i], table->values ? table->values[i] : NULL);
    pq_digests_free(table);
    *table = larger;
}

void pq_digests_put(pq_digests *table, uint64_t key, const char *value)
{
    if (table->count * 8 >= table->capacity * 7)
        grow(table, value != NULL);

    size_t slot = slot_of(table, key);
    table->count += !table->keys[slot];
    table->keys[slot] = key;
    if (table->values)
        table->values[slot] = value;
}

void pq_digests_free(pq_digests *table)
{
    free(table->keys);
    free(table->values);
}
