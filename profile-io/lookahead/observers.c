#include "lookahead/observers.h"

#include <stdlib.h>

void hl_observers_add(struct hl_observers *observers, hl_observe *observe, void *data)
{
    *HL_PUSH(*observers) = (struct hl_observer){observe, data};
}

void hl_observers_show(const struct hl_observers *observers, const struct hl_burst *burst)
{
    HL_EACH(observer, *observers)
        observer->observe(observer->data, burst);
}

void hl_observers_free(struct hl_observers *observers)
{
    free(observers->items);
}
