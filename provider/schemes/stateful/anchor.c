#include "schemes/stateful/anchor.h"

#include "schemes/stateful/fields.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

#define DEVICE "device:"

uint64_t range_size(struct range range)
{
    return range.end - range.next;
}

static uint64_t least(uint64_t one, uint64_t other)
{
    return one < other ? one : other;
}

void range_narrow(struct range *range, struct range bounds)
{
    if (bounds.next > range->next)
        range->next = bounds.next;
    range->end = least(range->end, bounds.end);
    if (range->end < range->next)
        range->end = range->next;
}

/* tpm2-tss would also run a command or load any library, would try whatever TPM it finds if given
 * none, and writes its commands into any file. A state must be able to ask for none of that. */
static bool check_address(const struct tpm *tpm)
{
    const char *address = tpm->address;
    bool is_device = strstr(address, DEVICE "/") == address;
    struct stat status;

    if (!(is_device || strstr(address, "swtpm:path=/") == address) ||
        strlen(address) >= TPM_ADDRESS_ROOM || !text_is_plain(address))
        return FAIL(tpm->algorithm, PROV_R_INVALID_DATA,
                    "name the TPM as device:/PATH or swtpm:path=/SOCKET, in at most %d bytes",
                    TPM_ADDRESS_ROOM - 1);
    if (is_device && stat(address + strlen(DEVICE), &status) != 0)
        return FAIL_TPM(tpm, "cannot be reached: %m");
    return !is_device || S_ISCHR(status.st_mode) ||
           FAIL_TPM(tpm, "is not a character device, as /dev/tpmrm0 is");
}

/* Close it even if this fails. */
static bool connect_to(struct tpm *tpm, const struct algorithm *algorithm, const char *address,
                       const uint8_t *password)
{
    *tpm = (struct tpm){.algorithm = algorithm, .address = address, .password = password};
    return check_address(tpm) && tpm_open(tpm);
}

static uint32_t end_handle(const struct anchor *anchor)
{
    return anchor->handle + 1;
}

static bool reach(struct tpm *tpm, const struct algorithm *algorithm, const struct anchor *anchor)
{
    return connect_to(tpm, algorithm, anchor->address, anchor->password);
}

/* A new counter has no value until it is first incremented, and then an arbitrary one. */
static bool define(const struct tpm *tpm, struct anchor *anchor)
{
    if (!tpm_define(tpm, anchor->handle, TPM_COUNTER))
        return false;
    if (tpm_define(tpm, end_handle(anchor), TPM_ORDINARY)) {
        if (tpm_write(tpm, end_handle(anchor), 0) && tpm_increment(tpm, anchor->handle) &&
            tpm_read(tpm, anchor->handle, &anchor->count))
            return true;
        (void)tpm_undefine(tpm, end_handle(anchor));
    }
    (void)tpm_undefine(tpm, anchor->handle);
    return false;
}

bool anchor_probe(const struct algorithm *algorithm, const char *address)
{
    struct tpm tpm;

    if (address == NULL)
        return true;

    bool ok = connect_to(&tpm, algorithm, address, NULL);
    tpm_close(&tpm);
    return ok;
}

bool anchor_create(const struct algorithm *algorithm, struct anchor *anchor, const char *address)
{
    uint32_t random = 0;
    struct tpm tpm;

    *anchor = (struct anchor){0};
    if (address == NULL)
        return true;
    if (!algorithm_draw_random(algorithm, (uint8_t *)&random, sizeof random) ||
        !algorithm_draw_random(algorithm, anchor->password, sizeof anchor->password))
        return false;
    (void)OPENSSL_strlcpy(anchor->address, address, sizeof anchor->address);
    anchor->handle = TPM_FIRST_HANDLE + random % (TPM_HANDLES / 2) * 2;

    bool ok = connect_to(&tpm, algorithm, address, anchor->password) && define(&tpm, anchor);
    tpm_close(&tpm);
    if (!ok)
        OPENSSL_cleanse(anchor, sizeof *anchor);
    return ok;
}

bool anchor_write_end(const struct algorithm *algorithm, const struct anchor *anchor, uint64_t end)
{
    struct tpm tpm;

    if (anchor->handle == 0)
        return true;

    bool ok = reach(&tpm, algorithm, anchor) && tpm_write(&tpm, end_handle(anchor), end);
    tpm_close(&tpm);
    return ok;
}

