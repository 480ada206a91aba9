/* Just enough JSON for a task. Scalars and keys keep their spelling, which is the same wherever a task repeats one. */
typedef struct Json {
    const char *key, *text; /* text is NULL for an object or a list */
    struct Json *first, *next;
    int size;
} Json;

Json *read_json(void); /* from stdin */
const Json *member(const Json *object, const char *quoted_key); /* NULL if there is none */
