/* OpenSSL does the arithmetic. It exports none for Edwards curves, so each point is first mapped to
 * the equivalent Weierstrass curve, y^2 = x^3 + ax + b. */
#include "base/ed25519ph.h"

#include <openssl/ec.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

enum { SIZE = PQ_ED25519_KEY_SIZE };
enum { PRIME, ORDER, EDWARDS_D, CURVE_A, CURVE_B, SHIFT, SCALE, CONSTANT_COUNT };

/* M is 486662, the coefficient of the Montgomery form that lies between the two curves. */
static const char *const constants[CONSTANT_COUNT] = {
    /* 2^255 - 19 */
    [PRIME] = "7fffffffffffffffffffffffffffffffffffffffffffffffffffffffffffffed",
    /* The order of the base point. */
    [ORDER] = "1000000000000000000000000000000014def9dea2f79cd65812631a5cf5d3ed",
    /* -121665 / 121666 */
    [EDWARDS_D] = "52036cee2b6ffe738cc740797779e89800700a4d4141d8ab75eb4dca135978a3",
    /* (3 - M^2) / 3 */
    [CURVE_A] = "2aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa984914a144",
    /* (2M^3 - 9M) / 27 */
    [CURVE_B] = "7b425ed097b425ed097b425ed097b425ed097b425ed097b4260b5e9c7710c864",
    /* M / 3 */
    [SHIFT] = "2aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaad2451",
    /* A square root of -(M + 2). */
    [SCALE] = "0f26edf460a006bbd27b08dc03fc4f7ec5a1d3d14b7d1a82cc6e04aaff457e06",
};

typedef struct {
    BN_CTX *numbers; /* owns every BIGNUM */
    BIGNUM *constant[CONSTANT_COUNT];
    EC_GROUP *group;
} curve;

static bool open_curve(curve *c)
{
    for (size_t i = 0; i < CONSTANT_COUNT; i++) {
        c->constant[i] = BN_CTX_get(c->numbers);
        if (!c->constant[i] || !BN_hex2bn(&c->constant[i], constants[i]))
            return false;
    }
    c->group = EC_GROUP_new_curve_GFp(c->constant[PRIME], c->constant[CURVE_A],
                                      c->constant[CURVE_B], c->numbers);
    return c->group != NULL;
}

/* Sets `top` to top / bottom in the field, and overwrites `bottom`. Fails if that is zero. */
static bool divide(const curve *c, BIGNUM *top, BIGNUM *bottom)
{
    return BN_mod_inverse(bottom, bottom, c->constant[PRIME], c->numbers) &&
           BN_mod_mul(top, top, bottom, c->constant[PRIME], c->numbers);
}

/* The encoding is y, with the lowest bit of x in its top bit, and x^2 = (y^2 - 1) / (dy^2 + 1). */
static bool decode_edwards(const curve *c, const unsigned char bytes[SIZE], BIGNUM *x, BIGNUM *y)
{
    const BIGNUM *p = c->constant[PRIME];
    BIGNUM *top = BN_CTX_get(c->numbers), *bottom = BN_CTX_get(c->numbers);
    int is_odd = bytes[SIZE - 1] >> 7;

    return bottom && BN_lebin2bn(bytes, SIZE, y) && (!is_odd || BN_clear_bit(y, 255)) &&
           BN_cmp(y, p) < 0 && BN_mod_sqr(top, y, p, c->numbers) &&
           BN_mod_mul(bottom, top, c->constant[EDWARDS_D], p, c->numbers) &&
           BN_add_word(bottom, 1) && BN_sub_word(top, 1) && divide(c, top, bottom) &&
           BN_mod_sqrt(x, top, p, c->numbers) && (BN_is_odd(x) == is_odd || BN_sub(x, p, x));
}

/* With u = (1 + y) / (1 - y), the Weierstrass point is (u + SHIFT, SCALE * u / x). That refuses the
 * two points whose x is 0, which no honest key or signature has. */
