#include "checker.h"
#include <ctype.h>

static const char *at;

static bool eat(const char *token) {
    while (isspace((unsigned char)*at)) at++;
    size_t n = strlen(token);
    if (strncmp(at, token, n)) return false;
    at += n;
    return true;
}

static void expect(const char *token) {
    if (!eat(token)) die("malformed JSON");
}

static char *put_char(char *out, unsigned c) {
    if (c > 0xffff) {
        c -= 0x10000;
        return put_char(put_char(out, 0xd800 + (c >> 10 & 0x3ff)), 0xdc00 + (c & 0x3ff));
    }
    if (c < 32 || c > 126 || c == '"' || c == '\\') return out + sprintf(out, "\\u%04x", c);
    *out = (char)c;
    return out + 1;
}

static unsigned read_utf8(void) {
    unsigned c = (unsigned char)*at++;
    int more = c >= 0xf0 ? 3 : c >= 0xe0 ? 2 : c >= 0xc0 ? 1 : 0;
    if (more) c &= 0x3fu >> more;
    while (more--) {
        if ((*at & 0xc0) != 0x80) die("malformed UTF-8");
        c = c << 6 | (*at++ & 0x3f);
    }
    return c;
}

static char *read_escape(char *out) {
    static const char names[] = "\"\\/bfnrt", means[] = "\"\\/\b\f\n\r\t";
    if (*at != 'u') {
        const char *hit = strchr(names, *at++);
        if (!hit) die("malformed escape");
        return put_char(out, (unsigned)means[hit - names]);
    }
    char hex[5] = {0};
    at++;
    for (int i = 0; i < 4; i++) {
        if (!isxdigit((unsigned char)*at)) die("malformed escape");
        hex[i] = *at++;
    }
    if (BUG(escape_kept_verbatim)) return out + sprintf(out, "\\u%s", hex);
    return put_char(out, (unsigned)strtoul(hex, NULL, 16));
}

static char *read_text(void) {
    const char *end = at;
    for (; *end != '"'; end++) {
        if (*end == '\\') end++;
        if (!*end) die("unterminated text");
    }
    char *text = alloc((size_t)(end - at) + 1, 6), *out = text;
    while (at < end) {
        if (*at == '\\') {
            at++;
            out = read_escape(out);
        } else out = put_char(out, read_utf8());
    }
    at++;
    return text;
}

static Json *read_value(void);

static void read_members(Json *j, JsonKind kind, const char *close) {
    j->kind = kind;
    if (eat(close)) return;
    Json **tail = &j->child;
    do {
        char *key = NULL;
        if (kind == J_OBJECT) {
            expect("\"");
            key = read_text();
            expect(":");
        }
        *tail = read_value();
        (*tail)->key = key;
        tail = &(*tail)->next;
        j->count++;
    } while (eat(","));
    expect(close);
}

static Json *read_value(void) {
    Json *j = alloc(1, sizeof *j);
    if (eat("{")) read_members(j, J_OBJECT, "}");
    else if (eat("[")) read_members(j, J_ARRAY, "]");
    else if (eat("null")) j->kind = J_NULL;
    else if (eat("true")) j->kind = J_TRUE;
    else if (eat("false")) j->kind = J_FALSE;
    else if (eat("\"")) {
        j->kind = J_TEXT;
        j->text = read_text();
    } else {
        char *end;
        j->kind = J_NUMBER;
        j->number = strtod(at, &end);
        if (end == at) die("malformed JSON");
        at = end;
    }
    return j;
}

Json *json_parse(const char *text) {
    at = text;
    return read_value();
}

const Json *json_get(const Json *object, const char *key) {
    if (!object || object->kind != J_OBJECT) return NULL;
    for (const Json *j = object->child; j; j = j->next)
        if (!strcmp(j->key, key)) return j;
    return NULL;
}
