#include <stdlib.h>
#include <string.h>

#include <openssl/pem.h>

#include "certify.h"
#include "crosstls/engine.h"
#include "merkle.h"
#include "sct.h"

static const char USAGE[] =
    "usage: crosstls-certify STEP OPERAND...    (issue.sh runs these)\n"
    "\n"
    "  stateful   ALGORITHM\n"
    "             The engine's name for a set or a key type of LMS or XMSS; nothing for another.\n"
    "  outline    CHAIN\n"
    "             The host name, depth, number of SCTs and sent certificates of a PEM file.\n"
    "  copy       CHAIN PLACE KEY ISSUER_KEY DAYS PADDING\n"
    "             A certificate like the one that is PLACE levels above the leaf.\n"
    "  timestamp  LEAF ISSUER ISSUER_KEY LOG_KEY...\n"
    "             The leaf with an SCT from each log.\n"
    "  staple     LEAF ISSUER ISSUER_KEY\n"
    "             An OCSP response for the leaf.\n"
    "  merkle     LEAF [COSIGNER_KEY...]\n"
    "             The leaf as an imitated Merkle Tree Certificate and, without cosigners, its\n"
    "             landmark.";

static struct witnesses read_witnesses(char **paths)
{
    struct witnesses witnesses = {0};
    for (; *paths != NULL; paths++)
        if (!witnesses_add(&witnesses, read_key(*paths), NULL))
            fail("cannot use the key in %s", *paths);
    return witnesses;
}

static void run_stateful(char **operands)
{
    engine_set set;
    const char *why = NULL;
    if (engine_set_named(&set, operands[0], &why) != ENGINE_OK) {
        if (why != engine_status_text(ENGINE_ERROR_NAME))
            fail("%s", why);
    } else if (set.features & (ENGINE_STATEFUL | ENGINE_ANY_OF_FAMILY)) {
        puts(set.name);
    }
}

static void run_timestamp(char **operands)
{
    X509 *leaf = read_certificate(operands[0]);
    X509 *issuer = read_certificate(operands[1]);
    EVP_PKEY *issuer_key = read_key(operands[2]);
    struct witnesses logs = read_witnesses(operands + 3);
    const char *fault = sct_embed(leaf, issuer, &logs);
    if (fault != NULL)
        fail("%s", fault);
    sign_and_print(leaf, issuer_key);
    witnesses_free(&logs);
    EVP_PKEY_free(issuer_key);
    X509_free(issuer);
    X509_free(leaf);
}

static void run_merkle(char **operands)
{
    X509 *leaf = read_certificate(operands[0]);
    struct witnesses cosigners = read_witnesses(operands + 1);
    unsigned char subtree[MERKLE_SUBTREE_BYTES];
    if (!merkle_cosignatures_fit(&cosigners))
        fail("the cosignatures exceed the 65,535 bytes that the draft allows them together");
    if (!merkle_certify(leaf, &cosigners, subtree) || PEM_write_X509(stdout, leaf) != 1)
        fail("cannot make the proof and its cosignatures");
    if (cosigners.count == 0)
        PEM_write(stdout, MERKLE_LANDMARK_LABEL, "", subtree, sizeof subtree);
    witnesses_free(&cosigners);
    X509_free(leaf);
}

static const struct {
    const char *name;
    int least_operands;
    void (*run)(char **operands);
} STEPS[] = {
    {"stateful", 1, run_stateful},   {"outline", 1, run_outline}, {"copy", 6, run_copy},
    {"timestamp", 4, run_timestamp}, {"staple", 3, run_staple},   {"merkle", 1, run_merkle},
};

int main(int argc, char **argv)
{
    OPENSSL_init_crypto(OPENSSL_INIT_LOAD_CONFIG, NULL);
    for (size_t i = 0; i < sizeof STEPS / sizeof *STEPS; i++) {
        if (argc >= 2 + STEPS[i].least_operands && strcmp(argv[1], STEPS[i].name) == 0) {
            STEPS[i].run(argv + 2);
            if (fflush(stdout) != 0 || ferror(stdout))
                fail("cannot write the result");
            return EXIT_SUCCESS;
        }
    }
    fail("%s", USAGE);
}
