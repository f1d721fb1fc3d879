#include "schemes/stateful/tpm.h"

/* TPM_CC */
enum code { UNDEFINE = 0x122, DEFINE = 0x12a, INCREMENT = 0x134, WRITE = 0x137, READ = 0x14e };

struct command {
    enum code code;
    uint32_t handle;
    enum tpm_kind kind; /* to define */
    uint64_t value;     /* to write, or as read */
};

#if __has_include(<tss2/tss2_sys.h>) && __has_include(<tss2/tss2_tctildr.h>)

#include "schemes/stateful/fields.h"

#include <dlfcn.h>
#include <openssl/byteorder.h>
#include <stdlib.h>
#include <string.h>
#include <tss2/tss2_sys.h>
#include <tss2/tss2_tctildr.h>
#include <unistd.h>

#define LOADER "libtss2-tctildr.so.0"
#define SYSTEM_API "libtss2-sys.so.1"
#define OWNER_PASSWORD "CROSS_TPM_OWNER_PASSWORD"

#define FUNCTIONS(F)                                                                               \
    F(loader, TctiLdr_Initialize)                                                                  \
    F(loader, TctiLdr_Finalize)                                                                    \
    F(system_api, Sys_GetContextSize)                                                              \
    F(system_api, Sys_Initialize)                                                                  \
    F(system_api, Sys_NV_DefineSpace)                                                              \
    F(system_api, Sys_NV_UndefineSpace)                                                            \
    F(system_api, Sys_NV_Increment)                                                                \
    F(system_api, Sys_NV_Write)                                                                    \
    F(system_api, Sys_NV_Read)

enum { VALUE_BYTES = 8, TRIES = 50, PAUSE_US = 100000 };

struct tpm_link {
#define DECLARE(library, name) __typeof__(Tss2_##name) *(name);
    FUNCTIONS(DECLARE)
    TSS2_TCTI_CONTEXT *tcti;
    TSS2_SYS_CONTEXT *context;
    size_t context_bytes;
};

/* The libraries stay loaded. */
static bool load(struct tpm_link *link)
{
    void *loader = dlopen(LOADER, RTLD_NOW);
    void *system_api = dlopen(SYSTEM_API, RTLD_NOW);

#define LOAD(library, name) &&(link->name = dlsym(library, "Tss2_" #name)) != NULL
    return loader != NULL && system_api != NULL FUNCTIONS(LOAD);
}

bool tpm_open(struct tpm *tpm)
{
    struct tpm_link *link = tpm->link = OPENSSL_zalloc(sizeof *link);

    if (link == NULL)
        return FAIL_MEMORY(tpm->algorithm);
    if (!load(link))
        return FAIL_TPM(tpm, "needs " SYSTEM_API " and " LOADER ", which come with tpm2-tss");
    link->context_bytes = link->Sys_GetContextSize(0);
    link->context = OPENSSL_zalloc(link->context_bytes);
    if (link->context == NULL)
        return FAIL_MEMORY(tpm->algorithm);

    TSS2_RC status = link->TctiLdr_Initialize(tpm->address, &link->tcti);
    if (status == TSS2_RC_SUCCESS)
        status = link->Sys_Initialize(link->context, link->context_bytes, link->tcti,
                                      &(TSS2_ABI_VERSION)TSS2_ABI_VERSION_CURRENT);
    return status == TSS2_RC_SUCCESS || FAIL_TPM(tpm, "cannot be reached (TSS error 0x%x)", status);
}

void tpm_close(struct tpm *tpm)
{
    struct tpm_link *link = tpm->link;

    if (link == NULL)
        return;
    if (link->tcti != NULL)
        link->TctiLdr_Finalize(&link->tcti);
    OPENSSL_clear_free(link->context, link->context_bytes); /* it has held passwords */
    OPENSSL_free(link);
}

static bool is_the_owners(const struct command *command)
{
    return command->code == DEFINE || command->code == UNDEFINE;
}

static bool set_password(TPM2B_AUTH *auth, struct bytes password)
{
    if (password.length > sizeof auth->buffer)
        return false;
    auth->size = (UINT16)password.length;
    memcpy(auth->buffer, password.data, password.length);
    return true;
}

/* Without TPMA_NV_ORDERLY, the TPM stores each change before it answers. With NO_DA, a state that
 * meets the wrong TPM cannot lock that TPM's other users out. */
static TSS2_RC define(const struct tpm *tpm, const struct command *command,
                      const TSS2L_SYS_AUTH_COMMAND *session)
{
    const TPM2B_NV_PUBLIC description = {
        .nvPublic = {.nvIndex = command->handle,
                     .nameAlg = TPM2_ALG_SHA256,
                     .attributes = TPMA_NV_AUTHWRITE | TPMA_NV_AUTHREAD | TPMA_NV_OWNERREAD |
                                   TPMA_NV_NO_DA | command->kind << TPMA_NV_TPM2_NT_SHIFT,
                     .dataSize = VALUE_BYTES}};
    TPM2B_AUTH password;

    (void)set_password(&password, (struct bytes){tpm->password, TPM_PASSWORD_BYTES});

    TSS2_RC result = tpm->link->Sys_NV_DefineSpace(tpm->link->context, TPM2_RH_OWNER, session,
                                                   &password, &description, NULL);
    OPENSSL_cleanse(&password, sizeof password);
    return result;
}

