/* Base64 through OpenSSL, which needs padding checked and line breaks removed for it. */
#include "base/str.h"

#include <ctype.h>
#include <limits.h>
#include <openssl/evp.h>

pq_str pq_base64_encode(pq_arena *arena, pq_str bytes)
{
    if (bytes.len > INT_MAX / 2)
        pq_arena_exhausted(arena);
    unsigned char *text = pq_arena_alloc(arena, (bytes.len + 2) / 3 * 4 + 1);
    int length = EVP_EncodeBlock(text, (const unsigned char *)bytes.ptr, (int)bytes.len);
    return (pq_str){(const char *)text, (size_t)length};
}

bool pq_base64_decode(pq_arena *arena, pq_str text, pq_str *bytes)
{
    unsigned char *digits = pq_arena_alloc(arena, text.len + 1);
    size_t count = 0, padding = 0;

    for (size_t i = 0; i < text.len; i++) {
        unsigned char digit = (unsigned char)text.ptr[i];
        if (digit == '\n' || digit == '\r')
            continue;
        if (digit == '=')
            padding++;
        else if (padding || !(isalnum(digit) || digit == '+' || digit == '/'))
            return false;
        digits[count++] = digit;
    }
    if (count % 4 || padding > 2 || count > INT_MAX)
        return false;

    digits[count] = '\0';
    unsigned char *decoded = pq_arena_alloc(arena, count / 4 * 3 + 1);
    int length = EVP_DecodeBlock(decoded, digits, (int)count);
    if (length < 0)
        return false;
    decoded[(size_t)length - padding] = '\0';
    *bytes = (pq_str){(const char *)decoded, (size_t)length - padding};
    return true;
}