static bool read_both(const struct tpm *tpm, const struct anchor *anchor, uint64_t *count,
                      uint64_t *end)
{
    return tpm_read(tpm, anchor->handle, count) && tpm_read(tpm, end_handle(anchor), end);
}

static void skip_to(uint64_t count, struct anchor *anchor, struct range *range)
{
    range->next += least(count - anchor->count, range_size(*range));
    anchor->count = count;
}

static void cut_at(uint64_t end, struct range *range)
{
    range_narrow(range, (struct range){0, end});
}

void anchor_follow(struct anchor *anchor, struct range *range, struct range logged)
{
    if (anchor->handle != 0 && logged.next > range->next)
        anchor->count += logged.next - range->next;
    range_narrow(range, logged);
}

bool anchor_readdress(const struct algorithm *algorithm, struct anchor *anchor, const char *address)
{
    uint64_t count = 0;
    struct tpm tpm;

    if (anchor->handle == 0)
        return FAIL(algorithm, PROV_R_INVALID_STATE,
                    "the key has no TPM. To give it one, split off all of it with a TPM named");

    bool ok = connect_to(&tpm, algorithm, address, anchor->password) &&
              tpm_read(&tpm, anchor->handle, &count);
    tpm_close(&tpm);
    if (ok)
        (void)OPENSSL_strlcpy(anchor->address, address, sizeof anchor->address);
    return ok;
}

bool anchor_consult(const struct algorithm *algorithm, struct anchor *anchor, struct range *range)
{
    uint64_t count = 0;
    uint64_t end = 0;
    struct tpm tpm;

    if (anchor->handle == 0)
        return true;

    bool ok = reach(&tpm, algorithm, anchor) && read_both(&tpm, anchor, &count, &end);
    tpm_close(&tpm);
    if (!ok)
        return false;
    if (count < anchor->count)
        return FAIL(algorithm, PROV_R_INVALID_STATE,
                    "the TPM at %s has gone back: its counter is at %" PRIu64
                    ", and was at %" PRIu64,
                    anchor->address, count, anchor->count);
    skip_to(count, anchor, range);
    cut_at(end, range);
    return true;
}

/* A copy of the state file has a lock of its own, so it may be at work too. If the counter has gone
 * up by exactly one, then that step was ours, and no other signer can claim it. */
static bool step(const struct algorithm *algorithm, struct anchor *anchor, uint64_t index)
{
    uint64_t count = 0;
    uint64_t end = 0;
    struct tpm tpm;
    bool ok = reach(&tpm, algorithm, anchor) && tpm_increment(&tpm, anchor->handle) &&
              read_both(&tpm, anchor, &count, &end);

    tpm_close(&tpm);
    return ok &&
           ((count == ++anchor->count && index < end) ||
            FAIL(algorithm, PROV_R_INVALID_STATE,
                 "a copy of this state is using the TPM at %s at the same time", anchor->address));
}

bool anchor_spend(const struct algorithm *algorithm, struct anchor *anchor, struct range *range)
{
    uint64_t index = range->next++;

    return anchor->handle == 0 || step(algorithm, anchor, index);
}

/* A signer steps the counter and then reads the end. This writes the end and then reads the
 * counter, so at least one of the two sees the other. */
bool anchor_cut(const struct algorithm *algorithm, struct anchor *anchor, struct range *range,
                uint64_t end)
{
    if (!anchor_write_end(algorithm, anchor, least(end, range->end)) ||
        !anchor_consult(algorithm, anchor, range))
        return false;
    cut_at(end, range);
    return true;
}

bool anchor_release(const struct algorithm *algorithm, struct anchor *anchor)
{
    const char *cause = "";
    struct tpm tpm;

    if (anchor->handle == 0)
        return true;
    (void)ERR_set_mark();

    bool freed = reach(&tpm, algorithm, anchor) && tpm_undefine(&tpm, anchor->handle) &&
                 tpm_undefine(&tpm, end_handle(anchor));
    if (!freed) {
        (void)ERR_peek_last_error_data(&cause, NULL);
        error_warn("the TPM at %s keeps the NV indexes 0x%08x and 0x%08x, which are no longer "
                   "used; its owner can free them with tpm2_nvundefine (%s)",
                   anchor->address, anchor->handle, end_handle(anchor), cause);
    }
    tpm_close(&tpm);
    (void)ERR_pop_to_mark();
    OPENSSL_cleanse(anchor, sizeof *anchor);
    return freed;
}
