/* Names and numbers are those of the TPM 2.0 Library, parts 2 and 3, and of the TSS 2.0 TCTI API.
 */
#include "schemes/stateful/tpm.h"

#include "core/error.h"
#include "schemes/stateful/fields.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define LOADER "libtss2-tctildr.so.0"
#define OWNER_PASSWORD "CROSS_TPM_OWNER_PASSWORD"
#define FAIL_TPM(tpm, format, ...)                                                                 \
    FAIL((tpm)->algorithm, PROV_R_INVALID_STATE, "the TPM at %s " format, (tpm)->address,          \
         __VA_ARGS__)

enum { ST_SESSIONS = 0x8002, RH_OWNER = 0x40000001, RS_PW = 0x40000009, ALG_SHA256 = 0xb };
enum code { UNDEFINE = 0x122, DEFINE = 0x12a, INCREMENT = 0x134, WRITE = 0x137, READ = 0x14e };
enum { AUTHWRITE = 1 << 2, OWNERREAD = 1 << 17, AUTHREAD = 1 << 18, NO_DA = 1 << 25, NT_SHIFT = 4 };
enum {
    RC_FORMAT_ONE = 0x80, /* then the bits outside RC_ERROR say which argument is meant */
    RC_ERROR = 0xbf,
    RC_HANDLE = 0x8b,
    RC_BAD_AUTH = 0xa2,
    RC_INITIALIZE = 0x100,
    RC_NV_SPACE = 0x14b,
    RC_YIELDED = 0x908,
    RC_TESTING = 0x90a,
    RC_NV_RATE = 0x920,
    RC_RETRY = 0x922,
};
enum { VALUE_BYTES = 8, MESSAGE_ROOM = 256, WAIT_FOR_EVER = -1, TRIES = 50, PAUSE_US = 100000 };

/* How every TCTI's context starts. */
struct tcti {
    uint64_t magic;
    uint32_t version;
    uint32_t (*transmit)(struct tcti *tcti, size_t size, const uint8_t *command);
    uint32_t (*receive)(struct tcti *tcti, size_t *size, uint8_t *response, int32_t timeout);
};

/* The loader would also run a command or load any library, and without a configuration it would
 * try whatever TPM it finds. A state file must be able to ask for none of that. */
static bool check_address(const struct algorithm *algorithm, const char *address)
{
    bool known =
        strstr(address, "device:/") == address || strstr(address, "swtpm:path=/") == address;

    return (known && strlen(address) < TPM_ADDRESS_ROOM && text_is_plain(address)) ||
           FAIL(algorithm, PROV_R_INVALID_DATA,
                "name the TPM as device:/PATH or swtpm:path=/SOCKET, in at most %d bytes",
                TPM_ADDRESS_ROOM - 1);
}

bool tpm_open(struct tpm *tpm, const struct algorithm *algorithm, const char *address,
              const uint8_t *password)
{
    *tpm = (struct tpm){.algorithm = algorithm, .address = address, .password = password};
    if (!check_address(algorithm, address))
        return false;

    void *loader = dlopen(LOADER, RTLD_NOW); /* stays loaded */
    uint32_t (*initialize)(const char *address, struct tcti **tcti) = NULL;
    if (loader != NULL) {
        initialize = dlsym(loader, "Tss2_TctiLdr_Initialize");
        tpm->finalize = dlsym(loader, "Tss2_TctiLdr_Finalize");
    }
    if (initialize == NULL || tpm->finalize == NULL)
        return FAIL_TPM(tpm, "needs %s, which comes with tpm2-tss", LOADER);

    uint32_t status = initialize(address, &tpm->tcti);
    return status == 0 || FAIL_TPM(tpm, "cannot be reached (TSS error 0x%x)", status);
}

void tpm_close(struct tpm *tpm)
{
    if (tpm->tcti != NULL)
        tpm->finalize(&tpm->tcti);
}

static bool is_the_owners(enum code code)
{
    return code == DEFINE || code == UNDEFINE;
}

static bool explain(const struct tpm *tpm, enum code code, uint32_t handle, uint32_t result)
{
    switch (result & RC_FORMAT_ONE ? result & RC_ERROR : result) {
    case RC_BAD_AUTH:
        if (is_the_owners(code))
            return FAIL_TPM(tpm, "wants its owner's password in %s", OWNER_PASSWORD);
        __attribute__((fallthrough));
    case RC_HANDLE:
        return FAIL_TPM(tpm,
                        "lacks this state's NV index 0x%08x: the key was deleted, or "
                        "the TPM was cleared, or is another one",
                        handle);
    case RC_NV_SPACE:
        return FAIL_TPM(tpm, "has no room for the NV index 0x%08x", handle);
    case RC_INITIALIZE:
        return FAIL_TPM(tpm, "has not been sent %s", "TPM2_Startup");
    default:
        return FAIL_TPM(tpm, "refused command 0x%x on the NV index 0x%08x with code 0x%x", code,
                        handle, result);
    }
}

/* Returns the command's length, or 0 if the owner's password does not fit. */
static size_t compose(const struct tpm *tpm, enum code code, uint32_t handle,
                      struct bytes parameters, uint8_t *command)
{
    enum { TAG_BYTES = 2, SESSION_BYTES = 4 + LENGTH_BYTES + 1 + LENGTH_BYTES };
    const char *owner = secure_getenv(OWNER_PASSWORD);
    struct bytes password = is_the_owners(code) ? text_bytes(owner != NULL ? owner : "")
                                                : (struct bytes){tpm->password, TPM_PASSWORD_BYTES};
    struct writer out = {command, MESSAGE_ROOM, false};

