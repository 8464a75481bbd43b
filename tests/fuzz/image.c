/* Any text splits into parts that account for every byte, and a valid reference is plain ASCII. */
#include "support/fuzz.h"

#include "api/image.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    pq_image image = pq_image_parse((pq_str){(const char *)data, size});

    require(image.repository.len == image.host.len + (image.host.len > 0) + image.path.len);
    require(size == image.repository.len + image.has_tag + image.tag.len + image.has_digest +
                        image.digest.len);
    if (!pq_image_is_valid(&image))
        return 0;

    pq_image repository = pq_image_parse(image.repository);
    require(pq_image_is_untagged(&repository));
    for (size_t i = 0; i < size; i++)
        require(data[i] > ' ' && data[i] <= 'z');
    return 0;
}
