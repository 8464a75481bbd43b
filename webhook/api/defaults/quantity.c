#include "api/defaults/quantity.h"

#include <ctype.h>
#include <stdlib.h>

#define MOST_DIGITS 19
#define LARGEST_MILLI ((__int128)1000000000000000000 * 1000000000000000)

static const char decimal_suffixes[] = "num kMGTPE", binary_suffixes[] = " KMGTPE";
enum { NO_DECIMAL_SUFFIX = 3 };

/* sign * digits * 10^scale * 1024^power */
typedef struct {
    __int128 digits;
    int count, scale, power;
    bool negative, fractional, starts_with_zero;
} spelling;

static bool read_suffix(pq_str suffix, spelling *number, pq_quantity_style *style)
{
    const char *letters =
        suffix.len == 2 && suffix.ptr[1] == 'i' ? binary_suffixes : decimal_suffixes;
    const char *letter =
        suffix.len && isalpha((unsigned char)suffix.ptr[0]) ? strchr(letters, suffix.ptr[0]) : NULL;
    char exponent[5] = "", *end;

    *style = letters == binary_suffixes ? PQ_BINARY_SUFFIX : PQ_DECIMAL_SUFFIX;
    if (*style == PQ_BINARY_SUFFIX) {
        number->power = letter ? (int)(letter - letters) : 0;
        return letter;
    }
    if (suffix.len <= 1) {
        number->scale += letter ? 3 * (int)(letter - letters - NO_DECIMAL_SUFFIX) : 0;
        return letter || !suffix.len;
    }
    if (tolower((unsigned char)suffix.ptr[0]) != 'e' || suffix.len > sizeof exponent)
        return false;
    memcpy(exponent, suffix.ptr + 1, suffix.len - 1);
    number->scale += (int)strtol(exponent, &end, 10);
    *style = PQ_EXPONENT;
    return end == exponent + suffix.len - 1 && !isspace((unsigned char)exponent[0]);
}

static bool read_spelling(pq_str text, spelling *number, pq_quantity_style *style)
{
    size_t i = text.len && (text.ptr[0] == '-' || text.ptr[0] == '+');
    bool has_point = false, has_digit = false;

    *number = (spelling){.negative = i && text.ptr[0] == '-', .starts_with_zero = true};
    for (; i < text.len; i++) {
        if (text.ptr[i] == '.' && !has_point) {
            has_point = true;
            continue;
        }
        if (!isdigit((unsigned char)text.ptr[i]))
            break;
        number->digits = number->digits * 10 + (text.ptr[i] - '0');
        number->count += number->digits || has_point;
        number->scale -= has_point;
        number->fractional = has_point;
        number->starts_with_zero &= has_point || !number->digits;
        has_digit = true;
        if (number->count > MOST_DIGITS)
            return false;
    }
    return has_digit && read_suffix(pq_str_slice(text, i, text.len), number, style);
}

/* Go keeps a text that passes its quick test for canonical form, although "+1" and "1.500" do. */
static bool keeps_spelling(const spelling *number, pq_quantity_style style)
{
    if (style == PQ_BINARY_SUFFIX)
        return !number->fractional && number->digits % 8 && number->count + 3 * number->power < 15;
    return number->count < MOST_DIGITS && number->scale >= -3 && number->scale % 3 == 0 &&
           number->digits % 1000 && !number->starts_with_zero;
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
    spelling number;

    *quantity = (pq_quantity){0};
    if (!read_spelling(pq_is(value, PQ_NULL) ? PQ_STR("0") : text, &number, &quantity->style))
        return false;
    __int128 milli = number.digits * ((__int128)1 << (10 * number.power));
    for (int scale = number.scale + 3; scale && milli; scale += scale < 0 ? 1 : -1) {
        if (scale > 0 && milli > LARGEST_MILLI)
            return false;
        milli = scale > 0 ? milli * 10 : (milli + 9) / 10;
    }
    if (quantity->style == PQ_BINARY_SUFFIX && milli > (__int128)INT64_MAX * 1000)
        milli = (__int128)INT64_MAX * 1000;
    quantity->milli = number.negative ? -milli : milli;
    if (keeps_spelling(&number, quantity->style))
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
    const char *suffixes = is_binary ? binary_suffixes : decimal_suffixes;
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
