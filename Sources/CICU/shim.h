// ICU appends its version to every symbol with a macro, which Swift does not see.
// The functions that fill a buffer return the size they need, or -1.
#include <unicode/ucol.h>
#include <unicode/unorm2.h>
#include <unicode/utrans.h>
#include <unicode/uversion.h>

static inline int32_t rondo_icu_result(int32_t size, UErrorCode error) {
    return U_SUCCESS(error) || error == U_BUFFER_OVERFLOW_ERROR ? size : -1;
}

static inline int32_t rondo_icu_fold(const UChar *text, int32_t size, UChar *result, int32_t capacity) {
    UErrorCode error = U_ZERO_ERROR;
    const UNormalizer2 *form = unorm2_getNFKCCasefoldInstance(&error);
    int32_t needed = unorm2_normalize(form, text, size, result, capacity, &error);
    return rondo_icu_result(needed, error);
}

static inline int32_t rondo_icu_decompose(const UChar *text, int32_t size, UChar *result, int32_t capacity) {
    UErrorCode error = U_ZERO_ERROR;
    const UNormalizer2 *form = unorm2_getNFDInstance(&error);
    int32_t needed = unorm2_normalize(form, text, size, result, capacity, &error);
    return rondo_icu_result(needed, error);
}

static inline UTransliterator *rondo_icu_open_latin_ascii(void) {
    UErrorCode error = U_ZERO_ERROR;
    return utrans_openU((const UChar *)u"Latin-ASCII", -1, UTRANS_FORWARD, NULL, 0, NULL, &error);
}

/// Works in place.
static inline int32_t rondo_icu_transliterate(const UTransliterator *rules, UChar *text, int32_t size, int32_t capacity) {
    UErrorCode error = U_ZERO_ERROR;
    int32_t limit = size;
    utrans_transUChars(rules, text, &size, capacity, 0, &limit, &error);
    return U_SUCCESS(error) ? size : -1;
}

static inline UCollator *rondo_icu_open_root_collator(void) {
    UErrorCode error = U_ZERO_ERROR;
    return ucol_open("", &error);
}

static inline int32_t rondo_icu_sort_key(const UCollator *collator, const UChar *text, int32_t size, uint8_t *key,
                                         int32_t capacity) {
    return collator ? ucol_getSortKey(collator, text, size, key, capacity) : -1;
}

static inline int rondo_icu_version(void) { return U_ICU_VERSION_MAJOR_NUM; }
