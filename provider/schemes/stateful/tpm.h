/* Five commands of TPM 2.0, on NV indexes of eight bytes that a password guards.
 *
 * tpm2-tss makes and carries them, and is loaded only when a TPM is first needed. A build without
 * its headers opens no TPM. Each function raises an error when it fails. */
#ifndef PROVIDER_SCHEMES_STATEFUL_TPM_H
#define PROVIDER_SCHEMES_STATEFUL_TPM_H

#include "core/error.h"

#define FAIL_TPM(tpm, format, ...)                                                                 \
    FAIL((tpm)->algorithm, PROV_R_INVALID_STATE, "the TPM at %s " format, (tpm)->address,          \
         ##__VA_ARGS__)

enum { TPM_PASSWORD_BYTES = 16, TPM_ADDRESS_ROOM = 256 };
/* The NV indexes that the TCG's registry leaves to a TPM's owner. */
enum { TPM_FIRST_HANDLE = 0x01800000, TPM_HANDLES = 0x00400000 };

enum tpm_kind { TPM_ORDINARY = 0, TPM_COUNTER = 1 }; /* TPM_NT */

struct tpm {
    const struct algorithm *algorithm;
    const char *address; /* a TCTI and its configuration */
    const uint8_t *password;
    struct tpm_link *link;
};

/* The first three fields are set, and the address is checked. Close it even if this fails. */
bool tpm_open(struct tpm *tpm);
void tpm_close(struct tpm *tpm);

bool tpm_define(const struct tpm *tpm, uint32_t handle, enum tpm_kind kind);
/* An index that is not there counts as freed. */
bool tpm_undefine(const struct tpm *tpm, uint32_t handle);
bool tpm_increment(const struct tpm *tpm, uint32_t handle);
bool tpm_write(const struct tpm *tpm, uint32_t handle, uint64_t value);
bool tpm_read(const struct tpm *tpm, uint32_t handle, uint64_t *value);

#endif
