#include "json.h"
#include "bugs.h"

static const char *at;

static void skip_space(void) { at += strspn(at, " \t\r\n"); }

static bool accept(const char *token)
{
    skip_space();
    if (strncmp(at, token, strlen(token))) return false;
    at += strlen(token);
    return true;
}

static void expect(const char *token)
{
    if (!accept(token)) die("malformed JSON");
}

static unsigned hex4(const char *p)
{
    char digits[5] = {0};
    if (strspn(p, "0123456789abcdefABCDEF") < 4) die("malformed escape");
    memcpy(digits, p, 4);
    return (unsigned)strtoul(digits, NULL, 16);
}

static unsigned code_point(void)
{
    unsigned c = hex4(at);
    at += 4;
    if (c >> 10 == 0x36 && at[0] == '\\' && at[1] == 'u' && hex4(at + 2) >> 10 == 0x37) {
        c = 0x10000 + ((c & 0x3ff) << 10) + (hex4(at + 2) & 0x3ff);
        at += 6;
    }
    return BUG(unicode_escape_low_byte) ? c & 0xff : c;
}

static void append_utf8(Text *t, unsigned c)
{
    static const unsigned lead[] = {0, 0xc0, 0xe0, 0xf0};
    int more = (c >= 0x80) + (c >= 0x800) + (c >= 0x10000);
    t->bytes[t->len++] = (char)(lead[more] | c >> 6 * more);
    while (more--) t->bytes[t->len++] = (char)(0x80 | (c >> 6 * more & 0x3f));
}

static Text parse_text(void)
{
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    expect("\"");
    const char *end = at;
    for (; *end != '"'; end++) {
        if (*end == '\\') end++;
        if (!*end) die("unterminated text");
    }
    Text t = {zalloc(end - at + 1, 1), 0};
    while (at < end) {
        char c = *at++;
        if (c != '\\') {
            t.bytes[t.len++] = c;
        } else if ((c = *at++) == 'u') {
            append_utf8(&t, code_point());
        } else {
            const char *letter = strchr(letters, c);
            if (!letter) die("malformed escape");
            t.bytes[t.len++] = meanings[letter - letters];
        }
    }
    at++;
    return t;
}

static Json parse_value(void);

static Json parse_items(JsonKind kind, const char *close)
{
    Json j = {.kind = kind};
    int cap = 0;
    if (accept(close)) return j;
    do {
        Text key = {0};
        if (kind == J_OBJECT) {
            key = parse_text();
            expect(":");
        }
        if (j.n == cap) j.items = resize(j.items, cap = 2 * cap + 2, sizeof(Json));
        j.items[j.n] = parse_value();
        j.items[j.n++].key = key;
    } while (accept(","));
    expect(close);
    return j;
}

static Json parse_value(void)
{
    if (accept("{")) return parse_items(J_OBJECT, "}");
    if (accept("[")) return parse_items(J_ARRAY, "]");
    if (accept("null")) return (Json){.kind = J_NULL};
    if (accept("true")) return (Json){.kind = J_TRUE};
    if (accept("false")) return (Json){.kind = J_FALSE};
    if (*at == '"') return (Json){.kind = J_TEXT, .text = parse_text()};
    char *end;
    double number = strtod(at, &end);
    if (end == at) die("malformed JSON");
    at = end;
    return (Json){.kind = J_NUMBER, .number = number};
}

Json json_parse(const char *source)
{
    at = source;
    return parse_value();
}

bool text_equal(Text a, Text b)
{
    return a.len == b.len && !memcmp(a.bytes, b.bytes, a.len);
}

const Json *json_find(const Json *object, Text key)
{
    for (int i = 0; object && object->kind == J_OBJECT && i < object->n; i++)
        if (text_equal(object->items[i].key, key)) return &object->items[i];
    return NULL;
}

const Json *json_get(const Json *object, const char *key)
{
    return json_find(object, (Text){(char *)key, strlen(key)});
}
