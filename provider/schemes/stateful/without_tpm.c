/* Stands in for tpm.c where tpm2-tss's headers are missing. No TPM opens, so no command is sent. */
#include "schemes/stateful/tpm.h"

#if !HAS_TSS_HEADERS

static bool refuse(const struct tpm *tpm)
{
    return FAIL_TPM(tpm, "cannot be used, since this provider was built without tpm2-tss. Install "
                         "its headers (libtss2-dev), and build again from clean");
}

bool tpm_open(struct tpm *tpm)
{
    return refuse(tpm);
}

void tpm_close(struct tpm *tpm)
{
    (void)tpm;
}

bool tpm_define(const struct tpm *tpm, uint32_t handle, enum tpm_kind kind)
{
    (void)handle;
    (void)kind;
    return refuse(tpm);
}

bool tpm_undefine(const struct tpm *tpm, uint32_t handle)
{
    (void)handle;
    return refuse(tpm);
}

bool tpm_increment(const struct tpm *tpm, uint32_t handle)
{
    (void)handle;
    return refuse(tpm);
}

bool tpm_write(const struct tpm *tpm, uint32_t handle, uint64_t value)
{
    (void)handle;
    (void)value;
    return refuse(tpm);
}

bool tpm_read(const struct tpm *tpm, uint32_t handle, uint64_t *value)
{
    (void)handle;
    *value = 0;
    return refuse(tpm);
}

#endif
