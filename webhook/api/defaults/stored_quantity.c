#include "api/defaults/stored_quantity.h"

#include <stdlib.h>

#define MOST_DIGITS 19
#define LARGEST_MILLI ((__int128)1000000000000000000 * 1000000000000000)

enum { NO_DECIMAL_SUFFIX = 3, LARGEST_EXPONENT = 9999 };

static __int128 append_digits(__int128 number, pq_str digits)
{
    for (size_t i = 0; i < digits.len; i++)
        number = number * 10 + (digits.ptr[i] - '0');
    return number;
}

/* Go keeps a text that passes its quick test for canonical form, although "+1" and "1.500" do. */
static bool keeps_spelling(const pq_quantity_notation *number, __int128 digits)
{
    size_t count = number->whole.len + number->fraction.len;
    int64_t scale = number->exponent - (int64_t)number->fraction.len;

    if (number->style == PQ_BINARY_SUFFIX)
        return !number->fraction.len && digits % 8 && count + number->bits * 3 / 10 < 15;
    return count < MOST_DIGITS && scale >= -3 && scale % 3 == 0 && digits % 1000 &&
           number->whole.len;
}

/* A number as a client's JSON encoder writes it. */
static pq_str number_text(pq_arena *arena, const pq_value *value)
{
    if (value->type == PQ_INT)
        return pq_str_format(arena, "%lld", (long long)value->integer);
    pq_str text = {0};
    for (int decimals = 0; decimals <= MOST_DIGITS; decimals++) {
        text = pq_str_format(arena, "%.*f", decimals, value->real);
        if (strtod(text.ptr, NULL) == value->real)
            break;
    }
    return text;
}

bool pq_quantity_read(pq_arena *arena, const pq_value *value, pq_quantity *quantity)
{
    bool is_number = pq_is(value, PQ_INT) || pq_is(value, PQ_DOUBLE);
    pq_str text = is_number ? number_text(arena, value) : pq_str_trim(pq_text(value));
    pq_quantity_notation number;

    if (!pq_quantity_split(pq_is(value, PQ_NULL) ? PQ_STR("0") : text, &number) ||
        !number.has_digits || number.whole.len + number.fraction.len > MOST_DIGITS ||
        llabs(number.exponent) > LARGEST_EXPONENT)
        return false;
    *quantity = (pq_quantity){.style = number.style};
    __int128 digits = append_digits(append_digits(0, number.whole), number.fraction);
    __int128 milli = digits * ((__int128)1 << number.bits);
    for (int64_t scale = number.exponent - (int64_t)number.fraction.len + 3; scale && milli;
         scale += scale < 0 ? 1 : -1) {
        if (scale > 0 && milli > LARGEST_MILLI)
            return false;
        milli = scale > 0 ? milli * 10 : (milli + 9) / 10;
    }
    if (quantity->style == PQ_BINARY_SUFFIX && milli > (__int128)INT64_MAX * 1000)
        milli = (__int128)INT64_MAX * 1000;
    quantity->milli = number.negative ? -milli : milli;
    if (keeps_spelling(&number, digits))
        quantity->written = text;
    return milli <= LARGEST_MILLI;
}

static void add_digits(pq_buf *out, __int128 number)
{
    if (number >= 10)
        add_digits(out, number / 10);
    pq_buf_add_byte(out, (char)('0' + (int)(number % 10)));
}

pq_str pq_quantity_text(pq_arena *arena, const pq_quantity *quantity)
{
    __int128 amount = quantity->milli < 0 ? -quantity->milli : quantity->milli;
    bool is_binary = quantity->style == PQ_BINARY_SUFFIX && amount >= 1024000 && amount % 1000 == 0;
    const char *suffixes = is_binary ? PQ_BINARY_SUFFIXES : PQ_DECIMAL_SUFFIXES;
    int base = is_binary ? 1024 : 1000, step = is_binary ? 0 : NO_DECIMAL_SUFFIX - 1;
    pq_buf out = {.arena = arena};

    if (quantity->written.len || !amount)
        return amount ? quantity->written : PQ_STR("0");
    amount /= is_binary ? 1000 : 1;
    for (; amount % base == 0 && (quantity->style == PQ_EXPONENT || suffixes[step + 1]); step++)
        amount /= base;
    pq_buf_add_text(&out, quantity->milli < 0 ? "-" : "");
    add_digits(&out, amount);
    if (step == (is_binary ? 0 : NO_DECIMAL_SUFFIX))
        return pq_buf_text(&out);
    if (quantity->style == PQ_EXPONENT)
        pq_buf_format(&out, "e%d", 3 * (step - NO_DECIMAL_SUFFIX));
    else
        pq_buf_add_byte(&out, suffixes[step]);
    pq_buf_add_text(&out, is_binary ? "i" : "");
    return pq_buf_text(&out);
}
