/* The engines that were built, and their sets. */
#include "front.h"

#define X(name) extern const engine engine_##name;
EACH_ENGINE
#undef X

static const struct {
    const char *name;
    const engine *it;
} engines[] = {
#define X(name) {#name, &engine_##name},
    EACH_ENGINE
#undef X
};

enum { ENGINE_COUNT = sizeof engines / sizeof *engines };

static bool set_of(engine_set *set, size_t row, size_t index)
{
    const bool found = engines[row].it->set_at(set, index);
    set->engine = engines[row].name;
    return found;
}

bool engine_set_at(engine_set *set, size_t index)
{
    if (set == NULL)
        return false;
    for (size_t row = 0; row < ENGINE_COUNT; row++) {
        for (size_t own = 0; set_of(set, row, own); own++) {
            if (index-- == 0)
                return true;
        }
    }
    *set = (engine_set){0};
    return false;
}

static bool find(engine_set *set, size_t row, const char *name, const char **why)
{
    if (engines[row].it->set_named != NULL) {
        const bool found = engines[row].it->set_named(set, name, why);
        set->engine = engines[row].name;
        return found;
    }
    for (size_t own = 0; set_of(set, row, own); own++) {
        if (engine_same_name(name, set->name))
            return true;
    }
    return false;
}

engine_status engine_set_named(engine_set *set, const char *name, const char **why)
{
    if (set == NULL)
        return ENGINE_ERROR_ARGUMENT;
    const char *fault = engine_status_text(ENGINE_ERROR_NAME);
    engine_set found = {0}; /* apart, since `name` may be that of `set` */
    size_t row = name != NULL ? 0 : ENGINE_COUNT;
    while (row < ENGINE_COUNT && !find(&found, row, name, &fault))
        row++;
    *set = row < ENGINE_COUNT ? found : (engine_set){0};
    if (row < ENGINE_COUNT)
        return ENGINE_OK;
    if (why != NULL)
        *why = fault;
    return name != NULL ? ENGINE_ERROR_NAME : ENGINE_ERROR_ARGUMENT;
}

const char *engine_backend_name(const engine_set *set)
{
    return is_set(set) ? backend_name(engine_backend_chosen(set->operations->choice)) : NULL;
}

const char *engine_backend_at(const engine_set *set, size_t index)
{
    return is_set(set) ? backend_name(engine_backend_for(set->operations->choice->work, index))
                       : NULL;
}
