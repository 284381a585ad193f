/* Declares printers of records. FORMAT is the prefix of their types, and MACRO adds that of their macros. */
#include "print_fields.h"

#define JOIN(prefix, type) prefix##_##type
#define TYPE(prefix, type) JOIN(prefix, type)

/* A printer is a run of members, and each member prints what comes before it. */
#define PRINTER(type, members) \
    static void type(TYPE(FORMAT, type) r) { const char *before = "{"; members; printf("}"); }
#define NEXT printf("%s", before); before = ","
#define NAMED(name, print, value) NEXT; printf("\"" #name "\":"); print(value)
#define ONE(field, print) NAMED(field, print, r.field)
#define MANY(field, print) NEXT; LIST(r, field, print)
#define FLAG(name, macro) NAMED(name, boolean, MACRO(macro)(r))
#define BITS(name, macro) NAMED(name, integer, MACRO(macro)(r))

static inline void boolean(unsigned value) { printf(value ? "true" : "false"); }