static bool decode(const curve *c, const unsigned char bytes[SIZE], EC_POINT *point)
{
    const BIGNUM *p = c->constant[PRIME];
    BIGNUM *x = BN_CTX_get(c->numbers), *y = BN_CTX_get(c->numbers);
    BIGNUM *u = BN_CTX_get(c->numbers), *v = BN_CTX_get(c->numbers);

    return point && v && decode_edwards(c, bytes, x, y) && BN_add(u, BN_value_one(), y) &&
           BN_mod_sub(v, BN_value_one(), y, p, c->numbers) && divide(c, u, v) &&
           BN_mod_mul(v, u, c->constant[SCALE], p, c->numbers) && divide(c, v, x) &&
           BN_mod_add(u, u, c->constant[SHIFT], p, c->numbers) &&
           EC_POINT_set_affine_coordinates(c->group, point, u, v, c->numbers);
}

/* k = SHA-512(prefix || R || key || SHA-512(message)), modulo the order. */
static bool hash_to_scalar(const curve *c, const unsigned char r[SIZE],
                           const unsigned char key[SIZE], pq_str message, BIGNUM *k)
{
    /* The 1 means prehashed, and the closing NUL is the length of the context. */
    static const char prefix[] = "SigEd25519 no Ed25519 collisions\1";
    unsigned char input[sizeof prefix + SIZE + SIZE + SHA512_DIGEST_LENGTH];
    unsigned char hash[SHA512_DIGEST_LENGTH], *rest = input + sizeof prefix;

    memcpy(input, prefix, sizeof prefix);
    memcpy(rest, r, SIZE);
    memcpy(rest + SIZE, key, SIZE);
    return SHA512((const unsigned char *)message.ptr, message.len, rest + SIZE + SIZE) &&
           SHA512(input, sizeof input, hash) && BN_lebin2bn(hash, sizeof hash, k) &&
           BN_nnmod(k, k, c->constant[ORDER], c->numbers);
}

/* The signature is R and s. It is valid if s * base = R + k * key. */
static bool equation_holds(const curve *c, const unsigned char key[SIZE], pq_str message,
                           const unsigned char signature[SIZE + SIZE])
{
    const EC_GROUP *group = c->group;
    EC_POINT *left = EC_POINT_new(group), *right = EC_POINT_new(group);
    EC_POINT *point = EC_POINT_new(group);
    BIGNUM *s = BN_CTX_get(c->numbers), *k = BN_CTX_get(c->numbers);
    unsigned char base[SIZE]; /* y = 4/5 */

    memset(base, 0x66, SIZE);
    base[0] = 0x58;
    bool holds =
        k && left && right && BN_lebin2bn(signature + SIZE, SIZE, s) &&
        BN_cmp(s, c->constant[ORDER]) < 0 && hash_to_scalar(c, signature, key, message, k) &&
        decode(c, base, point) && EC_POINT_mul(group, left, NULL, point, s, c->numbers) &&
        decode(c, key, point) && EC_POINT_mul(group, right, NULL, point, k, c->numbers) &&
        decode(c, signature, point) && EC_POINT_add(group, right, right, point, c->numbers) &&
        EC_POINT_cmp(group, left, right, c->numbers) == 0;
    EC_POINT_free(left);
    EC_POINT_free(right);
    EC_POINT_free(point);
    return holds;
}

bool pq_ed25519ph_verify(const unsigned char key[SIZE], pq_str message, pq_str signature)
{
    if (signature.len != SIZE + SIZE)
        return false;
    curve c = {BN_CTX_new()};
    if (!c.numbers)
        return false;

    BN_CTX_start(c.numbers);
    bool valid =
        open_curve(&c) && equation_holds(&c, key, message, (const unsigned char *)signature.ptr);
    EC_GROUP_free(c.group);
    BN_CTX_end(c.numbers);
    BN_CTX_free(c.numbers);
    return valid;
}
