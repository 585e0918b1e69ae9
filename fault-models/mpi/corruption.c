#include "fault-models/mpi/corruption.h"

#include "sim/base/error.h"

const char *const where_names[] = {"send", "receive", "hop", NULL};

static Where where_of(const Spot *spot)
{
    return spot->where != PARAM_UNSET ? (Where)spot->where : spot->hop != PARAM_UNSET ? IN_HOP : IN_SEND;
}

bool spot_check(const FaultSpec *spec, GError **error)
{
    const Spot *spot = spec->config;
    if (spot->hop != PARAM_UNSET && where_of(spot) != IN_HOP)
        return error_bad_input(error, "%s: 'hop' goes only with where=hop", spec->model->name);
    if (spec->trigger.call == CALL_RECV && where_of(spot) != IN_RECEIVE)
        return error_bad_input(error, "%s: a recv sends nothing; add where=receive", spec->model->name);
    return true;
}

unsigned spot_needs(const void *config)
{
    return (unsigned[]){
        [IN_SEND] = HAS_INPUT, [IN_RECEIVE] = HAS_OUTPUT, [IN_HOP] = MAY_SEND}[where_of(config)];
}

Tampering spot_tampering(const Fault *fault, bool (*corrupt)(Fault *fault, Numbers numbers))
{
    const Spot *spot = fault->config;
    const TamperKind kinds[] = {
        [IN_SEND] = TAMPER_INPUT, [IN_RECEIVE] = TAMPER_OUTPUT, [IN_HOP] = TAMPER_HOP};
    return (Tampering){kinds[where_of(spot)], .corrupt = corrupt, .hop = MAX(spot->hop, 1)};
}

bool spot_narrow(Fault *fault, bool is_single, Numbers *numbers)
{
    const Spot *spot = fault->config;
    size_t first = MAX(spot->element, 0);
    if (first >= numbers->count)
        return fault_miss(fault, "there is no element %zu among the %zu that it could strike", first,
                          numbers->count);
    size_t count = spot->elements != PARAM_UNSET ? (size_t)spot->elements : is_single ? 1 : SIZE_MAX;
    count = MIN(count, numbers->count - first);
    if (spot->element == PARAM_UNSET)
        first = (size_t)(gsl_rng_uniform(fault->random) * (double)(numbers->count - count + 1));
    numbers->bytes = (char *)numbers->bytes + first * numbers->element_bytes;
    numbers->count = count;
    return true;
}

bool numbers_overwrite(Fault *fault, Numbers numbers, const void *bytes)
{
    size_t size_bytes = numbers.count * numbers.element_bytes;
    if (memcmp(numbers.bytes, bytes, size_bytes) == 0)
        return fault_miss(fault, "the data had that value already");
    memcpy(numbers.bytes, bytes, size_bytes);
    return true;
}

double numbers_get(Numbers numbers, size_t index)
{
    float narrow;
    double wide;
    bool is_narrow = numbers.element_bytes == sizeof narrow;
    memcpy(is_narrow ? (void *)&narrow : &wide, (char *)numbers.bytes + index * numbers.element_bytes,
           numbers.element_bytes);
    return is_narrow ? narrow : wide;
}

void numbers_set(Numbers numbers, size_t index, double value)
{
    float narrow = (float)value;
    memcpy((char *)numbers.bytes + index * numbers.element_bytes,
           numbers.element_bytes == sizeof narrow ? (void *)&narrow : &value, numbers.element_bytes);
}
