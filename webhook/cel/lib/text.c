#include "cel/lib/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unictype.h>
#include <unistr.h>

static bool starts_code_point(char byte)
{
    return ((unsigned char)byte & 0xC0) != 0x80;
}

size_t cel_text_offset(pq_str text, uint64_t index)
{
    for (size_t i = 0; i < text.len; i++) {
        if (starts_code_point(text.ptr[i]) && index-- == 0)
            return i;
    }
    return index == 0 ? text.len : PQ_NOT_FOUND;
}

uint32_t cel_text_take(pq_str *text)
{
    ucs4_t code = 0;
    size_t size = (size_t)u8_mbtouc(&code, (const uint8_t *)text->ptr, text->len);
    *text = pq_str_slice(*text, size, text->len);
    return code;
}

int cel_hex_value(char digit)
{
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    int lower = digit | 0x20;
    return lower >= 'a' && lower <= 'f' ? lower - 'a' + 10 : -1;
}

void cel_add_double(pq_buf *out, double number, int plain_digits)
{
    if (!isfinite(number)) {
        const char *infinity = number < 0 ? "-Inf" : "+Inf";
        pq_buf_add_text(out, isnan(number) ? "NaN" : infinity);
        return;
    }
    char scientific[32];
    int decimals = -1;
    do
        snprintf(scientific, sizeof(scientific), "%.*e", ++decimals, number);
    while (decimals < 16 && strtod(scientific, NULL) != number);

    int exponent = (int)strtol(strchr(scientific, 'e') + 1, NULL, 10);
    if (plain_digits > 0 && (exponent < -4 || exponent >= plain_digits))
        pq_buf_add_text(out, scientific);
    else
        pq_buf_format(out, "%.*f", decimals > exponent ? decimals - exponent : 0, number);
}

static bool is_printable(uint32_t code)
{
    const uint32_t visible = UC_CATEGORY_MASK_L | UC_CATEGORY_MASK_M | UC_CATEGORY_MASK_N |
                             UC_CATEGORY_MASK_P | UC_CATEGORY_MASK_S;
    return code == ' ' || uc_is_general_category_withtable(code, visible);
}

void cel_add_quoted(pq_buf *out, pq_str text)
{
    static const char special[] = "\a\b\f\n\r\t\v\\\"", letters[] = "abfnrtv\\\"";
    pq_buf_add_byte(out, '"');
    while (text.len > 0) {
        uint32_t code = cel_text_take(&text);
        const char *escaped = code > 0 && code < 0x80 ? strchr(special, (int)code) : NULL;
        if (escaped)
            pq_buf_format(out, "\\%c", letters[escaped - special]);
        else if (is_printable(code))
            pq_buf_add_code_point(out, code);
        else if (code < 0x80)
            pq_buf_format(out, "\\x%02x", code);
        else
            pq_buf_format(out, code <= 0xFFFF ? "\\u%04x" : "\\U%08x", code);
    }
    pq_buf_add_byte(out, '"');
}
