/* What the readers of every table share: copying records out, and printing them as JSON. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define LIST(record, field, print)                          \
    printf("\"" #field "\":[");                             \
    for (size_t i = 0; i < COUNT((record).field); i++) {    \
        if (i) printf(",");                                 \
        print((record).field[i]);                           \
    }                                                       \
    printf("]")
#define LUMP(name, index, type, print)                                                   \
    printf(",\"" name "\":[");                                                           \
    for (size_t at = 0; at < (size_t)header.directory[index].length; at += sizeof(type)) { \
        type record;                                                                     \
        read_at(file, header.directory[index].offset + at, &record, sizeof record);      \
        if (at) printf(",");                                                             \
        print(record);                                                                   \
    }                                                                                    \
    printf("]")

static void read_at(FILE *file, size_t offset, void *record, size_t size) {
    if (fseek(file, (long)offset, SEEK_SET) || fread(record, size, 1, file) != 1) exit(1);
}

static void integer(long long value) { printf("%lld", value); }

static inline void real(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    printf("%lld", isnan(value) ? -1LL : (long long)bits);
}
