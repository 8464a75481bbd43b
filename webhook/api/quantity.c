#include "api/quantity.h"

#include "base/parse.h"

static bool read_suffix(pq_str suffix, pq_quantity_notation *out)
{
    if (suffix.len == 0)
        return true;
    size_t decimal = pq_str_find_byte(PQ_STR(PQ_DECIMAL_SUFFIXES), suffix.ptr[0]);
    size_t binary = pq_str_find_byte(PQ_STR(PQ_BINARY_SUFFIXES), suffix.ptr[0]);

    if (suffix.ptr[0] == ' ')
        return false;
    if (suffix.len == 1 && decimal != PQ_NOT_FOUND) {
        out->exponent = 3 * (int64_t)decimal - 9;
        return true;
    }
    if (suffix.len == 2 && binary != PQ_NOT_FOUND && suffix.ptr[1] == 'i') {
        out->style = PQ_BINARY_SUFFIX;
        out->bits = 10 * (unsigned)binary;
        return true;
    }
    if (!(pq_str_skip(&suffix, "e") || pq_str_skip(&suffix, "E")) ||
        !pq_parse_int(suffix, &out->exponent))
        return false;
    out->style = PQ_EXPONENT;
    out->exponent = (int32_t)out->exponent; /* Kubernetes cuts it to 32 bits too */
    return true;
}

bool pq_quantity_split(pq_str text, pq_quantity_notation *notation)
{
    *notation = (pq_quantity_notation){0};
    if (text.len == 0)
        return false;
    notation->negative = !pq_str_skip(&text, "+") && pq_str_skip(&text, "-");
    size_t zeros = pq_str_span(&text, "0").len;
    notation->whole = pq_str_span(&text, PQ_DIGITS);
    if (pq_str_skip(&text, "."))
        notation->fraction = pq_str_span(&text, PQ_DIGITS);
    notation->has_digits = zeros + notation->whole.len + notation->fraction.len > 0;
    return read_suffix(text, notation);
}