    put_number(&out, ST_SESSIONS, TAG_BYTES);
    put_number(&out, 0, 4); /* the length, once it is known */
    put_number(&out, code, 4);
    put_number(&out, is_the_owners(code) ? RH_OWNER : handle, 4);
    if (code != DEFINE)
        put_number(&out, handle, 4);
    put_number(&out, SESSION_BYTES + password.length, 4);
    put_number(&out, RS_PW, 4);
    put_sized(&out, NO_BYTES); /* nonce */
    put_number(&out, 0, 1);    /* attributes */
    put_sized(&out, password);
    put_bytes(&out, parameters);

    size_t length = MESSAGE_ROOM - out.room;
    put_number(&(struct writer){command + TAG_BYTES, 4, false}, length, 4);
    return out.overrun ? 0 : length;
}

/* Sets `*result` to the TPM's response code, and after a successful read, `*value`. */
static bool exchange(const struct tpm *tpm, struct bytes command, uint32_t *result, uint64_t *value)
{
    uint8_t response[MESSAGE_ROOM];
    size_t length = sizeof response;
    uint32_t status = tpm->tcti->transmit(tpm->tcti, command.length, command.data);

    if (status == 0)
        status = tpm->tcti->receive(tpm->tcti, &length, response, WAIT_FOR_EVER);
    if (status != 0)
        return FAIL_TPM(tpm, "does not answer (TSS error 0x%x)", status);

    struct reader in = {{response, length}, false};
    (void)get_bytes(&in, 2 + 4); /* the tag and the length */
    *result = (uint32_t)get_number(&in, 4);
    if (*result == 0 && value != NULL) {
        (void)get_bytes(&in, 4); /* the length of the parameters */
        in.overrun |= get_number(&in, LENGTH_BYTES) != VALUE_BYTES;
        *value = get_number(&in, VALUE_BYTES);
    }
    return !in.overrun || FAIL_TPM(tpm, "gave a malformed answer of %zu bytes", length);
}

/* These say that the command was not carried out, and may be sent again. */
static bool is_busy(uint32_t result)
{
    return result == RC_RETRY || result == RC_YIELDED || result == RC_TESTING ||
           result == RC_NV_RATE;
}

static bool run(const struct tpm *tpm, enum code code, uint32_t handle, struct bytes parameters,
                uint64_t *value)
{
    uint8_t room[MESSAGE_ROOM];
    struct bytes command = {room, compose(tpm, code, handle, parameters, room)};
    uint32_t result = RC_BAD_AUTH;
    bool answered = command.length == 0 || exchange(tpm, command, &result, value);

    for (int tries = 1; answered && is_busy(result) && tries < TRIES; tries++) {
        (void)usleep(PAUSE_US);
        answered = exchange(tpm, command, &result, value);
    }
    OPENSSL_cleanse(room, sizeof room);
    return answered && (result == 0 || explain(tpm, code, handle, result));
}

/* Without TPMA_NV_ORDERLY, the TPM stores each change before it answers. With NO_DA, a state that
 * meets the wrong TPM cannot lock that TPM's other users out. */
bool tpm_define(const struct tpm *tpm, uint32_t handle, enum tpm_kind kind)
{
    enum { PUBLIC_BYTES = 4 + 2 + 4 + LENGTH_BYTES + 2 };
    uint8_t parameters[LENGTH_BYTES + TPM_PASSWORD_BYTES + LENGTH_BYTES + PUBLIC_BYTES];
    struct writer out = {parameters, sizeof parameters, false};

    put_sized(&out, (struct bytes){tpm->password, TPM_PASSWORD_BYTES});
    put_number(&out, PUBLIC_BYTES, LENGTH_BYTES);
    put_number(&out, handle, 4);
    put_number(&out, ALG_SHA256, 2);
    put_number(&out, AUTHWRITE | AUTHREAD | OWNERREAD | NO_DA | kind << NT_SHIFT, 4);
    put_sized(&out, NO_BYTES); /* policy */
    put_number(&out, VALUE_BYTES, 2);

    bool ok = run(tpm, DEFINE, handle, (struct bytes){parameters, sizeof parameters}, NULL);
    OPENSSL_cleanse(parameters, sizeof parameters);
    return ok;
}

bool tpm_undefine(const struct tpm *tpm, uint32_t handle)
{
    return run(tpm, UNDEFINE, handle, NO_BYTES, NULL);
}

bool tpm_increment(const struct tpm *tpm, uint32_t handle)
{
    return run(tpm, INCREMENT, handle, NO_BYTES, NULL);
}

bool tpm_write(const struct tpm *tpm, uint32_t handle, uint64_t value)
{
    uint8_t parameters[LENGTH_BYTES + VALUE_BYTES + 2];
    struct writer out = {parameters, sizeof parameters, false};

    put_number(&out, VALUE_BYTES, LENGTH_BYTES);
    put_number(&out, value, VALUE_BYTES);
    put_number(&out, 0, 2); /* offset */
    return run(tpm, WRITE, handle, (struct bytes){parameters, sizeof parameters}, NULL);
}

bool tpm_read(const struct tpm *tpm, uint32_t handle, uint64_t *value)
{
    static const uint8_t size_and_offset[] = {0, VALUE_BYTES, 0, 0};

    return run(tpm, READ, handle, (struct bytes){size_and_offset, sizeof size_and_offset}, value);
}
