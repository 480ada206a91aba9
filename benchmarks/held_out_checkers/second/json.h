/* A JSON reader. */
#ifndef JSON_H
#define JSON_H
#include "util.h"

/* Carries a length because text may contain NUL. */
typedef struct { char *bytes; size_t len; } Text;

typedef enum { J_NULL, J_FALSE, J_TRUE, J_NUMBER, J_TEXT, J_ARRAY, J_OBJECT } JsonKind;

typedef struct Json {
    JsonKind kind;
    double number;
    Text text, key;
    struct Json *items;
    int n;
} Json;

Json json_parse(const char *source);
const Json *json_find(const Json *object, Text key);
const Json *json_get(const Json *object, const char *key);
bool text_equal(Text a, Text b);

#endif
