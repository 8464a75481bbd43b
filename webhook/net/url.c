#include "net/url.h"

#include <ctype.h>
#include <curl/curl.h>

static pq_str part_of(pq_arena *arena, CURLU *url, CURLUPart part)
{
    char *text = NULL;

    curl_url_get(url, part, &text, part == CURLUPART_PORT ? CURLU_DEFAULT_PORT : 0);
    pq_str copy = pq_str_copy(arena, pq_str_of(text));
    curl_free(text);
    return copy;
}

static bool set_part(pq_arena *arena, CURLU *url, CURLUPart part, pq_str text)
{
    return pq_str_find_byte(text, '\0') == PQ_NOT_FOUND &&
           curl_url_set(url, part, pq_str_copy(arena, text).ptr, CURLU_PATH_AS_IS) == CURLUE_OK;
}

bool pq_url_parse(pq_arena *arena, pq_str text, pq_url *url)
{
    CURLU *parsed = curl_url();
    bool valid = set_part(arena, parsed, CURLUPART_URL, text);

    *url = (pq_url){
        .text = part_of(arena, parsed, CURLUPART_URL),
        .scheme = part_of(arena, parsed, CURLUPART_SCHEME),
        .host = pq_str_lower(arena, part_of(arena, parsed, CURLUPART_HOST)),
        .port = part_of(arena, parsed, CURLUPART_PORT),
    };
    curl_url_cleanup(parsed);
    return valid;
}

pq_str pq_url_with_host(pq_arena *arena, const pq_url *url, pq_str host)
{
    CURLU *parsed = curl_url();
    pq_str text = PQ_STR("");

    if (pq_str_find_byte(host, ':') != PQ_NOT_FOUND)
        host = pq_str_format(arena, "[%.*s]", PQ_FMT(host));
    if (set_part(arena, parsed, CURLUPART_URL, url->text) &&
        set_part(arena, parsed, CURLUPART_HOST, host))
        text = part_of(arena, parsed, CURLUPART_URL);
    curl_url_cleanup(parsed);
    return text;
}

bool pq_url_same_origin(const pq_url *a, const pq_url *b)
{
    return pq_str_equal(a->scheme, b->scheme) && pq_str_equal(a->host, b->host) &&
           pq_str_equal(a->port, b->port);
}

void pq_url_add(pq_buf *out, pq_str text)
{
    for (size_t i = 0; i < text.len; i++) {
        unsigned char byte = (unsigned char)text.ptr[i];
        if (isalnum(byte) || (byte && strchr("-._~", byte)))
            pq_buf_add_byte(out, (char)byte);
        else
            pq_buf_format(out, "%%%02X", byte);
    }
}
