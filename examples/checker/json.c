#define _POSIX_C_SOURCE 200809L
#include "json.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *at;

static const char *token(void) {
    const char *start = at += strspn(at, " \t\r\n,:");
    if (*at != '"') {
        at += strcspn(at, " \t\r\n,:]}");
    } else {
        for (at++; *at && *at != '"'; at++) at += *at == '\\';
        at++;
    }
    return strndup(start, at - start);
}

static Json *value(void) {
    Json *node = calloc(1, sizeof *node), **last = &node->first;
    char opener = *(at += strspn(at, " \t\r\n,:"));
    if (opener != '{' && opener != '[') {
        node->text = token();
        return node;
    }
    for (at++; !strchr("]}", *(at += strspn(at, " \t\r\n,"))); node->size++) {
        const char *key = opener == '{' ? token() : NULL;
        *last = value();
        (*last)->key = key;
        last = &(*last)->next;
    }
    at++;
    return node;
}

Json *read_json(void) {
    char *line = NULL;
    size_t room = 0;
    if (getline(&line, &room, stdin) < 0) exit(2);
    at = line;
    return value();
}

const Json *member(const Json *object, const char *quoted_key) {
    const Json *each = object->first;
    while (each && strcmp(each->key, quoted_key)) each = each->next;
    return each;
}
