/* A breadth-first checker, as an example of a compiled solver: specforge-action check --build make --solver ./mc */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "json.h"

enum { BOUND = 64, FIRST_SYMBOL = 1000, MOST_SYMBOLS = 30000, MOST_STATES = 1 << 20 };

typedef short Value; /* an integer, or FIRST_SYMBOL plus the number of a text, boolean or null */
typedef struct { int field, value; bool adds; } Term;
typedef struct { Term *terms; int size; } Terms;
typedef struct { Terms when, set; } Rule;

static const Json *fields;
static const char *symbols[MOST_SYMBOLS];
static Value *states;
static int *parents, *table, table_size, state_count, width;

static int code_of(const char *text) {
    if (*text == '-' || (*text >= '0' && *text <= '9')) return atoi(text);
    int number = 0;
    while (symbols[number] && strcmp(symbols[number], text)) number++;
    symbols[number] = text;
    return FIRST_SYMBOL + number;
}

static Terms read_terms(const Json *object) {
    Terms found = {calloc(object ? object->size : 0, sizeof(Term)), 0};
    for (const Json *each = object ? object->first : NULL; each; each = each->next) {
        Term *term = &found.terms[found.size++];
        for (const Json *name = fields->first; strcmp(name->text, each->key); name = name->next) term->field++;
        term->adds = !each->text;
        if (!term->adds) term->value = code_of(each->text);
        else term->value = atoi(each->first->text) * (strcmp(each->first->key, "\"incr\"") ? -1 : 1);
    }
    return found;
}

static bool matches(Terms wanted, const Value *state) {
    for (int i = 0; i < wanted.size; i++)
        if (state[wanted.terms[i].field] != wanted.terms[i].value) return false;
    return true;
}

/* False if the step would leave the bound. */
static bool apply(Terms updates, Value *state) {
    for (int i = 0; i < updates.size; i++) {
        Term update = updates.terms[i];
        int old = state[update.field];
        if (update.adds && old >= FIRST_SYMBOL) continue;
        if (update.adds && abs(old + update.value) > BOUND) return false;
        state[update.field] = update.adds ? old + update.value : update.value;
    }
    return true;
}

static Value *state_at(int number) { return states + (size_t)number * width; }

/* Where the state's number, plus one, is or would go. */
static int *slot_of(const Value *state) {
    unsigned hash = 2166136261u;
    for (int field = 0; field < width; field++) hash = (hash ^ (unsigned short)state[field]) * 16777619u;
    int *slot = table + (hash ^ hash >> 15) % table_size;
    while (*slot && memcmp(state_at(*slot - 1), state, width * sizeof(Value)))
        slot = slot + 1 == table + table_size ? table : slot + 1;
    return slot;
}

static void grow(void) {
    table_size = 4 * table_size + 1;
    free(table);
    table = calloc(table_size, sizeof *table);
    states = realloc(states, (size_t)table_size * width * sizeof *states);
    parents = realloc(parents, table_size * sizeof *parents);
    for (int number = 0; number < state_count; number++) *slot_of(state_at(number)) = number + 1;
}

static void visit(const Value *state, int parent) {
    if (2 * state_count >= table_size) grow();
    int *slot = slot_of(state);
    if (*slot) return;
    memcpy(state_at(state_count), state, width * sizeof(Value));
    parents[state_count] = parent;
    *slot = ++state_count;
}

static void print_trace(int last) {
    int *path = malloc(state_count * sizeof *path), length = 0;
    for (int number = last; number >= 0; number = parents[number]) path[length++] = number;
    printf("\"violated\": true, \"trace\": [");
    while (length--) {
        for (int field = 0; field < width; field++) {
            int value = state_at(path[length])[field];
            putchar(field ? ',' : '[');
            if (value >= FIRST_SYMBOL) fputs(symbols[value - FIRST_SYMBOL], stdout);
            else printf("%d", value);
        }
        fputs(length ? "]," : "]]", stdout);
    }
}

int main(void) {
    const Json *task = read_json(), *spec = member(task, "\"spec\""), *transitions = member(spec, "\"transitions\"");
    const Json *property = member(member(spec, "\"invariants\""), member(task, "\"property\"")->text)->first;
    fields = member(spec, "\"fields\"");
    width = fields->size;
    Terms condition = read_terms(property);
    bool forbids = !strcmp(property->key, "\"forbid\""), is_exhaustive = true;
    Rule *rules = calloc(transitions->size, sizeof *rules), *end = rules;
    for (const Json *each = transitions->first; each; each = each->next)
        *end++ = (Rule){read_terms(member(each, "\"when\"")), read_terms(member(each, "\"set\""))};

    Value *next = calloc(width, sizeof *next);
    apply(read_terms(member(spec, "\"initial\"")), next);
    visit(next, -1);
    int number = 0;
    for (; number < state_count && matches(condition, state_at(number)) != forbids; number++)
        for (const Rule *rule = rules; rule < end; rule++) {
            if (!matches(rule->when, state_at(number))) continue;
            memcpy(next, state_at(number), width * sizeof *next);
            if (apply(rule->set, next) && state_count < MOST_STATES) visit(next, number);
            else is_exhaustive = false;
        }

    putchar('{');
    if (number < state_count) print_trace(number);
    else printf("\"violated\": %s", is_exhaustive ? "false" : "\"unknown\"");
    printf(", \"stats\": {\"states\": %d}}\n", state_count);
    return 0;
}