static TSS2_RC send(const struct tpm *tpm, const struct command *command,
                    TPM2B_MAX_NV_BUFFER *value, const TSS2L_SYS_AUTH_COMMAND *session)
{
    const struct tpm_link *link = tpm->link;
    const uint32_t handle = command->handle;

    switch (command->code) {
    case DEFINE:
        return define(tpm, command, session);
    case UNDEFINE:
        return link->Sys_NV_UndefineSpace(link->context, TPM2_RH_OWNER, handle, session, NULL);
    case INCREMENT:
        return link->Sys_NV_Increment(link->context, handle, handle, session, NULL);
    case WRITE:
        return link->Sys_NV_Write(link->context, handle, handle, session, value, 0, NULL);
    default:
        return link->Sys_NV_Read(link->context, handle, handle, session, VALUE_BYTES, 0, value,
                                 NULL);
    }
}

static bool judge(const struct tpm *tpm, const struct command *command, TSS2_RC result)
{
    const TSS2_RC layer = result & TSS2_RC_LAYER_MASK;

    if (layer == TSS2_TCTI_RC_LAYER)
        return FAIL_TPM(tpm, "does not answer (TSS error 0x%x)", result);
    if (layer == TSS2_SYS_RC_LAYER || layer == TSS2_MU_RC_LAYER)
        return FAIL_TPM(tpm, "gave a malformed answer (TSS error 0x%x)", result);
    /* The bits that are masked here say which argument is meant. */
    switch (result & TPM2_RC_FMT1 ? result & ~(TPM2_RC_N_MASK | TPM2_RC_P) : result) {
    case TPM2_RC_SUCCESS:
        return true;
    case TPM2_RC_BAD_AUTH:
        if (is_the_owners(command))
            return FAIL_TPM(tpm, "wants its owner's password in " OWNER_PASSWORD);
        __attribute__((fallthrough));
    case TPM2_RC_HANDLE:
        return command->code == UNDEFINE ||
               FAIL_TPM(tpm,
                        "lacks this state's NV index 0x%08x: the key was deleted, or "
                        "the TPM was cleared, or is another one",
                        command->handle);
    case TPM2_RC_NV_SPACE:
        return FAIL_TPM(tpm, "has no room for the NV index 0x%08x", command->handle);
    case TPM2_RC_INITIALIZE:
        return FAIL_TPM(tpm, "has not been sent TPM2_Startup");
    default:
        return FAIL_TPM(tpm, "refused command 0x%x on the NV index 0x%08x with code 0x%x",
                        command->code, command->handle, result);
    }
}

/* These say that the command was not carried out, and may be sent again. */
static bool is_busy(TSS2_RC result)
{
    return result == TPM2_RC_RETRY || result == TPM2_RC_YIELDED || result == TPM2_RC_TESTING ||
           result == TPM2_RC_NV_RATE;
}

static bool run(const struct tpm *tpm, struct command *command)
{
    const char *owner = secure_getenv(OWNER_PASSWORD);
    struct bytes password = is_the_owners(command)
                                ? text_bytes(owner != NULL ? owner : "")
                                : (struct bytes){tpm->password, TPM_PASSWORD_BYTES};
    TSS2L_SYS_AUTH_COMMAND session = {.count = 1, .auths = {{.sessionHandle = TPM2_RS_PW}}};
    TPM2B_MAX_NV_BUFFER value = {.size = command->code == WRITE ? VALUE_BYTES : 0};

    (void)OPENSSL_store_u64_be(value.buffer, command->value);

    TSS2_RC result = set_password(&session.auths[0].hmac, password)
                         ? send(tpm, command, &value, &session)
                         : TPM2_RC_BAD_AUTH;
    for (int tries = 1; is_busy(result) && tries < TRIES; tries++) {
        (void)usleep(PAUSE_US);
        result = send(tpm, command, &value, &session);
    }
    OPENSSL_cleanse(&session, sizeof session);
    (void)OPENSSL_load_u64_be(&command->value, value.buffer);
    return judge(tpm, command, result) &&
           (command->code != READ || value.size == VALUE_BYTES ||
            FAIL_TPM(tpm, "gave a malformed answer of %u bytes", value.size));
}

#else

bool tpm_open(struct tpm *tpm)
{
    return FAIL_TPM(tpm, "cannot be used, since this provider was built without tpm2-tss. Install "
                         "its headers (libtss2-dev), and build again from clean");
}

void tpm_close(struct tpm *tpm)
{
    (void)tpm;
}

/* No TPM opens, so nothing comes here. */
static bool run(const struct tpm *tpm, struct command *command)
{
    return FAIL_TPM(tpm, "cannot be sent command 0x%x", command->code);
}

#endif

bool tpm_define(const struct tpm *tpm, uint32_t handle, enum tpm_kind kind)
{
    return run(tpm, &(struct command){.code = DEFINE, .handle = handle, .kind = kind});
}

bool tpm_undefine(const struct tpm *tpm, uint32_t handle)
{
    return run(tpm, &(struct command){.code = UNDEFINE, .handle = handle});
}

bool tpm_increment(const struct tpm *tpm, uint32_t handle)
{
    return run(tpm, &(struct command){.code = INCREMENT, .handle = handle});
}

bool tpm_write(const struct tpm *tpm, uint32_t handle, uint64_t value)
{
    return run(tpm, &(struct command){.code = WRITE, .handle = handle, .value = value});
}

bool tpm_read(const struct tpm *tpm, uint32_t handle, uint64_t *value)
{
    struct command command = {.code = READ, .handle = handle};

    if (!run(tpm, &command))
        return false;
    *value = command.value;
    return true;
}
