/* Finds and verifies the signatures that `cosign sign --key` stores beside an image. */
#pragma once

#include "registry/repository.h"

typedef struct {
    bool is_signed;    /* one of the keys signed this very digest */
    size_t signatures; /* how many were seen, whoever made them and whatever they sign */
} pq_cosign_result;

/* `keys` are in PEM. If the image is not signed, the repository's error says whether some
 * signatures could not be read. */
pq_cosign_result pq_cosign_verify(pq_repository *repository, pq_str digest, const pq_values *keys);
