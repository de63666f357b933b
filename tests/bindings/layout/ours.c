/* Shows what our headers declare, as theirs.rs shows what libmqm-sys does. */
#include <cmqc.h>
#include <cmqcfc.h>
#include <cmqstrc.h>
#include <cmqxc.h>
#include <stdio.h>

static void hex(const char *name, const void *bytes, size_t length) {
    printf("%s ", name);
    for (size_t i = 0; i < length; i++) {
        printf("%02x", ((const unsigned char *)bytes)[i]);
    }
    printf("\n");
}

#define NUMBER(name) printf(#name " %lld\n", (long long)(name));
#define STRING(name) hex(#name, name, sizeof(name));
#define SIZE(type) printf(#type " %zu\n", sizeof(type));
#define MEMBER(type, name)                                                                         \
    printf(#type "." #name " %zu %zu\n", offsetof(type, name), sizeof(((type *)0)->name));
#define INITIAL(type, name)                                                                        \
    {                                                                                              \
        static const type value = {name};                                                          \
        hex(#name, &value, sizeof value);                                                          \
    }

int main(void) {
#include "lines.h"
    return 0;
}
